"""Evolves a twin's traits, and chooses its limits."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from railsim.driving.brain import Brain
from railsim.evolution.scoring.crew import Crew
from railsim.scenarios.experiments.limits import Limits, with_limits
from railsim.sim.batch import RunQueue
from railsim.sim.compiler.records import Floats
from railsim.sim.marks import MARK_EVERY_M
from railsim.sim.network.wiring import wire_inputs
from railsim.sim.packing import Batch, batch_of
from railsim.sim.railway.cab import HANDLE_NOTICED
from railsim.sim.scenario import Scenario
from railsim.twins.evolving.cma_es import Strategy
from railsim.twins.evolving.reflexes import RANGES, reflexes
from railsim.twins.evolving.sketch import Sketch
from railsim.twins.evolving.traits import TRAIT_COUNT, rarity, traits_at
from railsim.twins.evolving.unlikeness import Conduct, Target, speeds_kmh, unlikeness
from railsim.twins.own_driving import OwnDriving, distance_km
from railsim.twins.reaction import reaction_of

POPULATION = 48
ISLANDS = 3
"""They evolve apart at first, since one can settle on a wrong account of the drives."""
APART_SHARE, EYES_AT_SHARE = 0.35, 0.6
FIRST_STEP = 0.7
PRACTICE_RUNS = 4
KM_EACH_GENERATION = 30.0
"""With more driving than this, each generation drives a fresh choice of the journeys."""
REACTION_SPAN_S = (0.2, 3.0)
SLOWEST_NOTCHES_PER_S = 4.0
TRIED_LIMITS = {
    "judging_error": (0.02, 0.04, 0.08, 0.12),
    "look_every_s": (0.5, 1.0, 2.0, 4.0),
    "misreading": (0.25, 1.0, 4.0),
}
TRIES_OF_A_LIMIT = 16
_INPUTS = wire_inputs(RANGES)


class Fitting:
    def __init__(
        self, drives: Sequence[OwnDriving], practice: Sequence[Scenario], seed: int, crew: Crew
    ) -> None:
        """`practice` is other routes, on which it must keep to the drives' standard of safety."""
        self.limits, self.ticks = _measured_limits(drives), 0
        self._speeding_mps = _unbraked_speeding_mps(drives)
        self._targets, self._conduct = [Target(drive) for drive in drives], Conduct(drives)
        # The more driving there is, the further it may pull the traits from their usual values.
        self._evidence = min(40 + 5 * distance_km(drives), 300)
        self._practice, self._crew = practice, crew
        self._chance = np.random.default_rng(seed)
        self._islands = [
            Strategy(np.zeros(TRAIT_COUNT), FIRST_STEP, POPULATION, self._chance)
            for _ in range(ISLANDS)
        ]
        self._recent_costs = np.zeros(ISLANDS)

    def evolve(self, generations: int) -> Iterator[float]:
        """Gives the share of the work that is done, after each generation."""
        apart = round(APART_SHARE * generations)
        work, done = generations + apart * (ISLANDS - 1), 0
        for generation in range(generations):
            if generation == apart:
                self._islands, self._recent_costs = [self._best], np.zeros(1)
            if generation == round(EYES_AT_SHARE * generations):
                self._choose_eyes()
            self._advance()
            done += len(self._islands)
            yield done / work

    @property
    def _best(self) -> Strategy:
        return self._islands[int(self._recent_costs.argmin())]

    def _advance(self) -> None:
        members = np.concatenate([island.ask() for island in self._islands])
        targets = self._some_targets()
        chosen = self._chance.choice(len(self._practice), PRACTICE_RUNS, replace=False)
        scenarios = [target.scenario for target in targets] + [self._practice[i] for i in chosen]
        batch, queue = self._drive(members, scenarios, self.limits, targets)
        others = slice(len(targets), None)
        costs = unlikeness(targets, queue.passings)
        costs += self._conduct.shortfall(queue.finals[:, others], batch.setups[others])
        costs = (self._evidence * costs + rarity(members)).reshape(-1, POPULATION)
        for island, own_costs in zip(self._islands, costs, strict=True):
            island.tell(own_costs)
        self._recent_costs = 0.9 * self._recent_costs + np.quantile(costs, 0.25, axis=1)

    def _choose_eyes(self) -> None:
        """Take the limits under which the drives look most like one more of the twin's own runs."""
        targets = self._some_targets()
        for name, values in TRIED_LIMITS.items():
            usual = Limits.model_fields[name].default
            tried = [self.limits.model_copy(update={name: value}) for value in values]
            costs = [
                self._evidence * math.log(1 + self._forecast_error_kmh(targets, limits))
                + math.log2(value / usual) ** 2
                for value, limits in zip(values, tried, strict=True)
            ]
            self.limits = tried[int(np.argmin(costs))]

    def brain(self) -> Brain:
        return self._network(self._best.mean).brain(self.limits)

    def _network(self, spreads: Floats) -> Sketch:
        return reflexes(traits_at(spreads), self.limits.reaction_s, self._speeding_mps)

    def _some_targets(self) -> list[Target]:
        order = self._chance.permutation(len(self._targets))
        reach_km = np.array([self._targets[i].marks[-1] for i in order]) * MARK_EVERY_M / 1000
        return [self._targets[i] for i in order[reach_km.cumsum() - reach_km < KM_EACH_GENERATION]]

    def _forecast_error_kmh(self, targets: Sequence[Target], limits: Limits) -> float:
        """The ranked probability score. A mean error would favour a twin with no noise."""
        scenarios = [target.scenario for target in targets for _ in range(TRIES_OF_A_LIMIT)]
        _, queue = self._drive(self._best.mean[None], scenarios, limits, targets)
        errors = []
        for target, runs in zip(targets, np.split(queue.passings[0], len(targets)), strict=True):
            speeds = speeds_kmh(target.passed(runs))
            scatter = np.abs(speeds - np.roll(speeds, 1, axis=0))
            errors.append((np.abs(speeds - target.speeds_kmh) - 0.5 * scatter).mean(0))
        return float(np.concatenate(errors).mean())

    def _drive(
        self, members: Floats, scenarios: list[Scenario], limits: Limits, targets: Sequence[Target]
    ) -> tuple[Batch, RunQueue]:
        batch = batch_of([with_limits(scenario, limits) for scenario in scenarios])
        batch.setups["noise_seed"] = self._chance.integers(2**31, size=len(scenarios))
        marks = max(int(target.marks[-1]) for target in targets) + 1
        queue = RunQueue(batch, _INPUTS, len(members), math.inf, marks)
        self._crew.begin(queue)
        added = queue.add(self._network(members).genes(len(members)))
        assert added == len(members)
        self._crew.finish()
        self.ticks += int(queue.finals["tick"].sum())
        return batch, queue


def _unbraked_speeding_mps(drives: Sequence[OwnDriving]) -> float:
    """The most that the driver let the train run over a limit. Braking late for one is not that."""
    own = np.concatenate([drive.trace[drive.is_own] for drive in drives])
    unbraked = own[own["brake"] < HANDLE_NOTICED]
    return float((unbraked["speed_mps"] - unbraked["limit_mps"]).max(initial=0))


def _measured_limits(drives: Sequence[OwnDriving]) -> Limits:
    usual = Limits()
    quickest_per_s = max(
        (np.abs(np.diff(drive.trace["throttle"] - drive.trace["brake"])) * drive.is_own[1:]).max()
        / drive.journey.scenario.setup.tick_s
        for drive in drives
    )
    notches_per_s = np.clip(
        quickest_per_s * usual.notches, SLOWEST_NOTCHES_PER_S, usual.notches_per_s
    )
    limits = {"notches_per_s": round(float(notches_per_s), 1)}
    if reaction := reaction_of(drives):
        alert_s = float(np.clip(reaction.alert_s, *REACTION_SPAN_S))
        slowing = float(np.clip(reaction.slowest_s / alert_s - 1, 0, 10))
        limits |= {"reaction_s": round(alert_s, 2), "slowing": round(slowing, 2)}
    return usual.model_copy(update=limits)
