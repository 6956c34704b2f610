"""The CSV files, and their data dictionary."""

from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple, get_args, get_type_hints

from railsim.analysis.spreadsheet import write_csv
from railsim.sim.state import State
from railsim.trials.measures.columns import (
    Comparison,
    Event,
    Movement,
    ParticipantRow,
    RatingRow,
    RunLabel,
)
from railsim.trials.measures.drive import Drive
from railsim.trials.measures.run_measures import MEASURES
from railsim.trials.report.dataset import Dataset
from railsim.trials.report.trace_columns import trace_meaning
from railsim.trials.running.report_files import TRACES_FOLDER, ReportFiles

_TYPES = {str: "text", int: "integer", float: "number", bool: "True or False"}
_UNITS = {
    "s": "s", "ms": "ms", "m": "m", "kmh": "km/h", "kwh": "kWh",
    "mps": "m/s", "mps2": "m/s²", "mps3": "m/s³",
}  # fmt: skip


class Column(NamedTuple):
    name: str
    kind: type
    meaning: str


def _columns_of(layout: type) -> list[Column]:
    columns = []
    for name, hint in get_type_hints(layout, include_extras=True).items():
        kind, meaning = get_args(hint)
        columns.append(Column(name, (*get_args(kind), kind)[0], meaning))
    return columns


def _layouts() -> dict[str, list[Column]]:
    measures = [Column(each.column, each.kind, each.meaning) for each in MEASURES]
    return {
        "runs.csv": _columns_of(RunLabel) + measures,
        "events.csv": _columns_of(RunLabel) + _columns_of(Event),
        "ratings.csv": _columns_of(RatingRow),
        "participants.csv": _columns_of(ParticipantRow),
        "comparisons.csv": _columns_of(Comparison),
        f"{TRACES_FOLDER}/RUN.csv": [
            Column(name, kind, trace_meaning(name)) for name, kind in get_type_hints(State).items()
        ],
        f"{TRACES_FOLDER}/RUN-controls.csv": _columns_of(Movement),
    }


def dictionary() -> list[dict[str, str]]:
    return [
        {
            "file": file,
            "column": name,
            "type": _TYPES[kind],
            "unit": _UNITS.get(name.rpartition("_")[2], ""),
            "meaning": meaning,
        }
        for file, columns in _layouts().items()
        for name, kind, meaning in columns
    ]


def write_tables(files: ReportFiles, dataset: Dataset, comparisons: list[Comparison]) -> None:
    runs, layouts = dataset.runs + dataset.benchmarks, _layouts()
    tables: dict[str, Iterable[dict[str, Any]]] = {
        "runs.csv": (vars(run.label) | run.row for run in runs),
        "events.csv": (vars(run.label) | vars(event) for run in runs for event in run.events),
        "ratings.csv": map(vars, dataset.ratings),
        "participants.csv": map(vars, dataset.participants),
        "comparisons.csv": map(vars, comparisons),
        "dictionary.csv": dictionary(),
    }
    for file, rows in tables.items():
        columns = [column.name for column in layouts.get(file, ())]
        files.write(file, partial(write_csv, rows=rows, columns=columns))


def write_trace(files: ReportFiles, label: RunLabel, drive: Drive) -> None:
    """Every field of the state at every tick, and every movement of a person's controls."""
    if moves := drive.logged("control"):
        columns = [column.name for column in _columns_of(Movement)]
        written = partial(write_csv, rows=map(vars, moves), columns=columns)
        files.write(f"{TRACES_FOLDER}/{label.run}-controls.csv", written)
    trace = drive.trace
    names = trace.dtype.names or ()
    rows = (dict(zip(names, state, strict=True)) for state in trace.tolist())
    files.write(f"{TRACES_FOLDER}/{label.run}.csv", partial(write_csv, rows=rows, columns=names))
