"""Many scenarios as a few flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from railsim.sim.compiler.kernel import macro
from railsim.sim.compiler.lanes import rows_at
from railsim.sim.compiler.records import Table, new_table
from railsim.sim.scenario import Scenario, Setup


class Batch(NamedTuple):
    """A row for each scenario, padded to the longest."""

    setups: Table
    traction_mps2: Table
    tables: tuple[Table, ...]


def batch_of(scenarios: Sequence[Scenario]) -> Batch:
    setups, curves, *fields = zip(*scenarios, strict=True)
    table = new_table(Setup, len(setups))
    for index, setup in enumerate(setups):
        table[index] = setup
    traction_mps2 = _padded(curves)
    for row, curve in zip(traction_mps2, curves, strict=True):
        row[len(curve) :] = curve[-1]
    return Batch(table, traction_mps2, tuple(map(_padded, fields)))


def _padded(tables: Sequence[Table]) -> Table:
    width_bytes = max(table.nbytes for table in tables)
    rows = bytearray().join(table.tobytes().ljust(width_bytes, b"\0") for table in tables)
    return np.frombuffer(rows, tables[0].dtype).reshape(len(tables), -1)


@macro
def scenario_at(batch: Batch, index: int) -> Scenario:
    return Scenario(batch.setups[index], batch.traction_mps2[index], *rows_at(batch.tables, index))
