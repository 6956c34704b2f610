"""A scenario together with what is needed to draw it and to name it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from railsim.scenarios.experiments.event_settings import EventKind
from railsim.scenarios.experiments.settings import Weather
from railsim.scenarios.routes.route import Route
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.railway.signals import show_aspects
from railsim.sim.scenario import FAR_M, SIGNAL_END_MARKERS, Scenario
from railsim.sim.state import State

MAX_TICKS = 2_000_000
"""The longest run, which is also the most that a recording holds."""


class Junction(NamedTuple):
    signal_index: int  # the signal that carries its route indicator
    start_m: float
    end_m: float
    is_loop: bool
    diverges: bool


class PlacedEvent(NamedTuple):
    name: str
    kind: EventKind
    position_m: float  # of its signal or obstruction, or where its stretch begins
    end_m: float
    cue_m: float  # where the train is when the event can first be seen
    warning_m: float = 0.0  # a restriction's warning board, or the train as a signal turns red
    signal_index: int = -1
    hold_s: float = 0.0  # above 0 where the train must stop; any other event is a stretch
    limit_mps: float = 0.0
    visibility_m: float = 0.0


@dataclass(frozen=True, eq=False)
class Journey:
    scenario: Scenario
    route: Route
    seed: int
    weather: Weather
    low_adhesion: bool
    train_name: str
    origin_name: str
    station_names: tuple[str, ...]
    junctions: tuple[Junction, ...]
    minimum_time_s: float  # the physical minimum, plus dwells and holds
    drivers_ahead: tuple[str, ...] = ()  # nearest first; empty behind the timetabled train
    paths_further_ahead: tuple[Table, ...] = ()  # of the trains beyond the nearest
    events: tuple[PlacedEvent, ...] = ()  # in order along the line

    @property
    def signals(self) -> Table:
        return self.scenario.signals[:-SIGNAL_END_MARKERS]

    @property
    def stations(self) -> Table:
        return self.scenario.stations[:-1]

    def aspects(self, state: State) -> Table:
        """The true aspect of every signal at one moment. A dark signal counts as red."""
        aspects = np.empty(len(self.signals), np.int32)
        show_aspects(self.scenario, state, aspects)
        return aspects

    def rears_ahead_m(self, time_s: float) -> list[float]:
        """Where the rear of each train ahead is, nearest first, for those still on the line."""
        paths = (self.scenario.train_ahead, *self.paths_further_ahead)
        rears_m = [float(np.interp(time_s, path["time_s"], path["rear_m"])) for path in paths]
        return [rear_m for rear_m in rears_m if rear_m < min(FAR_M, self.route.length_m)]

    def sighting_m(self, position_m: float) -> float:
        """How far a driver can see from a place, in the weather and through any fog bank."""
        banks = (
            each for each in self.events if each.kind == "fog_bank" and position_m < each.end_m
        )
        # From outside a bank, sight reaches as far into it as it does from within.
        reaches_m = [max(bank.position_m - position_m, 0.0) + bank.visibility_m for bank in banks]
        return float(min([self.scenario.setup.sighting_m, *reaches_m]))

    def obstruction_m(self, state: State) -> float | None:
        """Where there is an obstruction in sight, if there is one."""
        obstruction = self.scenario.obstructions[state.obstruction_index]
        return obstruction.position_m if state.position_m >= obstruction.seen_from_m else None

    def open_call(self, state: State) -> int | None:
        """The number on the secondary task's call, while one is open. Detection calls have 0."""
        return int(self.scenario.calls[state.calls - 1].number) if state.call_is_open else None

    @property
    def has_task(self) -> bool:
        return len(self.scenario.calls) > 1

    def heights_m(self, positions_m: Floats) -> Floats:
        sections = self.scenario.sections
        heights_m: Floats = np.interp(positions_m, sections["start_m"], sections["height_m"])
        return heights_m

    def clock_h(self, time_s: float) -> float:
        return (self.scenario.setup.start_clock_h + time_s / 3600) % 24
