"""The columns of the library's table."""

import math
from collections.abc import Callable

from railsim.storage.library.entry import Entry, Home
from railsim.ui.text import date_text
from railsim.ui.widgets.table import Column

UNKNOWN = "–"


def kind_of(entry: Entry) -> str:
    if entry.problem:
        return "⚠ Unreadable"
    if entry.is_drive:
        return "Drive"
    if entry.is_twin:
        return "Twin"
    return "Bundled" if entry.home is Home.BUNDLED else "Champion"


def _figure(
    heading: str, value_of: Callable[[Entry], float | None], style: str, share: float
) -> Column[Entry]:
    def text(entry: Entry) -> str:
        value = value_of(entry)
        return UNKNOWN if value is None or entry.problem else format(value, style)

    def key(entry: Entry) -> float:
        value = value_of(entry)
        return -math.inf if value is None or entry.problem else value

    return Column(heading, text, share, key, is_number=True)


COLUMNS: list[Column[Entry]] = [
    Column("Name", lambda entry: entry.name, 3.9, lambda entry: entry.name.casefold()),
    Column("Kind", kind_of, 1.7, kind_of),
    Column("Experiment", lambda entry: entry.experiment, 1.5, lambda entry: entry.experiment),
    _figure("Gen.", lambda entry: entry.generation, "d", 0.85),
    _figure("Score", lambda entry: entry.score, ".1f", 0.9),
    _figure("Clean", lambda entry: entry.clean_share, ".0%", 0.9),
    _figure("Stops", lambda entry: entry.stops_share, ".0%", 0.9),
    Column(
        "Date",
        lambda entry: date_text(entry.created),
        2.2,
        lambda entry: entry.created_s,
        is_number=True,
    ),
]
