import numpy as np
import pytest

from railsim.driving.drivers import ReferenceDriver
from railsim.driving.incidents import ticks_where_it_rises
from railsim.sim.scenario import MAGNET_DISTANCE_M
from railsim.sim.state import Controls
from railsim.trials.journal import Entry
from railsim.trials.measures.events import events_of
from railsim.trials.running.stopwatch import Stopwatch
from tests.railway_kit import FunctionDriver


def _events(run, name, entries=None):
    return [event for event in events_of(run.journey, run.trace, entries) if event.event == name]


def _answering(short_run, after_ticks):
    """The reference driver's run up to its first horn, which is then answered late."""
    run = short_run.branch(ticks_where_it_rises(short_run.trace["horns"])[0])
    for tick in range(8):
        run.advance(Controls(acknowledge=tick == after_ticks))
    return run


@pytest.mark.parametrize(("ticks", "time_s"), [(0, 0.0), (3, 1.5), (5, 2.5), (6, None)])
def test_a_programs_reaction_is_in_whole_ticks(short_run, ticks, time_s):
    run = _answering(short_run, ticks)
    [horn] = _events(run, "aws_horn")
    assert (horn.reaction_time_s, horn.reaction_precision) == (time_s, "tick")
    assert (horn.result == "missed") == (time_s is None) == bool(_events(run, "false_press"))


@pytest.mark.parametrize(
    ("ticks", "press_s", "pause", "expected"),
    [
        (2, 0.625, False, ("answered", 0.625)),
        (0, -0.25, False, ("anticipated", None)),
        (2, 0.625, True, ("paused", None)),
    ],
)
def test_a_persons_reaction_is_in_real_time(short_run, ticks, press_s, pause, expected):
    run = _answering(short_run, ticks)
    tick, horn_s = int(run.state.horn_tick), run.state.horn_tick * 0.5
    entries = [
        Entry(kind="horn", time_s=horn_s, clock_s=100.0, tick=tick),
        Entry(kind="press", time_s=horn_s + press_s, clock_s=100.0 + press_s),
        *[Entry(kind="pause", time_s=horn_s, clock_s=100.25, duration_s=0.25)] * pause,
    ]
    [horn] = _events(run, "aws_horn", sorted(entries, key=lambda entry: entry.clock_s))
    assert (horn.result, horn.reaction_time_s, horn.reaction_precision) == (*expected, "frame")


def test_stations_and_reds_agree_with_the_run(short_run):
    stations, trace = _events(short_run, "station"), short_run.trace
    assert [event.target for event in stations] == list(short_run.journey.station_names)
    for event, station in zip(stations, short_run.journey.stations, strict=True):
        assert event.stop_error_m == pytest.approx(event.position_m - station.stop_m)
        assert event.lateness_s == pytest.approx(event.time_s - station.due_s)
        assert event.result == "made" and event.braking_onset_s < event.time_s
    red = next(event for event in _events(short_run, "red_signal") if event.result == "stopped")
    signal_m = short_run.journey.signals[int(red.target) - 1].position_m
    assert red.position_m == signal_m - MAGNET_DISTANCE_M
    speed_mps = np.interp(red.position_m, trace["position_m"], trace["speed_mps"])
    assert red.speed_kmh == pytest.approx(3.6 * speed_mps, abs=0.1)


def test_braking_onset_skips_an_early_dab_and_the_creep_to_the_board(short_run):
    stop_m = short_run.journey.stations[-1].stop_m
    last_stand = np.flatnonzero(short_run.trace["speed_mps"][:-1] == 0)[-1]
    run = short_run.branch(int(last_stand))

    def drive(until, **controls):
        while not until():
            assert not run.is_over
            run.advance(Controls(acknowledge=run.state.horn, **controls))

    drive(lambda: run.state.speed_mps > 8, throttle=1.0)
    drive(lambda: run.state.speed_mps < 7, brake=0.5)
    while stop_m - run.state.position_m > 150:
        run.advance(Controls(float(run.state.speed_mps < 10), acknowledge=run.state.horn))
    onset = run.state.copy()
    drive(lambda: run.state.speed_mps == 0, brake=1.0)
    drive(lambda: run.state.speed_mps > 2, throttle=0.5)
    ReferenceDriver().finish(run)
    station = _events(run, "station")[-1]
    assert station.braking_onset_s == onset.time_s
    assert station.braking_onset_m == pytest.approx(stop_m - onset.position_m)


def test_running_flat_out_passes_the_red_and_the_terminus_without_braking(short_run):
    flat_out = FunctionDriver(lambda run: Controls(1.0, acknowledge=run.state.horn))
    run = flat_out.drive(short_run.journey)
    passed = [event for event in _events(run, "red_signal") if event.result == "passed"]
    assert len(passed) == len(_events(run, "red_passed")) > 0
    assert passed[0].braking_onset_m is None
    run = short_run.branch(int(np.flatnonzero(short_run.trace["speed_mps"][:-1] == 0)[-1]))
    flat_out.finish(run)
    station = _events(run, "station")[-1]
    assert (station.result, station.stop_error_m) == ("missed", None) and _events(run, "crash")


def test_the_stopwatch_notes_stalls_pauses_and_changes_of_sound(short_run):
    entries, clock = [], iter([10.0, 10.02, 10.32, 10.34, 13.34, 13.36])
    stopwatch = Stopwatch(entries.append, lambda: next(clock))
    for audio, is_paused in zip(["on"] * 5 + ["muted"], [0, 0, 0, 1, 0, 0], strict=True):
        stopwatch.frame(0.0, short_run.trace[0], audio, is_paused=bool(is_paused))
    stopwatch.stop()
    assert [(e.kind, e.audio or round(e.duration_s, 2)) for e in entries if e.kind != "cue"] == [
        ("audio", "on"),
        ("stall", 0.3),
        ("pause", 3.0),
        ("audio", "muted"),
        ("frames", 0.36),
    ]
