"""Each kind of event as a short story, on a level line at 30 m/s with a plain train."""

import numpy as np
import pytest

from railsim.driving.run import Run
from railsim.driving.sensing import SensedRun
from railsim.sim.driver.sensors import SENSOR_RANGES
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls, Outcome
from tests.railway_kit import (
    BRAKE,
    COAST,
    REFERENCE,
    FunctionDriver,
    card_of,
    empty_line,
    hold,
    hold_until,
    reference_until,
    rolling,
)

LIMITED = {"limits": {}}


def placed(*events, **changes):
    return empty_line(events=events, **changes)


def test_a_red_is_held_for_its_time_at_the_nearest_signal_and_is_the_only_one():
    journey = placed({"kind": "red", "at_km": 5, "hold_s": 150}, held_reds=20)
    signals = journey.signals
    (index,) = np.flatnonzero(signals["hold_s"])
    assert index == np.abs(signals["position_m"] - 5000).argmin()
    run = REFERENCE.drive(journey)
    at_red = run.trace[(run.trace["aspect"] == Aspect.RED) & (run.trace["speed_mps"] == 0)]
    assert len(at_red) * 0.5 == 150
    (response,) = card_of(run).events
    assert (response.result, response.margin_m) == ("stopped", pytest.approx(25, abs=1))
    assert response.restart_s == 1.5  # it waits until 2 s after it last saw red
    assert card_of(run).clean and abs(run.state.lateness_s) < 30


def test_no_red_leaves_every_signal_green():
    journey = placed({"kind": "no_red"}, held_reds=20, faults={"dark_signal_chance": 0.5})
    run = REFERENCE.drive(journey)
    assert set(run.trace["aspect"]) == {Aspect.GREEN}
    assert card_of(run).events[0].result == "ran_through"
    wary = run.branch(200)
    hold(wary, BRAKE, 60)
    assert card_of(wary).events[0].result == "stopped_needlessly"


def test_a_signal_is_green_until_the_train_is_that_near():
    journey = placed({"kind": "back_to_red", "at_km": 5, "ahead_m": 700})
    (event,), run = journey.events, rolling(journey, 30.0)
    hold_until(run, COAST, lambda state: state.aspect != Aspect.GREEN)
    assert (run.state.aspect, run.state.horns) == (Aspect.RED, 0)
    assert 700 - 15 < event.position_m - run.state.position_m <= 700
    late = run.branch(run.tick)
    for driven, wait_s in ((run, 1.5), (late, 5)):
        hold(driven, COAST, wait_s)
        hold_until(driven, BRAKE, lambda state: state.speed_mps == 0)
    (prompt,), (slow,) = card_of(run).events, card_of(late).events
    room_m = event.position_m - run.trace[prompt.cue_tick].position_m
    assert (prompt.result, prompt.brake_reaction_s, prompt.cue_speed_kmh) == ("stopped", 1.5, 108)
    assert prompt.margin_m == pytest.approx(room_m - 1.5 * 30 - 30**2 / 1.5)
    assert (slow.result, slow.brake_reaction_s) == ("passed", 5) and slow.margin_m < 0
    left_m = room_m - 5 * 30
    assert slow.arrival_speed_kmh == pytest.approx(3.6 * (30**2 - 1.5 * left_m) ** 0.5, abs=0.5)


def test_a_signal_turns_red_only_after_the_one_before_it_is_passed():
    trace = REFERENCE.drive(placed({"kind": "back_to_red", "at_km": 5, "ahead_m": 4000})).trace
    assert set(trace["aspect"]) == {Aspect.GREEN, Aspect.RED}


def test_the_brake_that_a_missed_horn_puts_on_is_no_reaction():
    run = rolling(placed({"kind": "back_to_red", "at_km": 5, "ahead_m": 400}), 30.0)
    while run.state.speed_mps:
        run.advance(Controls(by_person=True))
    assert run.state.brake == 1 and card_of(run).events[0].brake_reaction_s is None


RESTRICTION = {"kind": "speed_restriction", "at_km": 5, "limit_kmh": 36, "length_m": 300}


def test_a_restriction_holds_until_the_rear_has_left_it():
    run = REFERENCE.drive(placed(RESTRICTION))
    slow_m = run.trace["position_m"][run.trace["limit_mps"] == 10]
    assert (slow_m[0], slow_m[-1]) == pytest.approx((5000, 5400), abs=5)
    assert run.journey.events[0].warning_m - run.journey.events[0].cue_m == 200
    (response,) = card_of(run).events
    assert (response.result, response.mean_speed_kmh) == ("kept", pytest.approx(35, abs=1))
    heedless = rolling(run.journey, 30.0)
    hold_until(heedless, COAST, lambda state: state.position_m > 6000)
    (response,) = card_of(heedless).events
    assert (response.result, response.excess_kmh, response.brake_reaction_s) == (
        "exceeded",
        72,
        None,
    )


OBSTRUCTION = {"kind": "obstruction", "at_km": 5, "hold_s": 200}


def test_an_obstruction_is_cleared_after_a_stand_and_is_fatal_otherwise():
    run = REFERENCE.drive(placed(OBSTRUCTION))
    waiting = run.trace[run.trace["obstruction_clears_s"] > 0]
    assert len(waiting) * 0.5 == 200 and run.journey.obstruction_m(waiting[0]) == 5000
    assert run.journey.obstruction_m(run.trace[0]) is run.journey.obstruction_m(run.state) is None
    (response,) = card_of(run).events
    assert (response.result, response.margin_m) == ("stopped", pytest.approx(25, abs=1))
    assert card_of(run).clean and abs(run.state.lateness_s) < 30

    heedless = rolling(run.journey, 30.0)
    hold_until(heedless, COAST, lambda state: state.outcome)
    assert (heedless.state.outcome, heedless.state.position_m) == (Outcome.CRASHED, 5000)
    (response,) = card_of(heedless).events
    assert (response.result, response.arrival_speed_kmh) == ("hit", 108)


def test_a_stand_far_from_an_obstruction_does_not_clear_it():
    run = reference_until(placed(OBSTRUCTION), lambda trace: trace["position_m"] > 3500)
    hold_until(run, BRAKE, lambda state: state.outcome)
    assert run.state.outcome == Outcome.STALLED and not run.state.obstruction_index


def test_a_fog_bank_hides_what_is_in_it_from_inside_and_out():
    journey = placed({"kind": "fog_bank", "at_km": 3, "length_m": 3000, "visibility_m": 60})
    places_m = (0, 2500, 3000, 5999, 6000)
    assert [journey.sighting_m(place_m) for place_m in places_m] == [800, 560, 60, 60, 800]
    trace = REFERENCE.drive(journey).trace
    to_signal_m = (
        journey.scenario.signals["position_m"][trace["signal_index"]] - trace["position_m"]
    )
    reach_m = np.array([journey.sighting_m(place_m) for place_m in trace["position_m"]])
    assert np.array_equal(trace["signal_in_sight"], to_signal_m <= reach_m)
    assert (trace["signal_in_sight"] & (reach_m == 60)).any()


def readings_until(journey, until_m):
    """Every reading, on a run that keeps half throttle up to 25 m/s."""
    sensed, seen = SensedRun(Run(journey), SENSOR_RANGES), []
    while (state := sensed.run.state).position_m < until_m:
        seen.append(dict(zip(SENSOR_RANGES, sensed.readings(), strict=True)))
        sensed.advance(Controls(throttle=0.5 * (state.speed_mps < 25), acknowledge=state.horn))
    return seen


def test_the_visibility_reading_falls_within_a_fog_bank():
    journey = placed({"kind": "fog_bank", "at_km": 0.5, "length_m": 200, "visibility_m": 100})
    seen = [readings_until(journey, until_m)[-1]["visibility"] for until_m in (490, 600, 800)]
    assert seen == [1, 100 / 800, 1]


@pytest.mark.parametrize(
    "event",
    [RESTRICTION, OBSTRUCTION, OBSTRUCTION | {"ahead_m": 300}, {"kind": "back_to_red", "at_km": 5}],
)
@pytest.mark.parametrize("weather", ["clear", "fog"])
def test_no_reading_tells_of_an_event_before_it_can_be_seen(event, weather):
    """The timetable allows for the event, so lateness and its stress are left out."""
    journey = placed(event, weather=weather, driver={"limits": {"stress_effect": 0}})
    without = placed({"kind": "no_red"}, weather=weather, driver={"limits": {"stress_effect": 0}})
    cue_m = journey.events[0].cue_m - 3  # in fog, a signal's horn comes that much sooner

    def differences(until_m):
        pairs = zip(
            readings_until(journey, until_m), readings_until(without, until_m), strict=False
        )
        return {
            name for one, other in pairs for name in one if abs(one[name] - other[name]) > 1e-4
        } - {"schedule_pressure", "stress"}

    assert not differences(cue_m)
    assert differences(cue_m + 150)


DETECTION = {"kind": "detection", "every_s": (4, 4)}
RADIO = {"kind": "radio", "every_s": (8, 8)}
BY_HAND = Controls(brake=1.0, by_person=True)


@pytest.mark.parametrize(("ticks", "hits"), [(0, 0), (1, 1), (5, 1), (6, 0)])
def test_a_person_answers_a_call_within_its_window(ticks, hits):
    run = Run(empty_line(task=DETECTION))
    hold_until(run, BY_HAND, lambda state: state.call_is_open)
    assert run.state.time_s == 4
    for tick in range(7):
        run.advance(BY_HAND, answers=tick == ticks)
    task = card_of(run).task
    assert (task.calls, task.hits, task.misses, task.false_answers) == (1, hits, 1 - hits, 1 - hits)
    assert task.mean_reaction_s == (ticks * 0.5 if hits else None)


def test_answering_another_trains_call_is_false_and_ignoring_it_is_no_miss():
    journey = empty_line(task=RADIO)
    own = np.count_nonzero(journey.scenario.calls["number"][:12] == 247)
    assert 0 < own < 12
    for presses, expected in ((True, (own, 0, 12 - own)), (False, (0, own, 0))):
        run = Run(journey)
        while run.state.time_s < 103:
            run.advance(BY_HAND, answers=presses and run.state.call_is_open and run.tick % 2)
        task = card_of(run).task
        assert (task.hits, task.misses, task.false_answers) == expected


def test_a_call_takes_looks_from_a_driver_on_equal_terms_until_the_horn():
    busy = REFERENCE.drive(
        empty_line(task=RADIO | {"look_away_s": 4}, driver=LIMITED, held_reds=20)
    )
    free = REFERENCE.drive(empty_line(driver=LIMITED, held_reds=20))
    trace = busy.trace
    is_away = trace["time_s"] < trace["looking_away_until_s"]
    assert is_away.mean() == pytest.approx(0.5, abs=0.06) and not (is_away & trace["horn"]).any()
    assert not (np.diff(trace["looks"]) & is_away[1:]).any()
    assert busy.state.looks < 0.8 * free.state.looks
    task = card_of(busy).task
    assert task.hits > 10 and not task.false_answers and 4.3 < task.mean_reaction_s <= 5


def test_a_driver_that_is_looking_away_sees_an_obstruction_late():
    task = {"kind": "radio", "every_s": (30, 30), "window_s": 30, "look_away_s": 29}
    run = rolling(placed(OBSTRUCTION, task=task, driver=LIMITED), 30.0)
    hold_until(run, COAST, lambda state: state.obstruction_seen)
    assert run.state.time_s == 149  # it came into sight at 140 s


def test_a_driver_without_limits_answers_at_once_and_drives_as_before():
    busy, free = (REFERENCE.drive(empty_line(task=task)) for task in (DETECTION, None))
    assert np.array_equal(busy.trace["position_m"], free.trace["position_m"])
    assert (card_of(busy).task.misses, card_of(busy).task.mean_reaction_s) == (0, 0)
    assert "task" not in card_of(free).model_dump()


def test_a_press_is_not_repeated_for_a_program_that_takes_over():
    run = Run(empty_line(task=DETECTION))
    run.advance(BY_HAND, answers=True)
    REFERENCE.finish(run)
    assert run.state.false_answers == 1


def test_a_scripted_driver_meets_the_same_calls():
    journey = empty_line(task={"kind": "radio"})
    runs = REFERENCE.drive(journey), FunctionDriver(lambda _: BRAKE).drive(journey)
    assert np.array_equal(runs[0].trace["calls"][:200], runs[1].trace["calls"][:200])
