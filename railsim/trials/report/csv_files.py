"""The CSV files, and their data dictionary."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args, get_type_hints

from railsim.analysis.spreadsheet import write_csv
from railsim.storage.recording import Recording
from railsim.trials.measures.columns import (
    Comparison,
    Event,
    ParticipantRow,
    RatingRow,
    RunLabel,
    RunRow,
)
from railsim.trials.report.dataset import Dataset

_LAYOUTS: dict[str, tuple[type, ...]] = {
    "runs": (RunRow,),
    "events": (RunLabel, Event),
    "ratings": (RatingRow,),
    "participants": (ParticipantRow,),
    "comparisons": (Comparison,),
}
_TYPES = {str: "text", int: "integer", float: "number", bool: "True or False"}
_UNITS = {"s": "s", "ms": "ms", "m": "m", "kmh": "km/h", "kwh": "kWh", "mps3": "m/s³"}


def dictionary() -> list[dict[str, str]]:
    entries = []
    for table, layouts in _LAYOUTS.items():
        for column, hint in _hints(layouts).items():
            kind, meaning = get_args(hint)
            entries.append(
                {
                    "file": f"{table}.csv",
                    "column": column,
                    "type": _TYPES[(*get_args(kind), kind)[0]],
                    "unit": _UNITS.get(column.rpartition("_")[2], ""),
                    "meaning": meaning,
                }
            )
    return entries


def write_tables(dataset: Dataset, comparisons: list[Comparison]) -> None:
    runs = dataset.runs + dataset.benchmarks
    tables: dict[str, Iterable[dict[str, Any]]] = {
        "runs": (vars(run.row) for run in runs),
        "events": (vars(run.label) | vars(event) for run in runs for event in run.events),
        "ratings": map(vars, dataset.ratings),
        "participants": map(vars, dataset.participants),
        "comparisons": map(vars, comparisons),
    }
    for table, rows in tables.items():
        write_csv(dataset.trial.path / f"{table}.csv", rows, list(_hints(_LAYOUTS[table])))
    write_csv(dataset.trial.path / "dictionary.csv", dictionary())


def write_trace(folder: Path, label: RunLabel, recording: Recording) -> None:
    """Every field of the state, at every tick."""
    names = recording.trace.dtype.names or ()
    rows = (dict(zip(names, state, strict=True)) for state in recording.trace.tolist())
    write_csv(folder / f"{label.run}.csv", rows, names)


def _hints(layouts: tuple[type, ...]) -> dict[str, Any]:
    return {
        name: hint
        for layout in layouts
        for name, hint in get_type_hints(layout, include_extras=True).items()
    }
