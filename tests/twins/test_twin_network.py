import math

import numpy as np
import pytest

from railsim.driving.drivers import NetworkDriver
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.limits import Limits
from railsim.sim.batch import RunQueue
from railsim.sim.network.wiring import wire_inputs
from railsim.sim.packing import batch_of
from railsim.twins.evolving.cma_es import Strategy
from railsim.twins.evolving.reflexes import RANGES, reflexes
from railsim.twins.evolving.traits import TRAIT_COUNT, traits_at
from railsim.twins.evolving.unlikeness import speeds_kmh
from tests.twins.twin_helpers import own, railway


def test_a_batch_of_kin_passes_its_marks_as_each_saved_brain_does_alone():
    members = np.random.default_rng(0).normal(0, 0.6, (5, TRAIT_COUNT))
    journeys = [make_journey(railway(km), seed) for seed, km in enumerate([1.5, 3.0, 2.0, 2.5])]
    batch = batch_of([journey.scenario for journey in journeys])
    queue = RunQueue(batch, wire_inputs(RANGES), len(members), math.inf, marks=100)
    queue.add(reflexes(traits_at(members), 0.5, 0.0).genes(len(members)))
    queue.drive()
    for member, passings in zip(members, queue.passings, strict=True):
        driver = NetworkDriver(reflexes(traits_at(member), 0.5, 0.0).brain(Limits()))
        for drive, passed in zip(own(*map(driver.drive, journeys)), passings, strict=True):
            ticks = drive.mark_ticks[:100]
            count = len(ticks)
            assert np.array_equal(passed["time_s"][:count], drive.trace["time_s"][ticks])
            assert not passed["time_s"][count:].any()
            expected_kmh = drive.speeds_kmh(drive.trace)[: count - 1]
            assert speeds_kmh(passed[: count - 1]) == pytest.approx(expected_kmh, abs=1.0)


def test_a_twin_is_told_nothing_that_a_person_is_not():
    assert RANGES.keys() - set(railway().network.sensors) == {"next_speed_limit"}


def test_the_strategy_finds_the_foot_of_a_narrow_slanted_valley():
    chance = np.random.default_rng(1)
    slant = np.linalg.qr(chance.normal(size=(8, 8)))[0] * np.geomspace(1, 300, 8)
    strategy = Strategy(np.zeros(8), 0.5, 24, chance)
    for _ in range(200):
        strategy.tell((((strategy.ask() - 2.0) @ slant) ** 2).sum(1))
    assert strategy.mean == pytest.approx(np.full(8, 2.0), abs=1e-3)
