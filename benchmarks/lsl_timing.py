"""How closely Lab Streaming Layer's markers follow a drive's journal, in the real window.

`python -m benchmarks.lsl_timing` needs a display. Both ends announce themselves to 127.0.0.1 alone.
"""

import argparse
import json
import multiprocessing
import random
import threading
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from railsim.trials.journal import read_journal
from railsim.trials.running.lsl import MARKER_STREAM, THIS_MACHINE_ONLY

PROTOCOL = 'champions = []\n[[conditions]]\nname = "Timed"\nlength_km = 3\n'
PATIENCE_S = 120


def listen(pipe):
    """In another process, as a recorder would be. Sends each marker's stamp and arrival."""
    import pylsl

    pylsl.set_config_content(THIS_MACHINE_ONLY)
    found = pylsl.resolve_byprop("name", MARKER_STREAM, timeout=PATIENCE_S)
    inlet, markers = pylsl.StreamInlet(found[0], recover=False), []
    inlet.open_stream(PATIENCE_S)
    pipe.send("listening")
    while not markers or markers[-1][0].get("name") != "drive_ended":
        (text,), stamp_s = inlet.pull_sample(PATIENCE_S)
        markers.append((json.loads(text), stamp_s, pylsl.local_clock()))
    inlet.close_stream()
    pipe.send(markers)


def press_keys(duration_s):
    import pygame

    keys, ends_s = (pygame.KSCAN_W, pygame.KSCAN_S, pygame.KSCAN_E), time.monotonic() + duration_s
    while time.monotonic() < ends_s:
        time.sleep(random.uniform(0.05, 0.2))
        scancode = random.choice(keys)
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, scancode=scancode, key=0, mod=0, unicode=""))
    pygame.event.post(pygame.Event(pygame.QUIT))


def drive(folder, pipe, duration_s):
    from railsim.trials.running.opening import open_source
    from railsim.trials.running.session import Arrival
    from railsim.ui.screens.trial.timed_drive import TimedDrive
    from railsim.ui.shell.window import open_window

    (folder / "timed.toml").write_text(PROTOCOL)
    trial = open_source(str(folder / "timed.toml")).folder(folder / "trial")
    outlets = []  # kept open until the last marker has been read

    def start(app):
        outlets.append(app.lsl)
        pipe.recv()
        app.push(TimedDrive(app, trial, session.start_drive(), "Scripted", lambda: None))
        threading.Thread(target=press_keys, args=[duration_s]).start()

    with closing(Arrival(trial, "script").begin()) as session:
        open_window(start, "machine")
    return pipe.recv(), read_journal(next(folder.rglob("*.log")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    duration_s = parser.parse_args().seconds
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    context.Process(target=listen, args=[theirs], daemon=True).start()
    with TemporaryDirectory() as folder:
        markers, journal = drive(Path(folder), ours, duration_s)
    zero_s = journal.of_kind("lsl")[0].lsl_zero_s
    stamps_ms, arrivals_ms = [], []
    for entry, (marker, stamp_s, arrived_s) in zip(journal.entries, markers, strict=True):
        assert entry.model_dump(exclude_none=True).items() <= marker.items()
        stamps_ms.append(1000 * abs(stamp_s - zero_s - entry.clock_s))
        if entry.kind in ("control", "cue", "horn", "press", "answer"):  # the rest are summaries
            arrivals_ms.append(1000 * (arrived_s - zero_s - entry.clock_s))
    median, most, worst = np.percentile(arrivals_ms, [50, 99, 100])
    print(f"{len(markers)} markers, all in the journal, stamped within {max(stamps_ms):.3f} ms")
    print(f"They arrived {median:.1f} ms after their time (99%: {most:.1f}, worst: {worst:.1f})")


if __name__ == "__main__":
    main()
