"""The score on whole runs: it has room at the top, and notices small differences."""

import pytest
from railway_kit import BRAKE, REFERENCE, FunctionDriver, card_of, empty_line, line

from benchmarks import scoring
from railsim.driving.run import controls_in
from railsim.driving.score import score
from railsim.scenarios.experiments.courses import CHALLENGE
from railsim.storage.catalogue import open_journey


def test_coasting_beats_hurrying_which_beats_rough_driving_and_speeding():
    _, checks = scoring.measure(routes=8)
    assert [claim for claim, holds in checks.items() if not holds] == []


def test_a_10_kmh_restriction_taken_at_line_speed_is_neither_clean_nor_worth_much():
    bridged, plain = (
        empty_line(line([6000], [(0, 100), (4000, kmh), (4030, 100)])) for kmh in (10, 100)
    )
    as_if_plain = REFERENCE.drive(plain).trace
    ignoring = FunctionDriver(lambda run: controls_in(as_if_plain[run.tick + 1]))
    card = card_of(ignoring.drive(bridged))
    assert card.stops_made == 1 and not (card.signals_passed_at_danger or card.aws_missed)
    assert not card.clean and card.score < 15


@pytest.fixture(scope="module")
def challenge():
    return REFERENCE.drive(open_journey(CHALLENGE.experiment(), CHALLENGE.seed))


def score_of_arrival(run, late_s=0.0, beyond_m=0.0, more_energy=0.0):
    """The run's own score, had it come to a stand on time at the board, but for these."""
    scenario, station = run.journey.scenario, run.journey.stations[-1]
    arrival = run.branch(run.tick - 1)
    state, tick_s = arrival.state, scenario.setup.tick_s
    state.speed_mps, state.position_m = 0.0, station.stop_m + beyond_m
    state.tick = round((station.due_s + late_s) / tick_s)
    state.energy_jpkg *= 1 + more_energy
    arrival.advance(BRAKE)
    assert arrival.is_over
    return score(arrival.state, scenario.setup)


@pytest.mark.parametrize("worse", [{"late_s": 5}, {"beyond_m": 1}, {"more_energy": 0.05}])
def test_on_the_challenge_a_small_difference_changes_the_score(challenge, worse):
    assert score_of_arrival(challenge, **worse) < score_of_arrival(challenge) - 0.5
