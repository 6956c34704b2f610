"""Rule 6 on lines whose stops, limits, gradients, signals and junctions meet or nearly do."""

from random import Random

import pytest
from railway_kit import REFERENCE, bundled, card_of, line

from railsim.scenarios.builder import make_journey
from railsim.scenarios.planning.gradients import ImpossibleLineError
from railsim.scenarios.planning.junctions import SIGNAL_TO_POINTS_M
from railsim.scenarios.planning.signalling import FIRST_SIGNAL_M
from railsim.sim.scenario import RED_STANDOFF_M

NEARLY_M = [0, 0, 0, 1e-9, -1e-9, 0.01, -0.01, 1, -1, 10, -10, 80, -80]
AT_SIGNALS_M = [0, -RED_STANDOFF_M, SIGNAL_TO_POINTS_M]


def crowded_line(random, steepest_permil):
    """Signals stand on a grid of 25 m, so places on that grid meet them."""
    stops_m = [0]
    for _ in range(random.randint(1, 4)):
        stops_m.append(stops_m[-1] + random.choice([125, 400, 1000, 1725, 2458]))
    stops_m[-1] += 600
    places_m = stops_m[1:] + [FIRST_SIGNAL_M + offset_m for offset_m in AT_SIGNALS_M]
    places_m += [25 * random.randrange(stops_m[-1] // 25) for _ in range(4)]

    def steps(values):
        starts_m = {place_m + random.choice(NEARLY_M) for place_m in random.sample(places_m, 5)}
        starts_m = [0, *sorted(start_m for start_m in starts_m if 1 < start_m < stops_m[-1])]
        return [(start_m, random.choice(values)) for start_m in starts_m]

    slopes = [0, 0, 10, -10, steepest_permil / 2, -steepest_permil]
    return line(stops_m[1:], steps([20, 40, 60, 80, 120]), steps(slopes))


def crowded_journeys(experiment, count, steepest_permil):
    for seed in range(count):
        random = Random(seed)
        changes = {
            "line": crowded_line(random, steepest_permil),
            "train": random.choice(["commuter", "commuter", "express", "railcar"]),
            "signalling": {"held_reds_per_50_km": 20, "junctions_per_50_km": 20},
        }
        try:
            yield make_journey(bundled(experiment).varied(**changes), seed)
        except ImpossibleLineError:
            continue


@pytest.mark.parametrize(
    ("experiment", "steepest_permil"), [("railsim", 40), ("night-shift", 56), ("human", 15)]
)
def test_the_reference_driver_is_clean_where_things_coincide(experiment, steepest_permil):
    cards = [
        card_of(REFERENCE.drive(j)) for j in crowded_journeys(experiment, 400, steepest_permil)
    ]
    assert len(cards) > 250
    assert [(card.seed, card.outcome) for card in cards if not card.clean] == []


def test_a_train_a_rounding_error_short_of_a_lower_limit_drives_on():
    experiment = bundled().varied(line=line([1777, 4000], [(0, 90), (1777, 30)]))
    for seed in range(100):
        assert card_of(REFERENCE.drive(make_journey(experiment, seed))).stops_made == 2
