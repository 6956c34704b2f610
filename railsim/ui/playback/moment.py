"""What a view is asked to draw: an instant of a run, which may fall between two ticks."""

from collections import namedtuple
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from railsim.driving.drivers import Driver
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.sim.scenario import Setup
from railsim.sim.state import Controls, State


@cache
def _tuple_type(fields: tuple[str, ...]) -> Any:
    return namedtuple("Copy", fields)


def _copy_of(record: Any) -> Any:
    """Views read hundreds of fields a frame, and a NumPy record takes microseconds over each."""
    return _tuple_type(record.dtype.names)._make(record.item())


@dataclass(frozen=True)
class CabAids:
    """What the cab tells a driver who could otherwise learn it only by looking outside."""

    aspect_name: bool = True  # the desk names the aspect of a signal in sight
    signal_countdown: bool = True  # the desk gives the distance to the next signal, even in fog
    stop_gauge: bool = True  # the desk gives the distance to the stop board to 0.1 m
    limit_countdown: bool = True  # the desk announces the next lower speed limit
    signal_marker: bool = False  # a badge on the windscreen points at a signal in sight


@dataclass(frozen=True, eq=False)
class Moment:
    journey: Journey
    trace: Table  # may run on beyond `time_s`
    time_s: float
    driver: Driver | None = None  # whose mind to show; none for a person or a recording
    hands: Controls | None = None  # a person's controls this very frame, while they drive
    ghost_m: float | None = None  # the front of a rival's train
    aids: CabAids = CabAids()
    is_answering: bool = False  # a person has answered a call, and no tick has taken it yet

    @property
    def is_hand_driven(self) -> bool:
        """While true, no view may reveal an aspect that the driver cannot see."""
        return self.hands is not None

    @cached_property
    def has_limits(self) -> bool:
        """Whether a program with a person's eyes and hands is driving."""
        is_person = self.is_hand_driven or self.next_state.by_person
        return not is_person and bool(self.trace[-1]["looks"] > self.trace[0]["looks"])

    @cached_property
    def is_misread(self) -> bool:
        """The driver has looked at the signal and got it wrong, rather than not yet looked."""
        state = self.state
        if not state.signal_in_sight or state.perceived_aspect == state.aspect:
            return False
        if not self.has_limits:
            return True
        look = round(state.looked_s / self.setup.tick_s)
        then, before = self.trace[look], self.trace[max(0, look - 1)]
        is_same = (then["signal_index"], then["aspect"]) == (state.signal_index, state.aspect)
        return bool(is_same and then["failed_looks"] > before["failed_looks"])

    @cached_property
    def setup(self) -> Setup:
        setup: Setup = _copy_of(self.journey.scenario.setup)
        return setup

    @cached_property
    def tick(self) -> int:
        whole_ticks = int(self.time_s / self.setup.tick_s + 1e-9)
        return max(0, min(whole_ticks, len(self.trace) - 1))

    @cached_property
    def state(self) -> State:
        """The last state reached. Aspects, the horn and tallies come from here."""
        state: State = _copy_of(self.trace[self.tick])
        return state

    @cached_property
    def next_state(self) -> State:
        """The state being moved towards, which holds the controls now in effect."""
        state: State = _copy_of(self.trace[min(self.tick + 1, len(self.trace) - 1)])
        return state

    @cached_property
    def aspects(self) -> Table:
        """What every signal truly shows. Compiled code needs the record itself, not a copy."""
        return self.journey.aspects(self.trace[self.tick])

    @cached_property
    def sighting_m(self) -> float:
        """How far the driver can see, in the weather and through any fog bank."""
        return self.journey.sighting_m(self.state.position_m)

    @cached_property
    def obstruction_m(self) -> float | None:
        """Where there is one in sight."""
        return self.journey.obstruction_m(self.state)

    @property
    def call_shown(self) -> int | None:
        """The number on a call of the secondary task, for as long as it can be answered."""
        is_open = self.next_state.call_is_open and not self.is_answering
        return self.journey.open_call(self.state) if is_open else None

    @property
    def is_looking_away(self) -> bool:
        return self.state.time_s < self.state.looking_away_until_s

    @cached_property
    def rears_ahead_m(self) -> list[float]:
        return self.journey.rears_ahead_m(self.time_s)

    @cached_property
    def share(self) -> float:
        """How far through the tick, from 0 to 1."""
        return min(1.0, max(0.0, self.time_s / self.setup.tick_s - self.tick))

    def recent(self, duration_s: float) -> Table:
        """The states of the last so many seconds, up to and including this one."""
        return self.trace[max(0, self.tick - round(duration_s / self.setup.tick_s)) : self.tick + 1]

    def between(self, column: str) -> float:
        """A field of the state, blended across the tick."""
        before, after = getattr(self.state, column), getattr(self.next_state, column)
        return float(before + (after - before) * self.share)

    @cached_property
    def speed_mps(self) -> float:
        return self.between("speed_mps")

    @cached_property
    def position_m(self) -> float:
        """Follows the tick's acceleration, so that speed does not seem to change in steps."""
        start, end = self.state, self.next_state
        covered = self.share
        if (total_mps := start.speed_mps + end.speed_mps) > 0:
            covered *= (start.speed_mps + self.speed_mps) / total_mps
        return float(start.position_m + (end.position_m - start.position_m) * covered)
