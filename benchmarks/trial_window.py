"""A scripted participant goes through a protocol in the real window, in real time.

A thread presses keys a set time after each horn, call and surprise. What the report says of each
is then set against that thread's own clock. It needs a display. `distraction` takes 25 minutes.
"""

import argparse
import bisect
import csv
import json
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pygame

from railsim.sim.driver import reference
from railsim.trials.report.writing import write_report
from railsim.trials.running.opening import open_source
from railsim.trials.running.session import Arrival
from railsim.ui.screens.trial import ParticipantFlow
from railsim.ui.screens.trial.answer_pages import OptionsPage
from railsim.ui.screens.trial.check_page import CheckPage
from railsim.ui.screens.trial.timed_drive import TimedDrive
from railsim.ui.shell.window import open_window

SURPRISES = ("obstruction", "back_to_red")
RESPONSES = {"aws_horn": ("space", 0.7), "call": ("e", 1.1), "surprise": ("s", 0.9)}
"""The key, and the seconds before it is pressed."""


def tap(name: str) -> None:
    key = {"key": pygame.key.key_code(name), "scancode": getattr(pygame, f"KSCAN_{name.upper()}")}
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.Event(kind, key, mod=0, unicode=""))


class Script:
    def __init__(self, app, flow: ParticipantFlow) -> None:
        self.seen = defaultdict(list)  # by drive and kind of cue
        self._app, self._page, self._keys, self._due_s = app, None, [], 0.0
        self._flow, self._reacting = flow, None
        self._frames_s = []  # when each began
        draw = app.draw
        app.draw = lambda surface: (self._look(), draw(surface))
        flow.open(None)

    def frame_at(self, time_s: float) -> float:
        """The length of the frame in which something happened."""
        after = bisect.bisect(self._frames_s, time_s)
        return self._frames_s[after] - self._frames_s[after - 1]

    def _look(self) -> None:
        page = self._app.screen
        self._frames_s.append(self._app.now_s)
        if isinstance(page, TimedDrive):
            self._drive(page)
        elif time.perf_counter() > self._due_s:
            if page is not self._page:
                checks = ["w", "s", "s", "backspace", "e", "space", "left"]
                self._keys = {CheckPage: checks, OptionsPage: ["2"]}.get(type(page), ["left"])
            self._page, self._due_s = page, time.perf_counter() + 0.25
            tap(self._keys.pop(0) if self._keys else "return")

    def _drive(self, page: TimedDrive) -> None:
        moment, journey = page.moment(), page.run.journey
        state, drive = moment.state, self._flow.session.steps[0].drive_number
        surprises = [event for event in journey.events if event.kind in SURPRISES]
        counts = {
            "aws_horn": state.horns,
            "call": state.calls,
            "surprise": sum(state.position_m >= event.cue_m for event in surprises),
        }
        for kind, count in counts.items():
            if count > len(seen := self.seen[drive, kind]):
                cue = {"seen_s": time.perf_counter(), "time_s": moment.time_s}
                seen.append(cue := cue | {"frame_s": self._app.frame_s})
                own = journey.scenario.setup.own_call_number
                if kind != "call" or journey.scenario.calls[count - 1].number == own:
                    threading.Timer(RESPONSES[kind][1], self._respond, (kind, cue)).start()
                if kind == "surprise":  # coast, so that the key is the first touch of the brake
                    self._reacting = cue
                    page.desk.set_handle(min(0.0, page.desk.handle))
        # The hand stays where it is from a surprise until its key has been taken.
        if not self._reacting or time.perf_counter() > self._reacting.get("sent_s", np.inf) + 0.6:
            handle = reference.handle_for(journey.scenario, page.run.state, 0.6, 1.0)
            page.desk.set_handle(round(handle, 1))

    def _respond(self, kind: str, cue: dict[str, float]) -> None:
        cue["sent_s"] = time.perf_counter()
        tap(RESPONSES[kind][0])


def compared(folder: Path, script: Script) -> dict[str, object]:
    logged = defaultdict(list)
    with (folder / "events.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            if row["role"] == "person":
                kind = "surprise" if row["event"] in SURPRISES else row["event"]
                logged[int(row["run"].split("-")[1]), kind].append(row)
    found, untimed = defaultdict(list), 0
    for (drive, kind), cues in script.seen.items():
        for cue, row in zip(cues, logged[drive, kind], strict=True):
            found["cue_ms"].append(1000 * abs(float(row["time_s"]) - cue["time_s"]))
            found["cue_frames"].append(found["cue_ms"][-1] / 1000 / cue["frame_s"])
            reaction = row["brake_reaction_s" if kind == "surprise" else "reaction_time_s"]
            if reaction:
                error_s = abs(float(reaction) - (cue["sent_s"] - cue["seen_s"]))
                found[f"{kind}_ms"].append(1000 * error_s)
                frame_s = max(script.frame_at(cue[moment]) for moment in ("seen_s", "sent_s"))
                found["reaction_frames"].append(error_s / frame_s)
            elif "sent_s" in cue:
                untimed += 1
    return {"left_untimed": untimed} | {
        name: {"count": len(each), "median": round(np.median(each), 2), "most": round(max(each), 2)}
        for name, each in found.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--protocol", default="distraction")
    parser.add_argument("--out", type=Path, help="Keep the trial in this folder.")
    arguments, scripts = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        trial = open_source(arguments.protocol).folder(arguments.out or Path(scratch))
        arrival = Arrival(trial, "scripted", "A script, not a person")

        def start(app) -> None:
            scripts.append(Script(app, ParticipantFlow(app, arrival)))

        open_window(start)
        write_report(trial.path)
        print(json.dumps(compared(trial.path, scripts[0])))


if __name__ == "__main__":
    main()
