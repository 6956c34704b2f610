"""Drives many networks over many scenarios, LANES runs at a time.

Runs queue up network by network, and a lane takes the next one as soon as its own has ended.
Several threads can drive one queue, even while it is still being filled.
"""

import math
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from railsim.sim.compiler.atomics import swap_if
from railsim.sim.compiler.kernel import IS_PLAIN_PYTHON, entry_point, kernel
from railsim.sim.compiler.lane_records import copy_into, lane_of, side_by_side
from railsim.sim.compiler.lane_types import LANES
from railsim.sim.compiler.lanes import lane_bits, lowest_lane
from railsim.sim.compiler.records import Table, new_table
from railsim.sim.driver import sensors
from railsim.sim.driver.outputs import controls_of
from railsim.sim.marks import MARK_EVERY_M, Passing, note_passings
from railsim.sim.network.evaluator import (
    FIRST_HIDDEN_ROW,
    Network,
    every_lane,
    forget,
    last_input,
    new_rows,
    new_values,
    remember,
    scale_inputs,
)
from railsim.sim.network.merging import Merged, merge, propagate_merged, room_to_merge
from railsim.sim.network.wiring import Networks, PackedGenes, Wiring, genes_in
from railsim.sim.outline import Outline, note_outline
from railsim.sim.packing import Batch, scenario_at
from railsim.sim.railway.lineside import lineside_at
from railsim.sim.scenario import Scenario
from railsim.sim.single_run import think
from railsim.sim.state import Outcome, State
from railsim.sim.step import meet_lineside, move, quiet_until, start, step, take_stock

# A queue's room, which is enough for the largest network that a file may hold.
HIDDEN_ROWS = 512
MOST_GENES = 60_000
MOST_RUNS = 10_000

_ALL_LANES = 2**LANES - 1
_LOOK_FOR_RUNS_EVERY_TICKS = 64


class _Seat(NamedTuple):
    """Which run a lane is driving."""

    network: int
    scenario: int
    from_m: float
    quiet_until_m: float
    quiet_until_s: float
    marks_passed: int


class _Workspace(threading.local):
    """Each thread gets its own."""

    def __init__(self) -> None:
        self.values = new_rows(2 * (FIRST_HIDDEN_ROW + HIDDEN_ROWS))
        self.merged = room_to_merge(MOST_GENES)


_workspace = _Workspace()


class RunQueue:
    """Each network that is added, on each scenario. One thread adds, and any number drive."""

    def __init__(
        self,
        batch: Batch,
        inputs: Table,
        networks: int,
        give_up_late_s: float,
        marks: int = 0,
        outline_ticks: int = 0,
    ) -> None:
        """A run that falls `give_up_late_s` behind the timetable is left where it is.

        `passings` will hold how each run passed its first `marks` marks, and `outlines` an
        outline of its first `outline_ticks` states.
        """
        self._batch, self._inputs, self._give_up_late_s = batch, inputs, float(give_up_late_s)
        room = max(1, min(networks, MOST_RUNS // len(batch.setups)))
        self._wiring = Wiring(room, MOST_GENES, HIDDEN_ROWS)
        self._finals = new_table(State, (room, len(batch.setups)))
        self.passings = new_table(Passing, (*self._finals.shape, marks))
        self.outlines = new_table(Outline, (*self._finals.shape, outline_ticks))
        self._ready, self._taken = np.zeros((2, 1), np.int64)  # counts of runs

    @property
    def finals(self) -> Table:
        """How each run ended, by network and scenario, once every `drive` has returned."""
        return self._finals[: self._wiring.count]

    def add(self, genes: Sequence[PackedGenes]) -> int:
        """Add as many as there is room for, and say how many."""
        added = self._wiring.add(genes)
        _publish(self._ready, self.finals.size)
        return added

    def abandon(self) -> None:
        _publish(self._ready, 0)

    def drive(self) -> None:
        """Return when no run is left to begin, and those that this call began have ended."""
        if IS_PLAIN_PYTHON:  # which has no vectors
            for index, number in np.ndindex(self.finals.shape):
                network = self._wiring.network(index, self._inputs)
                kept = self._finals, self.passings, self.outlines
                state, passings, outline = (table[index, number] for table in kept)
                _drive_one(
                    scenario_at(self._batch, number),
                    network,
                    state,
                    passings,
                    outline,
                    self._give_up_late_s,
                )
        else:
            given = self._batch, self._inputs, self._wiring.networks, self._give_up_late_s
            shared = self._ready, self._taken, self._finals, self.passings, self.outlines
            _drive_all(*given, shared, _workspace.merged, _workspace.values)


def final_states(
    batch: Batch, networks: Sequence[Network], give_up_late_s: float = math.inf
) -> Table:
    """How each run ends, by network and scenario."""
    inputs = networks[0].inputs
    if any(not np.array_equal(each.inputs, inputs) for each in networks):
        raise ValueError("networks in one batch must have the same sensors and ranges")
    finals, done = new_table(State, (len(networks), len(batch.setups))), 0
    genes = list(map(genes_in, networks))
    while done < len(genes):
        queue = RunQueue(batch, inputs, len(genes) - done, give_up_late_s)
        added = queue.add(genes[done:])
        queue.drive()
        finals[done : done + added] = queue.finals
        done += added
    return finals


def _drive_one(
    scenario: Scenario,
    network: Network,
    state: Any,
    passings: Table,
    outline: Table,
    give_up_late_s: float,
) -> None:
    values, passed = new_values(network), 0
    forget(values, 0)
    start(scenario, state)
    while state.outcome == Outcome.RUNNING and state.lateness_s < give_up_late_s:
        step(scenario, state, think(scenario, state, network, values))
        passed = note_passings(state, passings, passed)
        note_outline(state, outline)


@entry_point
def _publish(ready: Table, runs: int) -> None:
    """Atomically, so that a thread which sees the count also sees the networks."""
    swap_if(ready, ready[0], runs)


@entry_point
def _drive_all(
    batch: Batch,
    inputs: Table,
    networks: Networks,
    give_up_late_s: float,
    shared: tuple[Table, Table, Table, Table, Table],
    merged: Merged,
    values: Table,
) -> None:
    ready, taken, finals, passings, outlines = shared
    setups, states = side_by_side(batch.setups[0]), side_by_side(finals[0, 0])
    linesides = side_by_side(lineside_at(scenario_at(batch, 0), finals[0, 0]))
    seats = side_by_side(_Seat(0, 0, 0.0, 0.0, 0.0, 0))
    busy = 0  # a bit for each lane with a run in it
    run = end = node_count = ticks_to_look = 0  # runs from `run` to `end` are this thread's
    is_recurrent, last_sensor = False, last_input(inputs)
    while True:
        if ticks_to_look == 0:
            was_busy, ticks_to_look = busy, _LOOK_FOR_RUNS_EVERY_TICKS
            while busy != _ALL_LANES:
                if run == end:
                    run, end = _take_runs(ready, taken, len(batch.setups))
                    if run == end:
                        break
                lane = lowest_lane(~busy)
                seat, state = lane_of(seats, lane), lane_of(states, lane)
                seat.network, seat.scenario = divmod(run, len(batch.setups))
                seat.marks_passed = 0
                scenario = scenario_at(batch, seat.scenario)
                start(scenario, finals[seat.network, seat.scenario])
                copy_into(state, finals[seat.network, seat.scenario])
                copy_into(lane_of(setups, lane), scenario.setup)
                _look_ahead(scenario, state, lane_of(linesides, lane), seat)
                _forget_last_run(networks, seat.network, values, lane)
                busy |= 1 << lane
                run += 1
            if not busy:
                return
            if busy != was_busy:
                node_count, is_recurrent = merge(networks, seats, busy, merged)
        ticks_to_look -= 1

        sensors.read(setups, linesides, states, values, last_sensor)
        scale_inputs(inputs, values)
        propagate_merged(merged, node_count, values)
        if is_recurrent:
            remember(merged.nodes[:node_count], networks.row_count, values)
        seats.from_m = states.position_m
        controls = controls_of(values, every_lane)
        move(setups, linesides, states, controls, batch.traction_mps2, seats.scenario)
        _meet_linesides(batch, states, linesides, seats, busy)
        take_stock(setups, linesides, states)
        if passings.shape[2]:
            _pass_marks(states, seats, busy, passings)
        if outlines.shape[2]:
            _note_outlines(states, seats, busy, outlines)

        is_over = (states.outcome != Outcome.RUNNING) | (states.lateness_s >= give_up_late_s)
        ended = busy & lane_bits(is_over)
        busy -= ended
        while ended:
            lane = lowest_lane(ended)
            seat = lane_of(seats, lane)
            copy_into(finals[seat.network, seat.scenario], lane_of(states, lane))
            ended &= ended - 1
            ticks_to_look = 0


@kernel
def _take_runs(ready: Table, taken: Table, scenarios: int) -> tuple[int, int]:
    """The next few runs, all of one network, so that a thread has few networks to merge."""
    while True:
        first = swap_if(taken, -1, -1)
        end = min(swap_if(ready, -1, -1), first + LANES, (first // scenarios + 1) * scenarios)
        if end <= first:
            return 0, 0
        if swap_if(taken, first, end) == first:
            return first, end


@kernel
def _forget_last_run(networks: Networks, network: int, values: Table, lane: int) -> None:
    """Of the many hidden rows, only the memory of the network's own nodes is ever read first."""
    forget(values[:FIRST_HIDDEN_ROW], lane)
    for index in range(networks.first_nodes[network], networks.first_nodes[network + 1]):
        values[networks.row_count + networks.nodes[index].row, lane] = 0.0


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
def _note_outlines(states: Any, seats: Any, busy: int, outlines: Table) -> None:
    while busy:
        lane = lowest_lane(busy)
        seat = lane_of(seats, lane)
        note_outline(lane_of(states, lane), outlines[seat.network, seat.scenario])
        busy &= busy - 1


@kernel
def _pass_marks(states: Any, seats: Any, busy: int, passings: Table) -> None:
    waiting = busy & lane_bits(states.position_m >= (seats.marks_passed + 1) * MARK_EVERY_M)
    while waiting:
        lane = lowest_lane(waiting)
        seat = lane_of(seats, lane)
        own = passings[seat.network, seat.scenario]
        seat.marks_passed = note_passings(lane_of(states, lane), own, seat.marks_passed)
        waiting &= waiting - 1


@kernel
def _look_ahead(scenario: Scenario, state: State, lineside: Any, seat: Any) -> None:
    copy_into(lineside, lineside_at(scenario, state))
    seat.quiet_until_m, seat.quiet_until_s = quiet_until(scenario, state)
