import json
import re

import numpy as np
import pytest

from railsim.files.errors import UserError
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.scenarios.lessons import lesson_railways
from railsim.scenarios.planning.event_check import check_events
from railsim.storage.saved_journey import restore_journey, save_journey
from tests.railway_kit import REFERENCE, bundled, card_of, empty_line, freight_train, line

COW = {"kind": "obstruction", "name": "Cow"}
FOG = {"kind": "fog_bank", "name": "Mist", "visibility_m": 50}


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ([COW | {"at_km": 4100}], "'Cow' does not fit 'test_line': at_km = 4100 .* write 4.1$"),
        ([COW | {"at_km": 10}], "'Cow' .* not before the terminus, at 10 km$"),
        ([COW | {"at_km": 0.05}], "'Cow' .* within 150 m of the origin"),
        ([COW | {"at_s": 900}], "'Cow' .* at_s = 900 is after the train is due, at 410 s"),
        ([COW | {"at_km": -1}], "'Cow': at_km: Input should be greater than or equal to 0"),
        ([COW], "'Cow': give it either at_km or at_s"),
        ([COW | {"at_km": 1, "at_s": 1}], "'Cow': give it either at_km or at_s"),
        ([COW | {"at_km": 1, "limit_kmh": 20}], "'Cow': obstruction has no limit_kmh"),
        ([COW | {"at_m": 1}], "'Cow': unknown key 'at_m'; did you mean 'at_km'"),
        ([COW | {"kind": "cow"}], "'Cow': kind: Input should be 'red', "),
        ([{"kind": "speed_restriction", "at_km": 1}], "speed_restriction needs limit_kmh"),
        ([COW | {"at_km": 1}, COW | {"at_km": 5}], "two events are called 'Cow'"),
        ([COW | {"at_km": 3}, {"kind": "obstruction", "at_km": 3.2}], "'obstruction 2' .* 'Cow'"),
        ([FOG | {"at_km": 1}, FOG | {"at_km": 1.5, "name": "Haze"}], "'Haze' .* overlaps .*'Mist'"),
        ([{"kind": "no_red"}, {"kind": "red", "at_km": 1}], "'no_red 1' .* with 'red 2'"),
        ([{"kind": "red", "at_km": 1}] * 20, r"'red \d+' .* no signal is left for it"),
    ],
)
def test_a_misplaced_event_is_refused_with_its_name(events, message):
    with pytest.raises(UserError, match=message):
        empty_line(events=events)


def test_an_obstruction_on_a_hill_that_the_train_cannot_start_on_is_refused():
    bank = line(limits_kmh=[(0, 80)], gradients_permil=[(0, 0), (5000, 22), (5300, 0)])
    with pytest.raises(UserError, match="'Cow' stops the train on a hill"):
        empty_line(bank, freight_train(), events=[COW | {"at_km": 5.2}])


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"kind": "radio", "every_s": [3, 9]}, "every 3 s would overlap"),
        ({"kind": "radio", "every_s": [19, 9]}, "lower value first"),
        ({"kind": "detection", "own_share": 0.5}, "own_share is for"),
        ({"kind": "sums"}, "task.kind: Input should be 'detection' or 'radio'"),
    ],
)
def test_a_malformed_task_is_refused(task, message):
    with pytest.raises(UserError, match=message):
        bundled().varied(task=task)


def test_another_kind_of_task_takes_its_own_defaults():
    radio = bundled().varied(task={"kind": "radio", "look_away_s": 3})
    assert radio.varied(task={"window_s": 4}).task.look_away_s == 3
    assert radio.varied(task={"kind": "Detection"}).task.every_s == (3, 5)


def test_an_event_placed_by_time_is_where_a_punctual_train_is_then():
    journey = empty_line(line(stops_m=(4000, 10_000)), events=[FOG | {"at_s": 300}])
    trace = REFERENCE.drive(journey).trace
    there = trace[trace["position_m"].searchsorted(journey.events[0].position_m)]
    assert there.time_s - there.lateness_s == pytest.approx(300, abs=1)


def test_events_leave_the_rest_of_a_seeds_journey_as_it_was():
    plain = bundled("night-shift")
    busy = plain.varied(events=[COW | {"at_km": 9}, FOG | {"at_km": 2}], task={"kind": "radio"})
    one, other = make_journey(plain, 3), make_journey(busy, 3)
    for column in ("position_m", "hold_s", "is_dark", "magnet_failed"):
        assert np.array_equal(one.signals[column], other.signals[column])
    assert (one.weather, one.station_names) == (other.weather, other.station_names)


def test_the_check_says_where_events_fall_and_which_are_unsafe_or_idle():
    restriction = {"kind": "speed_restriction", "at_km": 2, "limit_kmh": 120}
    journey = empty_line(events=[COW | {"at_km": 7.5}, FOG | {"at_km": 7}, restriction])
    lines, warnings = check_events(journey)
    assert lines[1:] == [
        "Mist: visibility falls to 50 m from 7.00 km to 8.00 km",
        "Cow: an obstruction at 7.50 km, in sight 50 m before, is cleared 10 s after the "
        "train stands",
    ]
    assert re.search("'speed_restriction 3' has no effect: .* already 108 km/h", warnings[0])
    assert re.search(
        "'Cow' cannot be met safely: it shows 50 m ahead, .* needs 744 m", warnings[-1]
    )
    needed_m = 4.05 * 30 + (30 + 2 / 3.6) ** 2 / 1.5
    for ahead_m, is_safe in ((needed_m + 1, True), (needed_m - 1, False)):
        journey = empty_line(events=[COW | {"at_km": 7.5, "ahead_m": ahead_m}])
        assert (not check_events(journey)[1]) == is_safe


@pytest.mark.parametrize(("visibility_m", "warning"), [(60, "in sight for 2.0 s"), (130, "")])
def test_fog_is_unsafe_if_a_signal_is_only_glimpsed(visibility_m, warning):
    fog = FOG | {"at_km": 3, "length_m": 4000, "visibility_m": visibility_m}
    warnings = check_events(empty_line(events=[fog]))[1]
    assert [warning in text for text in warnings] == [True] * bool(warning)


@pytest.mark.parametrize("at_km", [3.975, 4.025, 4.075])
def test_an_obstruction_beside_a_stop_board_has_a_timetable(at_km):
    journey = empty_line(line(stops_m=(4000, 6000)), events=[COW | {"at_km": at_km}])
    assert card_of(REFERENCE.drive(journey)).clean


def test_an_obstruction_in_fog_is_safe_within_a_slow_restriction():
    slow = {"kind": "speed_restriction", "at_km": 7, "limit_kmh": 15, "length_m": 1000}
    assert not check_events(empty_line(events=[COW | {"at_km": 7.5}, FOG | {"at_km": 7}, slow]))[1]


def test_a_short_lesson_goes_without_the_events_beyond_it_and_says_so(tiny_experiment):
    lesson = {"scenarios": 1, "changes": {"route": {"length_km": 1, "stations": 1}}}
    experiment = tiny_experiment.varied(
        events=[COW | {"at_km": 2}, FOG | {"at_km": 0.5}], evolution={"lessons": [lesson]}
    )
    (railway,), (notice,) = lesson_railways(experiment)
    assert [event.name for event in railway.events] == ["Mist"]
    assert notice.startswith("Lesson 1 goes without an event, because event 'Cow'")


def test_evaluate_gives_each_events_measures(cli, tmp_path):
    (path := tmp_path / "busy.toml").write_text(
        'based_on = "human"\nroute = { length_km = 3, stations = 1 }\ntask.kind = "radio"\n'
        '[[events]]\nkind = "Red"\nat_km = 1.5\n'
    )
    assert load_experiment(path).events[0].kind == "red"
    status, printed, _ = cli("evaluate", "reference", "--experiment", path, "--routes", 1, "--json")
    (run,) = json.loads(printed)["runs"]
    assert (status, run["events"][0]["result"]) == (0, "stopped") and run["task"]["hits"] > 0
    assert "1 stopped" in cli("evaluate", "reference", "--experiment", path, "--routes", 1).out


@pytest.mark.parametrize(
    ("event", "trains"), [(COW | {"at_km": 2}, 0), ({"kind": "no_red"}, 0), (FOG | {"at_km": 2}, 1)]
)
def test_the_timetabled_train_stays_unless_it_would_spoil_the_event(
    short_experiment, event, trains
):
    assert len(make_journey(short_experiment.varied(events=[event]), 0).rears_ahead_m(0)) == trains


def test_a_training_route_goes_without_an_event_that_does_not_fit(short_experiment):
    experiment = short_experiment.varied(events=[COW | {"at_s": 5000}, FOG | {"at_km": 2}])
    assert [event.name for event in make_journey(experiment, 0, "training").events] == ["Mist"]


@pytest.mark.parametrize(
    ("table", "column"), [("calls", "time_s"), ("obstructions", "seen_from_m")]
)
def test_a_saved_journey_without_its_end_marker_is_refused(table, column):
    saved = save_journey(empty_line(events=[COW | {"at_km": 2}], task={"kind": "radio"}))
    getattr(saved, table)[column][-1] = 5.0
    with pytest.raises(ValueError, match="incomplete"):
        restore_journey(saved)
