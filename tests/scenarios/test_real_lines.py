"""Lines and trains quite unlike the generated ones."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from railway_kit import REFERENCE, bundled, card_of, freight_train, line, plain_train

from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.families import generated_families
from railsim.scenarios.planning.gradients import ImpossibleLineError
from railsim.scenarios.train import load_train


def journey_on(route, train="commuter", seed=0):
    return make_journey(bundled().varied(line=route, train=train), seed)


def assert_driven_cleanly(route, train="commuter", seeds=range(6)):
    for seed in seeds:
        card = card_of(REFERENCE.drive(journey_on(route, train, seed)))
        assert card.clean
        assert card.reds_approached >= 1
        assert card.emergency_brakes == 0
        assert card.overspeed_s <= 1


def test_metro_stops_a_kilometre_apart():
    assert_driven_cleanly(line(range(1000, 15_001, 1000), [(0, 80)], [(0, 24), (7000, -24)]))


def test_two_hundred_kilometres_at_200_kmh():
    assert_driven_cleanly(line((200_000,), [(0, 200), (90_000, 60), (90_004, 200)]), "express")


def test_four_per_cent_up_and_down_with_a_stop_on_each():
    hills = line((2000, 6000, 8000), [(0, 120)], [(0, 40), (4000, -40)])
    assert_driven_cleanly(hills)
    assert_driven_cleanly(hills, "express")


def test_an_hour_of_yellows_does_not_wear_the_reference_driver_out():
    assert_driven_cleanly(line((45_000,), [(0, 50)]), seeds=range(20))


def test_signals_are_spaced_for_the_line_speed_and_the_train():
    def spacing_m(limit_kmh, train):
        signals = journey_on(line((50_000,), [(0, limit_kmh)]), train).signals
        return np.diff(signals["position_m"]).min()

    assert 600 <= spacing_m(60, "commuter") < spacing_m(160, "commuter") < spacing_m(160, "express")
    assert spacing_m(200, "express") > (200 / 3.6) ** 2 / (2 * 0.45)


def test_a_heavy_train_rushes_a_bank_and_is_never_stopped_on_it():
    bank = line((12_000,), [(0, 80)], [(0, 0), (5000, 25), (5600, 0)])
    assert_driven_cleanly(bank, freight_train(), range(10))
    for seed in range(10):
        signals_m = journey_on(bank, freight_train(), seed).signals["position_m"]
        assert not ((signals_m > 5000) & (signals_m < 5600)).any()


@pytest.mark.parametrize(
    ("stops_m", "gradients_permil", "reason"),
    [
        (
            (12_000,),
            [(0, 0), (5000, 25), (11_000, 0)],
            r"climb the gradient of \+25.0 permil at 5.00 km",
        ),
        ((5100, 12_000), [(0, 0), (5000, 25), (5600, 0)], r"climb the gradient of \+25.0"),
        ((12_000,), [(0, 25), (100, 0)], r"climb the gradient of \+25.0 permil at 0.00 km"),
        ((12_000,), [(0, 0), (3000, -25)], r"stop on the gradient of -25.0 permil at 3.00 km"),
    ],
)
def test_a_train_that_cannot_climb_or_stop_is_refused_with_the_reason(
    stops_m, gradients_permil, reason
):
    with pytest.raises(ImpossibleLineError, match=f"'Freight' cannot {reason}.*m/s²"):
        journey_on(line(stops_m, [(0, 80)], gradients_permil), freight_train())


def test_a_train_with_no_power_is_refused():
    with pytest.raises(ImpossibleLineError, match="cannot climb"):
        journey_on(line(), plain_train(tractive_effort_kmh_kn=[(0, 0)]))


def test_gradients_beyond_the_terminus_do_not_matter():
    assert_driven_cleanly(line((3000,), gradients_permil=[(0, 0), (3100, -140)]), seeds=[0])


def test_the_reference_driver_is_clean_on_every_family():
    for family in generated_families(bundled()).values():
        assert all(card_of(REFERENCE.drive(make_journey(family, seed))).clean for seed in range(8))


def steps(values):
    """Rows of position and value, in pieces from a few metres to a few kilometres long."""
    pieces = st.lists(
        st.tuples(st.integers(2, 20) | st.integers(20, 4000), values), min_size=1, max_size=25
    )
    return pieces.map(
        lambda rows: [
            (sum(length_m for length_m, _ in rows[:index]), value)
            for index, (_, value) in enumerate(rows)
        ]
    )


@settings(max_examples=3 * settings().max_examples)
@given(
    legs_m=st.lists(st.integers(600, 12_000), min_size=1, max_size=4),
    limits_kmh=steps(st.integers(20, 200)),
    gradients_permil=steps(st.integers(-40, 40)),
    train=st.sampled_from([*map(load_train, ["commuter", "express", "railcar"]), freight_train()]),
    seed=st.integers(0, 999),
)
def test_any_line_is_either_refused_or_driven_cleanly(
    legs_m, limits_kmh, gradients_permil, train, seed
):
    try:
        journey = journey_on(
            line(np.cumsum(legs_m).tolist(), limits_kmh, gradients_permil), train, seed
        )
    except ImpossibleLineError:
        assert train.name == "Freight"
        assume(False)
    run = REFERENCE.drive(journey)
    assert card_of(run).clean
    assert (np.diff(run.trace["position_m"]) >= 0).all()
    assert run.state.emergency_brakes == 0
