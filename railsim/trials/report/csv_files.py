"""The CSV files, and their data dictionary."""

import itertools
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, get_args, get_type_hints

from railsim.analysis.spreadsheet import write_csv
from railsim.sim.state import State
from railsim.trials.design.design import Design
from railsim.trials.measures.columns import (
    AnswerRow,
    Event,
    Movement,
    ParticipantRow,
    RatingRow,
    RunLabel,
    Who,
)
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.run_measures import Measure
from railsim.trials.report.comparisons import Comparison
from railsim.trials.report.dataset import Dataset
from railsim.trials.report.styles import STYLE_COLUMNS
from railsim.trials.running.report_files import TRACES_FOLDER, ReportFiles
from railsim.trials.statistics.effects import Effect

_TYPES = {str: "text", int: "integer", float: "number", bool: "True or False"}
_UNITS = {
    "s": "s", "ms": "ms", "m": "m", "kmh": "km/h", "kwh": "kWh",
    "mps": "m/s", "mps2": "m/s²", "mps3": "m/s³", "m2ps": "m²/s", "jpkg": "J/kg",
}  # fmt: skip


_DRIVER_RUN = [
    Measure("driver", str, "A compared driver"),
    Measure("condition", str, "The condition's name"),
    Measure("repeat", int, "Which repeat of the condition, from 1"),
    Measure("seed", int, "The seed of the route"),
    Measure("noise", int, "0 for the run in runs.csv, then each further run with fresh noise"),
]


def _columns_of(layout: type) -> list[Measure]:
    columns = []
    for name, hint in get_type_hints(layout, include_extras=True).items():
        kind, meaning, *_ = get_args(hint)
        columns.append(Measure(name, (*get_args(kind), kind)[0], meaning))
    return columns


def _layouts(design: Design) -> dict[str, list[Measure]]:
    measures = design.drive_measures()
    return {
        "runs.csv": _columns_of(RunLabel) + measures,
        "events.csv": _columns_of(RunLabel) + _columns_of(Event),
        "ratings.csv": _columns_of(RatingRow),
        "answers.csv": _columns_of(AnswerRow),
        "participants.csv": _columns_of(ParticipantRow) + design.participant_measures(),
        "driver_runs.csv": _DRIVER_RUN
        + [m for m in measures if m.compared and m.compared.is_shared],
        "effects.csv": _columns_of(Effect),
        "comparisons.csv": _columns_of(Comparison),
        "styles.csv": _columns_of(Who) + STYLE_COLUMNS,
        f"{TRACES_FOLDER}/RUN.csv": _columns_of(State),
        f"{TRACES_FOLDER}/RUN-controls.csv": _columns_of(Movement),
    }


def dictionary(design: Design) -> list[dict[str, str]]:
    return [
        {
            "file": file,
            "column": name,
            "type": _TYPES[kind],
            "unit": _UNITS.get(name.rpartition("_")[2], ""),
            "meaning": meaning,
        }
        for file, columns in _layouts(design).items()
        for name, kind, meaning, *_ in columns
    ]


def write_tables(
    files: ReportFiles,
    dataset: Dataset,
    effects: list[Effect],
    comparisons: list[Comparison],
    styles: list[dict[str, Any]],
) -> None:
    runs, layouts = dataset.runs + dataset.benchmarks, _layouts(dataset.design)
    people = dataset.participants
    tables: dict[str, Iterable[dict[str, Any]]] = {
        "runs.csv": (vars(run.label) | run.row for run in runs),
        "events.csv": (vars(run.label) | vars(event) for run in runs for event in run.events),
        "ratings.csv": (vars(row) for each in people for row in each.ratings),
        "answers.csv": (vars(row) for each in people for row in each.answers),
        "participants.csv": (vars(each.row) | each.columns for each in people),
        "driver_runs.csv": _driver_runs(dataset),
        "effects.csv": map(vars, effects),
        "comparisons.csv": map(vars, comparisons),
        "styles.csv": styles,
        "dictionary.csv": dictionary(dataset.design),
    }
    for file, rows in tables.items():
        columns = [measure.column for measure in layouts.get(file, ())]
        files.write(file, partial(write_csv, rows=rows, columns=columns))


def _driver_runs(dataset: Dataset) -> Iterator[dict[str, Any]]:
    for first, runs in dataset.benchmark_runs():
        where = vars(first.label) | {"driver": first.label.participant, "seed": first.drive.seed}
        for noise, values in enumerate(itertools.zip_longest(*runs.values())):
            yield where | {"noise": noise} | dict(zip(runs, values, strict=True))


def write_trace(files: ReportFiles, label: RunLabel, recorded: RecordedDrive) -> None:
    """Every field of the state at every tick, and every movement of a person's controls."""
    if moves := recorded.logged("control"):
        columns = [measure.column for measure in _columns_of(Movement)]
        written = partial(write_csv, rows=map(vars, moves), columns=columns)
        files.write(f"{TRACES_FOLDER}/{label.run}-controls.csv", written)
    trace = recorded.trace
    names = trace.dtype.names or ()
    rows = (dict(zip(names, state, strict=True)) for state in trace.tolist())
    files.write(f"{TRACES_FOLDER}/{label.run}.csv", partial(write_csv, rows=rows, columns=names))
