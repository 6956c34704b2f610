"""A trace as fixed-size rows with named columns, so that it outlives changes to `State`."""

from gzip import GzipFile
from typing import Any, Literal, get_args

import numpy as np

from railsim.scenarios.journey import Journey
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
    """Fields are laid out without gaps, so only the padding that ends each row is dropped."""
    return trace.view(np.uint8).reshape(len(trace), _STATE.itemsize)[:, :_ROW_BYTES].tobytes()


def read_trace(stream: GzipFile, columns: ColumnTypes, journey: Journey) -> tuple[Table, bool]:
    """The whole rows that are left in `stream`, and whether it ended properly.

    Unknown columns are dropped, and absent ones take their defaults. Raises ValueError at the
    first chunk that cannot belong to `journey`, so that an endless file is not followed.
    """
    if missing := [name for name in _ESSENTIAL_COLUMNS if name not in columns]:
        raise ValueError(f"it has no {missing[0]} column")
    row = np.dtype(list(columns.items()))
    known = [name for name in columns if name in STATE_COLUMNS]
    trace = new_table(State, journey.scenario.setup.max_ticks + 1)  # untouched pages cost nothing
    count, pending, has_ended, is_whole = 0, bytearray(), False, True
    while not has_ended:
        try:
            pending += (piece := stream.read1(_CHUNK_BYTES))
            has_ended = not piece
        except EOFError:
            has_ended, is_whole = True, False
        if (has_ended or len(pending) >= _CHUNK_BYTES) and len(pending) >= row.itemsize:
            saved = np.frombuffer(bytes(pending), row, len(pending) // row.itemsize)
            del pending[: saved.nbytes]
            fresh = trace[count : count + len(saved)]
            if len(fresh) < len(saved):
                raise ValueError("it has more ticks than its journey allows")
            _check_rows(saved[known], count, journey)
            fresh[known] = saved[known]
            count += len(saved)
    return trace[:count], is_whole and not pending


def _check_rows(rows: Table, first_tick: int, journey: Journey) -> None:
    for name in rows.dtype.names or ():
        _, _, *bounds = get_args(State.__annotations__[name])
        low, high = bounds[0](journey.scenario) if bounds else (-_MAX_MAGNITUDE, _MAX_MAGNITUDE)
        if not (low <= rows[name].min() and rows[name].max() <= high):
            raise ValueError(f"{name} is out of range")
    if not np.array_equal(rows["tick"], first_tick + np.arange(len(rows))):
        raise ValueError("its ticks are out of order")
