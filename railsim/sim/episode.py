"""Whole runs in compiled code."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from railsim.sim import reference, sensors
from railsim.sim.kernel import entry_point, macro
from railsim.sim.lanes import LANES
from railsim.sim.network import Network, controls_of, forget, propagate, scale_inputs
from railsim.sim.records import Table, new_table
from railsim.sim.scenario import Scenario, Setup
from railsim.sim.state import Controls, Outcome, State
from railsim.sim.step import start, step


class Batch(NamedTuple):
    """Scenarios side by side, each field padded to the longest."""

    setups: Table
    traction_mps2: Table
    sections: Table
    signals: Table
    stations: Table
    train_ahead: Table


def batch_of(scenarios: Sequence[Scenario]) -> Batch:
    setups, *fields = zip(*scenarios, strict=True)
    table = new_table(Setup, len(setups))
    for index, setup in enumerate(setups):
        table[index] = setup
    return Batch(table, *map(_side_by_side, fields))


def _side_by_side(tables: Sequence[Table]) -> Table:
    padded = np.zeros((len(tables), max(map(len, tables))), tables[0].dtype)
    for row, table in zip(padded.view(np.uint8), tables, strict=True):
        row[: table.nbytes] = table.view(np.uint8)  # far quicker than field by field
    return padded


@macro
def _scenario_at(batch: Batch, index: int) -> Scenario:
    return Scenario(
        batch.setups[index],
        batch.traction_mps2[index],
        batch.sections[index],
        batch.signals[index],
        batch.stations[index],
        batch.train_ahead[index],
    )


@entry_point
def drive_batch(
    batch: Batch, network: Network, values: Table, states: Table, give_up_late_s: float
) -> None:
    """Drive every scenario from a zeroed state to its end, in lockstep.

    A run that falls `give_up_late_s` behind the timetable is left where it is.
    """
    for first in range(0, len(states), LANES):
        lane_count = min(LANES, len(states) - first)
        forget(values)
        for lane in range(lane_count):
            scenario = _scenario_at(batch, first + lane)
            start(scenario, states[first + lane])
            sensors.read(scenario, states[first + lane], values, lane)
        is_running = True
        while is_running:
            scale_inputs(network, values)
            propagate(network, values)
            is_running = False
            for lane in range(lane_count):
                state = states[first + lane]
                if state.outcome == Outcome.RUNNING and state.lateness_s < give_up_late_s:
                    is_running = True
                    scenario = _scenario_at(batch, first + lane)
                    step(scenario, state, controls_of(values, lane))
                    sensors.read(scenario, state, values, lane)


@entry_point
def think(scenario: Scenario, state: State, network: Network, values: Table) -> Controls:
    """One tick of a network in the first lane."""
    sensors.read(scenario, state, values, 0)
    scale_inputs(network, values)
    propagate(network, values)
    return controls_of(values, 0)


@entry_point
def recall(scenario: Scenario, trace: Table, network: Network, values: Table, rows: Table) -> None:
    """Show a network each state of a trace, and keep its last `len(rows)` ticks of activity."""
    forget(values)
    first_kept = len(trace) - len(rows)
    for tick in range(len(trace)):
        think(scenario, trace[tick], network, values)
        if tick >= first_kept:
            for row in range(network.row_count):
                rows[tick - first_kept, row] = values[row, 0]


@entry_point
def drive_on(scenario: Scenario, network: Network, values: Table, trace: Table, tick: int) -> int:
    """Extend a trace from `tick` to the run's end, and return the last tick.

    A network with no nodes stands for the reference driver.
    """
    while trace[tick].outcome == Outcome.RUNNING:
        trace[tick + 1] = trace[tick]
        tick += 1
        state = trace[tick]
        if len(network.nodes) == 0:
            controls = reference.decide(scenario, state)
        else:
            controls = think(scenario, state, network, values)
        step(scenario, state, controls)
    return tick
