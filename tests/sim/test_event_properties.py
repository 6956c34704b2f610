"""What holds for any events on any route."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from railsim.driving.run import Run
from railsim.scenarios.builder import make_journey
from railsim.scenarios.planning.event_check import why_unsafe
from railsim.scenarios.planning.events import MisplacedEventError
from railsim.sim.batch import final_states
from railsim.sim.network.evaluator import new_values
from railsim.sim.packing import batch_of
from railsim.storage.catalogue import open_driver
from railsim.storage.recording import load_recording, recording_of
from tests.railway_kit import REFERENCE, bundled, card_of

places = st.one_of(
    st.fixed_dictionaries({"at_km": st.floats(0.15, 7.99)}),
    st.fixed_dictionaries({"at_s": st.floats(30, 300)}),
)
ahead_m, hold_s, length_m = st.floats(10, 1500), st.floats(1, 60), st.floats(10, 3000)


def kind(name, required=None, **optional):
    details = st.fixed_dictionaries({"kind": st.just(name), **(required or {})}, optional=optional)
    return st.builds(dict.__or__, places, details)


events = st.lists(
    st.one_of(
        kind("red", hold_s=hold_s),
        kind("back_to_red", ahead_m=ahead_m, hold_s=hold_s),
        kind("obstruction", ahead_m=ahead_m, hold_s=hold_s),
        kind(
            "speed_restriction",
            {"limit_kmh": st.floats(10, 90)},
            length_m=length_m,
            ahead_m=ahead_m,
        ),
        kind("fog_bank", {"visibility_m": st.floats(30, 800)}, length_m=length_m),
    ),
    min_size=1,
    max_size=4,
)
tasks = st.sampled_from([None, {"kind": "detection"}, {"kind": "radio"}])
bases = st.sampled_from(["railsim", "human"])
seeds = st.integers(0, 10_000)


def journey_with(base, seed, events, task=None):
    route = {"length_km": 8, "stations": 2, "zone_km": [1, 3]}
    experiment = bundled(base).varied(route=route, events=events, task=task)
    try:
        return make_journey(experiment, seed), experiment
    except MisplacedEventError:
        assume(False)


@pytest.fixture(scope="module")
def network(fixtures_dir):
    return open_driver(str(fixtures_dir / "champion-v1.json")).driver.network


@given(bases, seeds, events, tasks)
def test_a_batch_and_a_single_run_end_alike(network, base, seed, events, task):
    journeys = [journey_with(base, seed + n, events * (n < 2), task)[0] for n in range(3)]
    finals = final_states(batch_of([journey.scenario for journey in journeys]), [network])[0]
    for journey, final in zip(journeys, finals, strict=True):
        run = Run(journey)
        run.finish_compiled(network, new_values(network), journey.scenario)
        assert run.state.item() == final.item()


@given(bases, seeds, events)
def test_the_reference_driver_meets_every_event_that_can_be_met(base, seed, events):
    journey, _ = journey_with(base, seed, events)
    assume(not any(why_unsafe(journey, event) for event in journey.events))
    card = card_of(REFERENCE.drive(journey))
    assert card.finished and not card.signals_passed_at_danger
    for response in card.events:
        # On equal terms it misjudges distance, and so can reach any lower limit a little fast.
        is_slight = base == "human" and response.result == "exceeded" and response.excess_kmh < 10
        assert response.result in ("stopped", "kept", "crossed") or is_slight, response


@given(bases, seeds, events, tasks)
def test_a_recording_keeps_its_events_and_drives_on_alike(
    tmp_path_factory, base, seed, events, task
):
    journey, experiment = journey_with(base, seed, events, task)
    run, path = REFERENCE.drive(journey), tmp_path_factory.mktemp("drives") / "a.drive"
    recording_of(run, experiment, "Events", "reference").save(path)
    recording = load_recording(path)
    assert (recording.journey.events, recording.header.experiment) == (journey.events, experiment)
    assert recording.scorecard() == card_of(run)
    again = recording.run().branch(run.tick // 3)
    REFERENCE.finish(again)
    assert np.array_equal(again.trace, run.trace)
