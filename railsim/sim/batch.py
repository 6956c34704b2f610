"""Drives many networks over many scenarios, LANES runs at a time.

Runs queue up network by network, and a lane takes the next one as soon as its own has ended.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from railsim.sim.compiler.kernel import IS_PLAIN_PYTHON, entry_point, kernel
from railsim.sim.compiler.lane_records import copy_into, lane_of, side_by_side
from railsim.sim.compiler.lane_types import LANES
from railsim.sim.compiler.lanes import lane_bits, lowest_lane
from railsim.sim.compiler.records import Table, new_table
from railsim.sim.driver import sensors
from railsim.sim.driver.outputs import controls_of
from railsim.sim.episode import think
from railsim.sim.network.evaluator import (
    Network,
    evaluate_node,
    every_lane,
    forget,
    last_input,
    new_values,
    remember,
    scale_inputs,
)
from railsim.sim.packing import Batch, Networks, pack_networks, scenario_at
from railsim.sim.railway.lineside import lineside_at
from railsim.sim.scenario import Scenario
from railsim.sim.state import Outcome, State
from railsim.sim.step import meet_lineside, move, quiet_until, start, step, take_stock

_ALL_LANES = 2**LANES - 1


class _Seat(NamedTuple):
    """Which run a lane is driving."""

    network: int
    scenario: int
    from_m: float
    quiet_until_m: float
    quiet_until_s: float


def final_states(
    batch: Batch, networks: Sequence[Network], give_up_late_s: float = math.inf
) -> Table:
    """How each run ends, by network and scenario.

    A run that falls `give_up_late_s` behind the timetable is left where it is.
    """
    finals = new_table(State, (len(networks), len(batch.setups)))
    if IS_PLAIN_PYTHON:  # which has no vectors
        for network, scenario in np.ndindex(finals.shape):
            _drive_one(
                scenario_at(batch, scenario),
                networks[network],
                finals[network, scenario],
                give_up_late_s,
            )
        return finals
    values = new_values(max(networks, key=lambda network: network.row_count))
    seated = np.zeros(LANES, np.uint32)  # room to list the networks that have a lane
    _drive_all(batch, pack_networks(networks), values, seated, finals, float(give_up_late_s))
    return finals


def _drive_one(scenario: Scenario, network: Network, state: Any, give_up_late_s: float) -> None:
    values = new_values(network)
    forget(values, 0)
    start(scenario, state)
    while state.outcome == Outcome.RUNNING and state.lateness_s < give_up_late_s:
        step(scenario, state, think(scenario, state, network, values))


@entry_point
def _drive_all(
    batch: Batch,
    networks: Networks,
    values: Table,
    seated: Table,
    finals: Table,
    give_up_late_s: float,
) -> None:
    setups, states = side_by_side(batch.setups[0]), side_by_side(finals[0, 0])
    linesides = side_by_side(lineside_at(scenario_at(batch, 0), finals[0, 0]))
    seats = side_by_side(_Seat(0, 0, 0.0, 0.0, 0.0))
    started = busy = 0  # `busy` has a bit for each lane with a run in it
    seated_count, has_changed, last_sensor = 0, True, last_input(networks.inputs)
    while busy or started < finals.size:
        while busy != _ALL_LANES and started < finals.size:
            lane = lowest_lane(~busy)
            seat, state = lane_of(seats, lane), lane_of(states, lane)
            seat.network, seat.scenario = divmod(started, len(batch.setups))
            scenario = scenario_at(batch, seat.scenario)
            start(scenario, finals[seat.network, seat.scenario])
            copy_into(state, finals[seat.network, seat.scenario])
            copy_into(lane_of(setups, lane), scenario.setup)
            _look_ahead(scenario, state, lane_of(linesides, lane), seat)
            forget(values, lane)
            busy |= 1 << lane
            started += 1

        if has_changed:
            seated_count = _list_networks(seats, busy, seated)

        sensors.read(setups, linesides, states, values, last_sensor)
        _think(networks, values, seats, seated[:seated_count])
        seats.from_m = states.position_m
        controls = controls_of(values, every_lane)
        move(setups, linesides, states, controls, batch.traction_mps2, seats.scenario)
        _meet_linesides(batch, states, linesides, seats, busy)
        take_stock(setups, linesides, states)

        is_over = (states.outcome != Outcome.RUNNING) | (states.lateness_s >= give_up_late_s)
        ended = busy & lane_bits(is_over)
        busy -= ended
        has_changed = ended != 0
        while ended:
            lane = lowest_lane(ended)
            seat = lane_of(seats, lane)
            copy_into(finals[seat.network, seat.scenario], lane_of(states, lane))
            ended &= ended - 1


@kernel
def _list_networks(seats: Any, waiting: int, seated: Table) -> int:
    count = 0
    while waiting:
        seated[count] = lane_of(seats, lowest_lane(waiting)).network
        waiting &= ~lane_bits(seats.network == seated[count])
        count += 1
    return count


@kernel
def _think(networks: Networks, values: Table, seats: Any, seated: Table) -> None:
    """The networks take turns node by node, since each node has to wait for those before it."""
    scale_inputs(networks.inputs, values)
    most_nodes = 0
    for index in seated:
        most_nodes = max(most_nodes, networks.node_counts[index])
    for place in range(most_nodes):
        for index in seated:
            if place < networks.node_counts[index]:
                node, links = networks.nodes[index, place], networks.links[index]
                evaluate_node(node, links, values, seats.network == index)
    for index in seated:
        remember(networks.remembered_rows[index], values, seats.network == index)


@kernel
def _meet_linesides(batch: Batch, states: Any, linesides: Any, seats: Any, busy: int) -> None:
    is_due = (states.position_m >= seats.quiet_until_m) | (states.time_s >= seats.quiet_until_s)
    waiting = busy & lane_bits(is_due)
    while waiting:
        lane = lowest_lane(waiting)
        seat, state = lane_of(seats, lane), lane_of(states, lane)
        scenario = scenario_at(batch, seat.scenario)
        meet_lineside(scenario, state, seat.from_m)
        _look_ahead(scenario, state, lane_of(linesides, lane), seat)
        waiting &= waiting - 1


@kernel
def _look_ahead(scenario: Scenario, state: State, lineside: Any, seat: Any) -> None:
    copy_into(lineside, lineside_at(scenario, state))
    seat.quiet_until_m, seat.quiet_until_s = quiet_until(scenario, state)
