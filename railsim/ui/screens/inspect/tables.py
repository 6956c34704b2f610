"""The inspect screen's tables."""

from collections.abc import Callable
from functools import partial

from railsim.analysis.effects.habits import HABITS
from railsim.analysis.effects.knockouts import Knockout
from railsim.analysis.inspection import Inspection
from railsim.analysis.probes import PROBES
from railsim.analysis.wiring.anatomy import label_of
from railsim.driving.brain import Link
from railsim.ui.widgets.table import Column, Table

Select = Callable[[str | Link], object]


def node_table(inspection: Inspection, is_measured: bool, select: Select) -> Table[str]:
    brain, anatomy = inspection.brain, inspection.anatomy
    nodes = brain.outputs | brain.hidden

    def role(name: str) -> str:
        if name in brain.sensors:
            return "unused sensor" if name in anatomy.unused_sensors else "sensor"
        if name in brain.hidden:
            return "vestigial" if name in anatomy.vestigial else "hidden"
        return "output"

    def activation(name: str) -> str:
        return f"{nodes[name].activation} {nodes[name].bias:+.2f}" if name in nodes else ""

    def activity(name: str) -> str:
        if not is_measured:
            return "…"
        lowest, _, highest = inspection.activity[name]
        return f"{lowest:z.2f} to {highest:z.2f}"

    columns: list[Column[str]] = [
        Column("Node", partial(label_of, brain), 1.4),
        Column("Role", role, 1.05),
        Column("Activation, bias", activation, 1.1),
        Column("Activity", activity, 1.0, is_number=True),
    ]
    return Table("Nodes", columns, [*nodes, *brain.sensors], on_select=select)


def link_table(inspection: Inspection, select: Select) -> Table[Link]:
    columns: list[Column[Link]] = [
        Column("Link", partial(label_of, inspection.brain), 4),
        Column("Weight", lambda link: f"{link.weight:+.2f}", 1, lambda k: abs(k.weight), True),
    ]
    return Table("Links", columns, on_select=select, empty_text="No links")


def knockout_table(inspection: Inspection, select: Select) -> Table[Knockout]:
    def part(row: Knockout) -> str:
        return label_of(inspection.brain, row.part)

    columns: list[Column[Knockout]] = [
        Column("Part", part, 4.6, part),
        Column("Kind", lambda row: row.kind, 1, lambda row: row.kind),
        Column("Frozen", lambda row: f"{row.frozen.value:z.1f}", 1, lambda r: r.frozen.value, True),
        Column("Cut", lambda row: f"{row.cut.value:z.1f}", 0.9, lambda row: row.cut.value, True),
    ]
    return Table(
        "Knockouts",
        columns,
        inspection.knockouts,
        on_select=lambda row: select(row.part),
        empty_text="No link leads to an output",
    )


def behaviour_table(inspection: Inspection) -> Table[str]:
    found = inspection.findings
    columns: list[Column[str]] = [
        Column("Behaviour in the papers", lambda name: PROBES[name].title, 4.4),
        Column("Found", lambda name: found[name].word, 1.1, lambda name: not found[name].fires),
        Column("Effect", lambda name: f"{found[name].effect:z.2f}", 0.9, is_number=True),
        Column("Needed", lambda name: f"{PROBES[name].threshold:.2f}", 1, is_number=True),
    ]
    return Table("Behaviours", columns, sorted(found, key=lambda name: not found[name].fires))


def habit_table(inspection: Inspection) -> Table[str]:
    found = inspection.habits
    columns: list[Column[str]] = [
        Column("Habit", lambda name: HABITS[name].title, 3.9),
        Column("Found", lambda name: HABITS[name].word_for(found[name]), 1.1),
        Column("Effect", lambda n: f"{found[n].value:z.1f} {HABITS[n].unit}", 1.7, is_number=True),
    ]
    return Table("Habits", columns, list(found), empty_text="It does not drive well enough for any")


def comparison_table(rows: list[tuple[str, ...]]) -> Table[tuple[str, ...]]:
    columns: list[Column[tuple[str, ...]]] = [
        Column("", lambda row: row[0], 2.6),
        Column("First", lambda row: row[1], is_number=True),
        Column("Second", lambda row: row[2], is_number=True),
    ]
    return Table("Comparison", columns, rows)
