"""What `railsim inspect` prints for people. `--json` has the rows that are left out here."""

from functools import partial

from railsim.analysis.comparison import Comparison
from railsim.analysis.effects.habits import HABITS
from railsim.analysis.effects.response_curves import ResponseCurve
from railsim.analysis.effects.what_if import control_label
from railsim.analysis.inspection import Inspection
from railsim.analysis.probes import PROBES
from railsim.analysis.wiring.anatomy import label_of
from railsim.cli.output import console, print_table

MOST_ROWS = 12
_BARS = "▁▂▃▄▅▆▇█"


def print_inspection(inspection: Inspection) -> None:
    champion, label = inspection.champion, partial(label_of, inspection.brain)
    console().print(champion.name, style="bold")
    for line in filter(None, [champion.note, inspection.driving_text(), inspection.wiring_text()]):
        console().print(line)
    unused = ", ".join(map(label, inspection.anatomy.unused_sensors))
    console().print(f"Unused sensors: {unused or 'none'}\n")
    _print_nodes(inspection, "Outputs", list(inspection.brain.outputs))
    _print_nodes(inspection, "Hidden nodes", list(inspection.brain.hidden))
    responses = [
        (
            label(curve.sensor),
            control_label(curve.control),
            _sparkline(curve),
            f"{curve.swing:z.2f}",
        )
        for curve in inspection.curves[:MOST_ROWS]
    ]
    if responses:
        headings = ("Sensor", "Control", "Lowest to highest reading", "Swing")
        print_table("Strongest responses", responses, headings)
    for kind in ("sensor", "node", "link"):
        found = [each for each in inspection.knockouts if each.kind == kind]
        rows = [
            (label(k.part), k.frozen.text("z.1f"), k.cut.text("z.1f")) for k in found[:MOST_ROWS]
        ]
        if any(each.cut.value or each.frozen.value for each in found):
            title = f"Score lost without each {kind} ({len(rows)} costliest of {len(found)})"
            print_table(title, rows, (kind.title(), "Frozen at its mean", "Cut"))
    findings = [
        (PROBES[name].title, found.word, f"{found.effect:z.2f}", f"{PROBES[name].threshold:.2f}")
        for name, found in inspection.findings.items()
    ]
    print_table("The papers' behaviours", findings, ("Behaviour", "Found", "Effect", "Needed"))
    habits = [
        (
            habit.title,
            habit.word_for(effect),
            f"{effect.text('z.2f')} {habit.unit}",
            habit.in_people,
        )
        for name, effect in inspection.habits.items()
        if (habit := HABITS[name])
    ]
    if habits:
        title = "Habits, from driving again with one thing changed"
        print_table(title, habits, ("Habit", "Found", "Effect", "In people"))


def print_comparison(comparison: Comparison) -> None:
    first = comparison.first
    names = [each.champion.name for each in comparison.both]
    title = f"On {first.routes} test routes of {first.champion.experiment.name}"
    print_table(title, comparison.rows(), ("", *names))
    differing = [
        (name, *("–" if weight is None else f"{weight:+.2f}" for weight in weights))
        for name, weights in comparison.weights(in_words=True).items()
        if weights[0] != weights[1]
    ]
    if shown := differing[:MOST_ROWS]:
        title = f"Links that differ ({len(shown)} largest of {len(differing)})"
        print_table(title, shown, ("Link", *names))
    console().print(comparison.verdict())


def _print_nodes(inspection: Inspection, title: str, names: list[str]) -> None:
    nodes, rows = inspection.brain.outputs | inspection.brain.hidden, []
    label = partial(label_of, inspection.brain)
    for name in names:
        lowest, _, highest = inspection.activity[name]
        sources = [
            f"{link.weight:+.2f} {label(link.source)}{' (delayed)' * link.delayed}"
            for link in inspection.anatomy.links_into[name]
        ]
        rows.append(
            (
                label(name) + " (vestigial)" * (name in inspection.anatomy.vestigial),
                f"{nodes[name].activation} {nodes[name].bias:+.2f}",
                f"{lowest:.2f} to {highest:.2f}",
                "\n".join(sources) or "none",
            )
        )
    if rows:
        print_table(title, rows, ("Node", "Activation, bias", "Activity", "Links in"))


def _sparkline(curve: ResponseCurve) -> str:
    lowest = min(curve.mean)
    return "".join(_BARS[round((level - lowest) / curve.swing * 7)] for level in curve.mean)
