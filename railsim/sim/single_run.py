"""One run at a time, in compiled code."""

from typing import Any

from railsim.sim.compiler.kernel import entry_point
from railsim.sim.compiler.records import Table
from railsim.sim.driver import equal_reference, reference, sensors
from railsim.sim.driver.outputs import controls_of
from railsim.sim.network.evaluator import (
    Network,
    first_lane,
    forget,
    last_input,
    propagate,
    scale_inputs,
)
from railsim.sim.outline import note_outline
from railsim.sim.railway.lineside import lineside_at
from railsim.sim.scenario import Scenario
from railsim.sim.state import Controls, Outcome, State
from railsim.sim.step import step


@entry_point
def think(scenario: Scenario, state: State, network: Network, values: Table) -> Controls:
    """One tick of a network in the first lane."""
    sensors.read(
        scenario.setup, lineside_at(scenario, state), state, values, last_input(network.inputs)
    )
    scale_inputs(network.inputs, values)
    propagate(network, values)
    return controls_of(values, first_lane)


@entry_point
def recall(scenario: Scenario, trace: Table, network: Network, values: Table, rows: Table) -> None:
    """Show a network each state of a trace, and keep its last `len(rows)` ticks of activity."""
    forget(values, 0)
    first_kept = len(trace) - len(rows)
    for tick in range(len(trace)):
        think(scenario, trace[tick], network, values)
        if tick >= first_kept:
            for row in range(network.row_count):
                rows[tick - first_kept, row] = values[row, 0]


@entry_point
def drive_on(
    scenario: Scenario, network: Network, values: Table, trace: Table, tick: int, outline: Table
) -> int:
    """Extend a trace from `tick` to the run's end, and return the last tick.

    If `outline` has rows, that is filled instead, and the trace's one state changes in place.
    A network with no nodes stands for the reference driver.
    """
    row = tick
    while trace[row].outcome == Outcome.RUNNING:
        tick += 1
        if len(outline) == 0:
            trace[tick] = trace[row]
            row = tick
        state = trace[row]
        if len(network.nodes) > 0:
            controls = think(scenario, state, network, values)
        elif scenario.setup.has_limits:
            controls = equal_reference.decide(scenario, state, values, equal_reference.HABITS)
        else:
            controls = reference.decide(scenario, state)
        step(scenario, state, controls)
        note_outline(state, outline)
    return tick


@entry_point
def step_and_sense(
    tables: Any, trace: Table, tick: int, controls: Any, senses: Network, values: Table
) -> None:
    """Extend a trace from `tick` by one state, and leave its sensors' readings in `values`.

    A record or named tuple costs more to pass in from Python than a hundred ticks. So `tables` is a
    scenario's fields, with its setup as a table of one row, and `controls` is a plain tuple.
    """
    scenario = Scenario(tables[0][0], *tables[1:])
    trace[tick + 1] = trace[tick]
    step(scenario, trace[tick + 1], Controls(*controls))
    think(scenario, trace[tick + 1], senses, values)
