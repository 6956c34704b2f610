"""A study's results as tables of text, for the HTML report and the Markdown summary alike."""

import re
import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from railsim.analysis.effects.habits import HABITS
from railsim.analysis.intervals import mean_interval
from railsim.analysis.probes import PROBES_BY_PAPER
from railsim.analysis.study.measuring import ArmResult
from railsim.analysis.study.scenario_counts import CountComparison, scenario_count
from railsim.analysis.study.verdicts import Tally, Verdict, tallies

_DRIVING_HEADINGS = (
    "Experiment",
    "Generations",
    "Really drive",
    "Score",
    "Clean runs, %",
    "Stops made, %",
    "Time against reference",
    "Emergency brakes a run",
    "Million ticks to evolve",
)
_PAPERS_HEADINGS = (
    "Best fitness",
    "Links",
    "Hidden nodes",
    "Of which in use",
    "Links into attention",
    "Links into throttle",
    "Least idle rate, %",
    "Mean attention",
    "Reds passed a run",
    "Stops a run",
    "Crashes a run",
)
# Where the papers disagree about one champion, its own paper's figure comes first.
_PUBLISHED = {
    "rail-002": ("99.58 or 389", "14 or 13", "2 or 0", "0", "0", "4", "71", "–", "4", "5", "1"),
    "rail-003": ("551 or 99.03", "22", "1 or 2", "1", "3", "5 or 2", "71", "0.85", "1", "8", "0"),
    "rail-003b": ("99.69", "36", "7", "5 or more", "4", "5 or 10", "48", "–", "–", "–", "–"),
}
_STRUCTURE = ("links", "hidden_nodes", "live_hidden_nodes", "attention_inputs", "throttle_inputs")
_COUNTS = ("signals_passed_at_danger", "stops_made", "crashes")


class Cell(NamedTuple):
    text: str
    detail: str = ""
    verdict: Verdict | None = None
    is_strong: bool = False


class Grid(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: list[list[Cell]]

    def markdown(self) -> str:
        lines = [map(_escaped, self.headings), ["---"] * len(self.headings)]
        lines += [[_markdown_cell(cell) for cell in row] for row in self.rows]
        table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return f"### {_escaped(self.title)}\n\n{table}"


def mean_cell(values: Iterable[float], form: str = ".1f") -> Cell:
    """The mean over some seeds, with the lowest and highest."""
    if not (sample := list(values)):
        return Cell("–")
    mean, low, high = (f"{pick(sample):z{form}}" for pick in (statistics.fmean, min, max))
    return Cell(mean, "" if low == high else f"({low} to {high})")


def driving_grid(results: Sequence[ArmResult]) -> Grid:
    rows = []
    for result in results:
        each = [champion.performance for champion in result.champions]
        rows.append(
            [
                Cell(result.arm.label),
                Cell(f"{result.arm.generations:,}"),
                Cell(f"{len(result.drivers)} of {len(each)}"),
                mean_cell(p.summary.mean_score for p in each),
                mean_cell((100 * p.summary.clean_share for p in each), ".0f"),
                mean_cell((100 * p.summary.stops_share for p in each), ".0f"),
                mean_cell((p.time_ratio for p in each if p.time_ratio), ".2f"),
                mean_cell(p.per_run["emergency_brakes"] for p in each),
                mean_cell(run.log[-1].ticks / 1e6 for run in result.runs),
            ]
        )
    return Grid("How the champions drive", _DRIVING_HEADINGS, rows)


def claim_grids(results: Sequence[ArmResult]) -> Iterator[Grid]:
    """Each paper's claims: in its own experiment, and in any that is not a paper's."""
    for paper, probes in PROBES_BY_PAPER.items():
        own = [each for each in results if each.arm.experiment.name == paper]
        others = [each for each in results if each.arm.experiment.name not in PROBES_BY_PAPER]
        columns = [tallies(each) for each in own + others]
        rows = [
            [Cell(probe.title), *(_claim_cell(column.get(probe.name)) for column in columns)]
            for probe in probes
        ]
        if columns:
            labels = (each.arm.label for each in own + others)
            yield Grid(f"Claims of {paper.capitalize()}", ("Claim", *labels), rows)


def habit_grid(results: Sequence[ArmResult]) -> Grid:
    """Each habit among the champions that really drive, beside the reference driver's."""
    rows = []
    for name, habit in HABITS.items():
        cells = []
        for result in results:
            effects = [each.habits[name] for each in result.drivers if name in each.habits]
            words = [habit.word_for(effect) for effect in effects]
            opposite = f", reversed in {words.count('reversed')}" * ("reversed" in words)
            count = f"in {words.count('yes')} of {len(words)}{opposite}" if words else ""
            cells.append(Cell(mean_interval(each.value for each in effects).text("z.2f"), count))
            reference = result.reference_habits.get(name)
            cells.append(Cell(f"{reference.value:z.2f}" if reference else "–"))
        rows.append([Cell(habit.title, f"({habit.unit})"), *cells, Cell(habit.in_people)])
    labels = (label for each in results for label in (each.arm.label, "Reference driver"))
    return Grid("Habits", ("Habit", *labels, "In people"), rows)


def papers_grid(results: Sequence[ArmResult]) -> Grid:
    rows = []
    for paper, figures in _PUBLISHED.items():
        texts = (f"{paper.capitalize()}, the paper", *figures)
        rows.append([Cell(text, is_strong=True) for text in texts])
        rows += [_papers_row(each) for each in results if each.arm.experiment.name == paper]
    rows += [_papers_row(each) for each in results if each.arm.experiment.name not in _PUBLISHED]
    return Grid("The papers' figures beside ours", ("", *_PAPERS_HEADINGS), rows)


def _papers_row(result: ArmResult) -> list[Cell]:
    logs = [run.log for run in result.runs]
    has_attention = "attention" in result.arm.experiment.network.outputs
    tests = [champion.performance for champion in result.champions]
    return [
        Cell(result.arm.label),
        mean_cell(max(row.best_fitness for row in log) for log in logs),
        *(mean_cell(each.structure[name] for each in result.champions) for name in _STRUCTURE),
        mean_cell((100 * min(row.idle_rate for row in log) for log in logs), ".0f"),
        mean_cell((test.summary.mean_attention for test in tests if has_attention), ".2f"),
        *(mean_cell((test.per_run[name] for test in tests), ".2f") for name in _COUNTS),
    ]


def comparison_grid(comparison: CountComparison) -> Grid:
    def cost(title: str, pair: Sequence[float]) -> list[Cell]:
        return [Cell(title), *(Cell(f"{each:,.1f}") for each in pair), Cell(""), Cell(""), Cell("")]

    rows = [
        cost("Generations", comparison.generations),
        cost("Million ticks", [ticks / 1e6 for ticks in comparison.ticks]),
    ]
    for gap in comparison.gaps:
        published = "–" if gap.measure.published is None else f"{gap.measure.published:+g}"
        figures = (f"{gap.few:.2f}", f"{gap.many:.2f}", gap.difference.text("+z.2f"), published)
        rows.append([Cell(gap.measure.title), *map(Cell, figures), Cell("", "", gap.verdict)])
    counts = [f"{scenario_count(arm)} a generation" for arm in (comparison.few, comparison.many)]
    return Grid(
        f"{comparison.many.label} against {comparison.few.label}, at {comparison.basis}",
        (f"Mean over seeds: {comparison.seeds}", *counts, "Difference", "Paper's", "Verdict"),
        rows,
    )


def _claim_cell(tally: Tally | None) -> Cell:
    return Cell("", tally.figure, tally.verdict) if tally else Cell("", "does not apply")


def _markdown_cell(cell: Cell) -> str:
    verdict = f"**{cell.verdict}**{':' if cell.detail else ''}" if cell.verdict else ""
    text = f"**{_escaped(cell.text)}**" if cell.is_strong else _escaped(cell.text)
    return " ".join(filter(None, [verdict, text, _escaped(cell.detail)]))


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&])", r"\\\1", " ".join(text.split()))
