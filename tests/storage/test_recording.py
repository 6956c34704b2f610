import gzip
import json
import tracemalloc

import numpy as np
import pytest

from railsim.driving.drivers import ReferenceDriver
from railsim.driving.run import controls_in
from railsim.driving.scorecard import scorecard_of
from railsim.files.errors import UserError
from railsim.storage.catalogue import open_journey
from railsim.storage.recording import (
    Recorder,
    load_recording,
    load_recording_header,
    new_recording_path,
    recording_of,
)


@pytest.fixture
def saved(tmp_path, short_run, short_experiment):
    path = tmp_path / "Zoë's drive.drive"
    recording_of(short_run, short_experiment, "Zoë", "reference").save(path)
    return path


def unpacked(path):
    line, _, rows = gzip.decompress(path.read_bytes()).partition(b"\n")
    header = json.loads(line)
    return header, np.frombuffer(rows, list(header["columns"].items())).copy()


def repack(path, header, rows):
    header["columns"] = {name: rows.dtype[name].str for name in rows.dtype.names}
    path.write_bytes(gzip.compress(json.dumps(header).encode() + b"\n" + rows.tobytes(), 1))


def test_a_recording_gives_back_its_trace_journey_and_scorecard(saved, short_run):
    recording = load_recording(saved)
    assert np.array_equal(recording.trace, short_run.trace)
    assert recording.scorecard() == scorecard_of(short_run.journey, short_run.trace)
    assert load_recording_header(saved) == recording.header
    assert recording.header.name == "Zoë" and not recording.was_interrupted
    assert np.array_equal(ReferenceDriver().drive(recording.journey).trace, short_run.trace)


def test_junctions_faults_and_trains_ahead_are_kept(tmp_path, short_experiment):
    busy = short_experiment.varied(
        route={"length_km": 14},
        signalling={"junctions_per_50_km": 10, "trains_ahead": ["reference"] * 2, "tpws": True},
        faults={"dark_signal_chance": 0.3, "failed_magnet_chance": 0.3},
    )
    run = ReferenceDriver().drive(open_journey(busy, 1))
    recording_of(run, busy, "busy", "reference").save(tmp_path / "busy.drive")
    journey = load_recording(tmp_path / "busy.drive").journey
    assert journey.junctions == run.journey.junctions != ()
    assert journey.rears_ahead_m(0) == run.journey.rears_ahead_m(0) != []
    assert np.array_equal(ReferenceDriver().drive(journey).trace, run.trace)


def test_every_tick_is_on_disk_as_soon_as_it_is_driven(short_run, short_experiment):
    run = short_run.branch(0)
    recorder = Recorder(new_recording_path("a/b"), run, short_experiment, "Mine", "person")
    for state in short_run.trace[1:6]:
        run.advance(controls_in(state))
        recorder.keep_up()
        so_far = load_recording(recorder.path)
        assert so_far.was_interrupted and np.array_equal(so_far.trace, run.trace)
    assert so_far.scorecard().outcome == "running"
    assert not recorder.finish().was_interrupted


def test_an_unfinished_file_cut_anywhere_plays_up_to_the_cut(tmp_path, short_run, short_experiment):
    path, run = tmp_path / "cut.drive", short_run.branch(0)
    recorder = Recorder(path, run, short_experiment, "Mine", "person")
    start = path.stat().st_size
    ReferenceDriver().finish(run)
    recorder.keep_up()
    content, lengths = path.read_bytes(), []
    for size in np.linspace(start, len(content), 9, dtype=int):
        path.write_bytes(content[:size])
        trace = load_recording(path).trace
        assert np.array_equal(trace, run.trace[: len(trace)])
        lengths.append(len(trace))
    assert lengths == sorted(set(lengths)) and lengths[-1] == len(run.trace)


def test_a_finished_file_that_is_cut_or_garbled_is_refused(saved):
    content = saved.read_bytes()
    for size in (5, 200, len(content) // 2, len(content) - 1):
        saved.write_bytes(content[:size])
        with pytest.raises(UserError, match="cut short"):
            load_recording(saved)
    saved.write_bytes(content[:-500] + bytes([content[-500] ^ 1]) + content[-499:])
    with pytest.raises(UserError, match="damaged"):
        load_recording(saved)


def test_it_plays_as_recorded_after_the_physics_and_the_state_change(saved, short_run):
    header, rows = unpacked(saved)
    kept = [name for name in reversed(rows.dtype.names) if name != "fatigue"]
    older = np.zeros(len(rows), [("retired", "<f8"), *((name, rows.dtype[name]) for name in kept)])
    older[kept] = rows[kept]
    header["physics_version"] -= 1
    header["journey"]["setup"] |= {"service_brake_mps2": 0.1, "retired": 1.0}
    del header["journey"]["signals"]["diverges"]
    repack(saved, header, older)
    recording = load_recording(saved)
    assert np.array_equal(recording.trace[kept], short_run.trace[kept])
    assert short_run.trace["fatigue"].any() and not recording.trace["fatigue"].any()
    assert recording.scorecard() == scorecard_of(short_run.journey, short_run.trace)


@pytest.mark.parametrize(
    ("column", "value"), [("signal_index", 999), ("outcome", 77), ("fatigue", np.nan), ("tick", 0)]
)
def test_a_trace_that_cannot_be_drawn_is_refused(saved, column, value):
    header, rows = unpacked(saved)
    rows[column][9] = value
    repack(saved, header, rows)
    with pytest.raises(UserError, match=f"damaged: .*{column}"):
        load_recording(saved)


@pytest.mark.parametrize("has_header", [False, True])
def test_a_file_that_unpacks_to_a_gigabyte_is_refused_in_little_memory(saved, has_header):
    start = saved.read_bytes() if has_header else b""
    saved.write_bytes(start + gzip.compress(bytes(2**22), 1) * 256)
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=r"damaged|limit"):
            load_recording(saved)
        assert tracemalloc.get_traced_memory()[1] < 80 * 2**20
    finally:
        tracemalloc.stop()


def test_drives_started_in_the_same_second_get_their_own_files(saves):
    paths = {new_recording_path("../CON: é?") for _ in range(3)}
    assert len(paths) == 3 and {path.parent for path in paths} == {saves / "recordings"}
