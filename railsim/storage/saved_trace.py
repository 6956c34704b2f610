"""A trace as fixed-size rows with named columns, so that it outlives changes to `State`."""

import itertools
from gzip import GzipFile
from typing import Any, Literal, get_args

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from railsim.scenarios.journey import MAX_TICKS, Journey
from railsim.sim.compiler.records import Table, dtype_of, new_table
from railsim.sim.state import State

ColumnTypes = dict[str, Literal["<f8", "<i4", "|b1"]]

_STATE = dtype_of(State)
STATE_COLUMNS: Any = {name: _STATE[name].str for name in _STATE.names or ()}
_ROW_BYTES = sum(_STATE[name].itemsize for name in STATE_COLUMNS)
_ESSENTIAL_COLUMNS = ("tick", "time_s", "position_m", "speed_mps")
_CHUNK_BYTES = 2**20
_MAX_MAGNITUDE = 1e15


def rows_of(trace: Table) -> bytes:
    return _bytes_of(trace).tobytes()


def _bytes_of(trace: Table) -> Table:
    """Fields are laid out without gaps, so only the padding that ends each row is dropped."""
    return trace.view(np.uint8).reshape(len(trace), trace.itemsize)[:, :_ROW_BYTES]


def read_trace(
    stream: GzipFile, columns: ColumnTypes, journey: Journey, ticks: int | None
) -> tuple[Table, bool]:
    """The whole rows that are left in `stream`, and whether it ended properly.

    Unknown columns are dropped, and absent ones take their defaults. Raises ValueError if the rows
    cannot belong to `journey`, or go on beyond `ticks`, so that an endless file is not followed.
    """
    if missing := [name for name in _ESSENTIAL_COLUMNS if name not in columns]:
        raise ValueError(f"it has no {missing[0]} column")
    row = np.dtype(list(columns.items()))
    known = [name for name in columns if name in STATE_COLUMNS]
    is_current = list(columns.items()) == list(STATE_COLUMNS.items())
    trace = new_table(State, min(journey.scenario.setup.max_ticks, ticks or MAX_TICKS) + 1)
    count, pending, has_ended, is_whole = 0, bytearray(), False, True
    while not has_ended:
        try:
            pending += (piece := stream.read1(_CHUNK_BYTES))
            has_ended = not piece
        except EOFError:
            has_ended, is_whole = True, False
        if (has_ended or len(pending) >= _CHUNK_BYTES) and len(pending) >= row.itemsize:
            saved = np.frombuffer(pending, row, len(pending) // row.itemsize)
            pending = pending[saved.nbytes :]
            fresh = trace[count : count + len(saved)]
            if len(fresh) < len(saved):
                raise ValueError("it has more ticks than its journey allows")
            if not np.array_equal(saved["tick"], count + np.arange(len(saved))):
                raise ValueError("its ticks are out of order")
            if is_current:  # far quicker than field by field, which a large trial's report feels
                _bytes_of(fresh)[:] = _bytes_of(saved)
            else:
                _check_ranges(saved, known, journey)  # before a cast can hide a bad value
                fresh[known] = saved[known]
            count += len(saved)
    if is_current and count:
        _check_ranges(trace[:count], known, journey)
    return trace[:count], is_whole and not pending


def _check_ranges(rows: Table, names: list[str], journey: Journey) -> None:
    for _, alike in itertools.groupby(names, lambda name: rows.dtype[name]):
        block = structured_to_unstructured(rows[own := list(alike)])
        for name, least, most in zip(own, block.min(axis=0), block.max(axis=0), strict=True):
            _, _, *bounds = get_args(State.__annotations__[name])
            low, high = bounds[0](journey.scenario) if bounds else (-_MAX_MAGNITUDE, _MAX_MAGNITUDE)
            if not (low <= least and most <= high):
                raise ValueError(f"{name} is out of range")
