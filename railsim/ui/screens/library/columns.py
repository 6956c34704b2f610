"""The columns of the library's table."""

import math
from collections.abc import Callable
from datetime import datetime

from railsim.storage.library.entry import Entry, Home
from railsim.ui.widgets.table import Column

UNKNOWN = "–"


def kind_of(entry: Entry) -> str:
    if entry.problem:
        return "⚠ Unreadable"
    if entry.is_drive:
        return "Drive"
    return "Bundled" if entry.home is Home.BUNDLED else "Champion"


def when(moment: datetime | None) -> str:
    try:
        return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else UNKNOWN
    except (OverflowError, OSError, ValueError):  # a date beyond this system's calendar
        return UNKNOWN


def age_key(entry: Entry) -> float:
    return entry.created.timestamp() if entry.created else -math.inf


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
    Column("Date", lambda entry: when(entry.created), 2.2, age_key, is_number=True),
]
