"""Drivers written as plain rules, which stand in for people and share no code with a twin.

Each works out the speed that it wants from square-root braking curves, and steers towards that. It
sits at a person's desk, so the simulator gives it no delay but the one that its style has.
"""

import math
import random
from collections import deque
from typing import NamedTuple

from railsim.driving.run import Run
from railsim.scenarios.journey import Journey
from railsim.sim.scenario import RED_STANDOFF_M, Aspect
from railsim.sim.state import Controls


class ScriptedStyle(NamedTuple):
    limit_share: float = 1.0
    margin_kmh: float = 3.0
    top_kmh: float = 200.0
    braking_mps2: float = 0.45
    most_throttle: float = 1.0
    coast_from_m: float = 0.0  # before a station
    glide_kmh: float = 0.0  # it pulls in full, and then coasts until it has lost this much
    yellow_kmh: float = 200.0
    delay_s: float = 0.0
    wander_kmh: float = 0.0  # how far the speed that it wants drifts
    shake: float = 0.0  # noise on the handle
    horn_scatter_s: float = 0.0
    # With these it follows the desk's braking advice instead, and has no fine control of speed.
    coasts_at_advice: float = 0.0
    brakes_at_advice: float = 0.0


STYLES = {
    "brisk": ScriptedStyle(margin_kmh=1, braking_mps2=0.62),
    "cautious": ScriptedStyle(0.75, 0, braking_mps2=0.25, yellow_kmh=40, delay_s=0.5),
    "coaster": ScriptedStyle(margin_kmh=5, coast_from_m=2000, delay_s=0.5, shake=0.05),
    "gentle": ScriptedStyle(margin_kmh=8, braking_mps2=0.2, most_throttle=0.4),
    "speeder": ScriptedStyle(margin_kmh=-8, braking_mps2=0.55, delay_s=1, wander_kmh=1.5),
    "dawdler": ScriptedStyle(
        margin_kmh=4, top_kmh=55, delay_s=1.5, wander_kmh=2, shake=0.08, horn_scatter_s=0.25
    ),
    "glider": ScriptedStyle(margin_kmh=2, glide_kmh=10, braking_mps2=0.35, delay_s=0.5),
    "shaky": ScriptedStyle(
        0.9, 8, 200, 0.33, 0.7, delay_s=1, wander_kmh=2.5, shake=0.1, horn_scatter_s=0.25
    ),
    "slammer": ScriptedStyle(margin_kmh=2, coasts_at_advice=0.7, brakes_at_advice=0.7),
    "miser": ScriptedStyle(0.85, 0, coasts_at_advice=0.06, brakes_at_advice=0.4, delay_s=0.5),
}
_WANDER_S = 30.0


class ScriptedDriver:
    def __init__(self, style: ScriptedStyle, journey: Journey) -> None:
        self._style, self._journey = style, journey
        self._chance = random.Random(f"{style} {journey.seed}")
        self._tick_s = journey.scenario.setup.tick_s
        self._on_the_way = deque([0.0] * round(style.delay_s / self._tick_s))
        self._wander, self._is_gliding, self._answer_s = 0.0, False, math.inf

    def finish(self, run: Run) -> Run:
        while not run.is_over:
            self._on_the_way.append(self._handle(run))
            handle = round(10 * min(max(self._on_the_way.popleft(), -1), 1)) / 10
            press = self._presses(run)
            run.advance(Controls(max(handle, 0), max(-handle, 0), False, press, by_person=True))
        return run

    def _presses(self, run: Run) -> bool:
        if not run.state.horn:
            self._answer_s = math.inf
        elif self._answer_s == math.inf:
            late_s = self._chance.gauss(self._style.delay_s, self._style.horn_scatter_s)
            self._answer_s = run.state.time_s + late_s
        return bool(run.state.time_s >= self._answer_s)

    def _handle(self, run: Run) -> float:
        style, state, scenario = self._style, run.state, self._journey.scenario
        kept = 1 - self._tick_s / _WANDER_S
        self._wander = kept * self._wander + self._chance.gauss(0, math.sqrt(1 - kept * kept))
        if state.dwell_left_s > 0:
            return -1.0
        lead_s = style.delay_s + 0.7
        speed = max(0.0, state.speed_mps + state.acceleration_mps2 * lead_s)
        here_m = state.position_m + 0.5 * (speed + state.speed_mps) * lead_s
        if style.brakes_at_advice:
            return self._by_advice(state.braking_demand, speed, self._cruise_mps(state.limit_mps))
        section = scenario.sections[state.section_index]
        to_stop_m = scenario.stations[state.station_index].stop_m - here_m
        targets = [(to_stop_m, 0.0)]
        if state.perceived_aspect == Aspect.RED:
            signal_m = scenario.signals[state.signal_index].position_m
            targets.append((signal_m - RED_STANDOFF_M - here_m, 0.0))
        for ahead in scenario.sections[state.section_index + 1 : state.section_index + 12]:
            targets.append((ahead.start_m - here_m, self._cruise_mps(ahead.limit_mps)))

        wanted = self._cruise_mps(state.limit_mps)
        if state.perceived_aspect <= Aspect.YELLOW:
            wanted = min(wanted, style.yellow_kmh / 3.6)
        slope_mps2 = 9.1 * section.gradient
        self._is_gliding = speed > wanted - self._is_gliding * style.glide_kmh / 3.6
        handle = 0.25 * (wanted - speed) + slope_mps2 / 0.7
        if style.glide_kmh and speed < wanted + 0.5:
            handle = 0.0 if self._is_gliding else 1.0
        handle = min(max(handle, -0.6), style.most_throttle)
        if to_stop_m < style.coast_from_m and speed > 0.6 * wanted:
            handle = min(handle, 0.0)
        handle += self._chance.gauss(0, style.shake) if handle else 0.0
        for room_m, end_mps in targets:
            allowed = math.sqrt(end_mps**2 + 2 * style.braking_mps2 * max(room_m, 0))
            if end_mps == 0 and room_m < 1:
                return -1.0
            if room_m > 0 and speed > end_mps:
                on_curve = (slope_mps2 - style.braking_mps2) / scenario.setup.service_brake_mps2
                handle = min(handle, on_curve + 0.3 * (allowed - speed))
        return float(handle)

    def _by_advice(self, advice: float, speed_mps: float, wanted_mps: float) -> float:
        if advice > self._style.brakes_at_advice:
            return -1.3 * advice
        if speed_mps > wanted_mps + 1:
            return -0.5
        coasts = advice > self._style.coasts_at_advice and speed_mps > 6
        return 0.0 if coasts or speed_mps > wanted_mps else min(1.0, 0.3 + speed_mps / 10)

    def _cruise_mps(self, limit_mps: float) -> float:
        style = self._style
        kmh = min(3.6 * limit_mps * style.limit_share - style.margin_kmh, style.top_kmh)
        return (kmh + style.wander_kmh * self._wander) / 3.6


def scripted_run(style: ScriptedStyle, journey: Journey) -> Run:
    return ScriptedDriver(style, journey).finish(Run(journey))
