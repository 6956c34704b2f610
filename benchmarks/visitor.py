"""A scripted newcomer, who reacts slowly and follows the braking advice only roughly."""

from random import Random

from railsim.driving.manual import NOTCHES, Desk
from railsim.driving.run import Run


class Visitor:
    def __init__(self, seed, reaction_s=1.0):
        self._chance, self._reaction_s = Random(seed), reaction_s
        self._brakes_at = self._chance.uniform(0.35, 0.6)
        self._margin_mps = self._chance.uniform(1.0, 3.0)
        self._notch, self._horns_answered, self._next_look_s = 0, 0, 0.0

    def wish(self, run):
        """The notch that it wants the handle at, and whether to acknowledge."""
        delay = round(self._reaction_s / run.journey.scenario.setup.tick_s)
        seen = run.trace[max(0, run.tick - delay)]
        answers = bool(seen.horn) and seen.horns > self._horns_answered
        self._horns_answered = seen.horns if answers else self._horns_answered
        if seen.time_s >= self._next_look_s or not run.tick:
            self._next_look_s = seen.time_s + self._chance.uniform(0.3, 1.2)
            self._notch = self._choose_notch(run.journey, seen)
        return self._notch, answers

    def _choose_notch(self, journey, seen):
        to_signal_m = journey.scenario.signals[seen.signal_index].position_m - seen.position_m
        at_red = seen.signal_in_sight and seen.aspect == 0 and to_signal_m < 90
        if at_red and seen.speed_mps < 3:
            return -6
        is_braking = self._notch < 0 and seen.speed_mps > 0 and seen.braking_demand > 0.2
        if is_braking or (seen.braking_demand > self._brakes_at and seen.speed_mps > 0):
            rough = NOTCHES * seen.braking_demand + self._chance.gauss(0.7, 0.9)
            return -min(NOTCHES, max(1, round(rough)))
        if seen.speed_mps > seen.limit_mps:
            return -3
        to_stop_m = journey.scenario.stations[seen.station_index].stop_m - seen.position_m
        if to_stop_m < 60 and not seen.dwell_left_s:
            return -5 if to_stop_m < 5 else 3 if seen.speed_mps < 1.5 else 0
        is_fast = seen.speed_mps > seen.limit_mps - self._margin_mps or seen.braking_demand > 0.25
        return 0 if is_fast else self._chance.randint(7, NOTCHES)

    def drive(self, journey):
        run, desk = Run(journey), Desk()
        while not run.is_over:
            notch, answers = self.wish(run)
            desk.set_handle(notch / NOTCHES)
            run.advance(desk.take()._replace(acknowledge=answers))
        return run
