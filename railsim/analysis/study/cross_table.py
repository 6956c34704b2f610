"""The papers' cross-experiment table, with a study's figures beside it."""

from collections.abc import Sequence

from railsim.analysis.study.measuring import ArmResult
from railsim.analysis.study.tables import Cell, Grid, mean_cell

_HEADINGS = (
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


def cross_grid(results: Sequence[ArmResult]) -> Grid:
    rows = []
    for paper, figures in _PUBLISHED.items():
        texts = (f"{paper.capitalize()}, the paper", *figures)
        rows.append([Cell(text, is_strong=True) for text in texts])
        rows += [_row(each) for each in results if each.arm.experiment.name == paper]
    rows += [_row(each) for each in results if each.arm.experiment.name not in _PUBLISHED]
    return Grid("The papers' figures beside ours", ("", *_HEADINGS), rows)


def _row(result: ArmResult) -> list[Cell]:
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
