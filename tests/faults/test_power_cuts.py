"""A power cut keeps only what was flushed, and may leave zeros where the rest should be."""

import errno
import os
import queue
import threading

import numpy as np
import pytest

from railsim.driving.run import controls_in
from railsim.files import writing
from railsim.files.errors import UserError
from railsim.files.writing import Appender
from railsim.storage.recording import Recorder, load_recording
from railsim.trials.journal import Entry, JournalHeader, JournalWriter, read_journal

PATIENCE_S = 20


@pytest.fixture
def flushes(monkeypatch):
    """What each flush off this thread found in its file: the inode and the size."""
    seen, own = queue.Queue(), threading.current_thread()

    def fsync(descriptor):
        if threading.current_thread() is not own:
            seen.put(((found := os.fstat(descriptor)).st_ino, found.st_size))

    monkeypatch.setattr(writing, "FLUSH_EVERY_S", 0.02)
    monkeypatch.setattr(os, "fsync", fsync)
    return seen


def wait_until_flushed(flushes, path):
    while flushes.get(timeout=PATIENCE_S) != (path.stat().st_ino, path.stat().st_size):
        pass


def test_a_drive_and_its_journal_reach_the_disk_off_the_frames_thread(
    tmp_path, flushes, short_run, short_experiment
):
    run = short_run.branch(0)
    recorder = Recorder(tmp_path / "a.drive", run, short_experiment, "Mine", "script")
    journal = JournalWriter(tmp_path / "a.log", JournalHeader(course=0))
    for state in short_run.trace[1:4]:
        run.advance(controls_in(state))
        recorder.keep_up()
        wait_until_flushed(flushes, tmp_path / "a.drive")
        journal.add(Entry(kind="press", time_s=state.time_s))
        wait_until_flushed(flushes, tmp_path / "a.log")


def test_many_appends_share_one_flush(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "FLUSH_EVERY_S", 3600)
    before, file = set(threading.enumerate()), Appender(tmp_path / "file", b"")
    for _ in range(50):
        file.append(b"more")
    assert len(set(threading.enumerate()) - before) == 1


def test_a_flush_that_fails_is_reported_by_the_next_append(tmp_path, monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.EIO, "Input/output error")

    before, file = set(threading.enumerate()), Appender(tmp_path / "file", b"a")
    monkeypatch.setattr(writing, "FLUSH_EVERY_S", 0.02)
    monkeypatch.setattr(os, "fsync", fsync)
    file.append(b"b")
    for flusher in set(threading.enumerate()) - before:
        flusher.join(PATIENCE_S)
    with pytest.raises(UserError, match=r"cannot write .*Input/output error"):
        file.append(b"c")
    assert (tmp_path / "file").read_bytes() == b"abc"


@pytest.mark.parametrize("zeros", [30, 700, 100_000])
def test_a_drive_that_ends_in_zeros_plays_up_to_them(tmp_path, short_run, short_experiment, zeros):
    path, run, sizes = tmp_path / "a.drive", short_run.branch(0), []
    recorder = Recorder(path, run, short_experiment, "Mine", "script")
    for state in short_run.trace[1:200]:
        run.advance(controls_in(state))
        recorder.keep_up()
        sizes.append(path.stat().st_size)
    content = path.read_bytes()
    for tick, torn in ((20, 0), (50, 17), (90, 40)):
        kept = sizes[tick - 1] + torn
        later_blocks = content[kept + zeros :] if zeros >= 512 else b""
        path.write_bytes(content[:kept] + bytes(zeros) + later_blocks)
        assert np.array_equal(load_recording(path).trace, run.trace[: tick + 1])


def test_a_journal_with_a_hole_is_read_up_to_it(tmp_path):
    journal = JournalWriter(path := tmp_path / "a.log", JournalHeader(course=0))
    for time_s in range(40):
        journal.add(Entry(kind="press", time_s=time_s))
    content = path.read_bytes()
    hole = content.index(b'"time_s":7.0')
    path.write_bytes(content[:hole] + bytes(512) + content[hole + 512 :])
    assert [entry.time_s for entry in read_journal(path).entries] == list(range(7))
