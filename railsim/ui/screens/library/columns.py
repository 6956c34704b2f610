"""The columns of the library's table."""

import math
from collections.abc import Callable

from railsim.sim.scenario import SCORE_VERSION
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


def has_other_rules(entry: Entry) -> bool:
    """Such a score is marked, and is sorted only among its own kind."""
    return entry.score_version != SCORE_VERSION and not entry.problem


_SCORE = _figure("Score", lambda entry: entry.score, ".1f", 1.0)
COLUMNS: list[Column[Entry]] = [
    Column("Name", lambda entry: entry.name, 3.9, lambda entry: entry.name.casefold()),
    Column("Kind", kind_of, 1.7, kind_of),
    Column("Experiment", lambda entry: entry.experiment, 1.5, lambda entry: entry.experiment),
    _figure("Gen.", lambda entry: entry.generation, "d", 0.85),
    Column(
        "Score",
        lambda entry: _SCORE.text(entry) + "*" * has_other_rules(entry),
        1.0,
        lambda entry: (entry.score is not None, entry.score_version, entry.score or 0.0),
        is_number=True,
    ),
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
