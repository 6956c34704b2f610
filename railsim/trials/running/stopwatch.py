"""Times a person's drive frame by frame: cues, controls, stalls, pauses and the sound."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from railsim.driving.manual import Desk
from railsim.scenarios.journey import PlacedEvent
from railsim.sim.scenario import Aspect
from railsim.sim.state import State
from railsim.trials.journal import Audio, Entry, EntryKind

STALL_S = 0.1
"""A frame that takes longer than this is a stall."""
FRAME_COUNT_EVERY_S = 20.0
_CUES = {
    "vigilance_alarm": "vigilance_alarm",
    "aws_missed": "aws_missed",
    "emergency_brakes": "emergency_brake",
    "signals_passed_at_danger": "red_passed",
    "stops_made": "stop_made",
    "calls": "call",
    "obstruction_index": "obstruction_cleared",
}
"""Fields of the state, and the name of the cue that each gives when it rises."""


class Stopwatch:
    def __init__(
        self,
        note: Callable[[Entry], None],
        clock: Callable[[], float] = time.perf_counter,
        events: Sequence[PlacedEvent] = (),
    ) -> None:
        self._write = note
        self._clock = clock
        self.first_s: float | None = None  # the clock's reading when `Entry.clock_s` was 0
        self._last_s = self._time_s = 0.0
        self._paused_since_s: float | None = None
        self._audio: Audio | None = None
        self._horns = self._emergency_presses = self._answers = 0
        self._events_ahead = sorted(events, key=lambda event: -event.cue_m)
        self._counts = dict.fromkeys(_CUES, 0)
        self._sighted: tuple[int, int] | None = None
        self._controls: dict[str, Any] = {}
        self._frames, self._frames_s, self._retimed_s = 0, 0.0, 0.0

    def frame(
        self, time_s: float, state: State, audio: Audio, rate: float = 1.0, is_paused: bool = False
    ) -> None:
        """Call once a frame, as soon as the sounds for `state` have been started."""
        now_s = self._now_s()
        if self._paused_since_s is None:
            self._count_frame(now_s, rate)
        self._last_s, self._time_s = now_s, time_s
        if not is_paused:
            self._end_pause()
        elif self._paused_since_s is None:
            self._paused_since_s = now_s
        if audio != self._audio:
            self._audio = audio
            self._note("audio", now_s, audio=audio)
        if state.horns > self._horns:
            self._horns = int(state.horns)
            self._note("horn", now_s, tick=int(state.horn_tick))
        for name in self._fresh_cues(state):
            self._note("cue", now_s, name=name, tick=int(state.tick))

    def follow(self, desk: Desk) -> None:
        """Call once a frame, just before `frame`."""
        controls = {
            "throttle": round(desk.throttle, 3),
            "brake": round(desk.brake, 3),
            "emergency": desk.emergency.is_down or desk.emergency.presses > self._emergency_presses,
        }
        self._emergency_presses = desk.emergency.presses  # a tap can be shorter than a frame
        if controls != self._controls:
            self._controls = controls
            self._note_act("control", **controls)
        if desk.answer.presses > self._answers:
            self._answers = desk.answer.presses
            self._note_act("answer")

    def press(self) -> None:
        """The acknowledge button has just gone down."""
        self._note_act("press")

    def stop(self) -> None:
        self._end_pause()
        self._note_frames()
        self._note("cue", self._last_s, name="drive_ended")

    def _fresh_cues(self, state: State) -> list[str]:
        counts = {field: int(getattr(state, field)) for field in _CUES}
        cues = [name for field, name in _CUES.items() if counts[field] > self._counts[field]]
        sighted = (int(state.signal_index), int(state.aspect)) if state.signal_in_sight else None
        if sighted and sighted != self._sighted:
            cues.append(f"{Aspect(state.aspect).name.lower()}_in_sight")
        self._counts, self._sighted = counts, sighted
        while self._events_ahead and state.position_m >= self._events_ahead[-1].cue_m:
            cues.append(f"event: {self._events_ahead.pop().name}")
        return cues

    def _note_act(self, kind: EntryKind, **details: Any) -> None:
        now_s = self._now_s()
        self._note(kind, now_s, duration_s=now_s - self._last_s, **details)

    def _now_s(self) -> float:
        now_s = self._clock()
        if self.first_s is None:
            self.first_s = now_s
        return now_s - self.first_s

    def _count_frame(self, now_s: float, rate: float) -> None:
        if (took_s := now_s - self._last_s) > STALL_S:
            self._note("stall", self._last_s, duration_s=took_s)
        self._frames += took_s > 0
        self._frames_s += took_s
        self._retimed_s += took_s * (rate != 1)
        if self._frames_s >= FRAME_COUNT_EVERY_S:
            self._note_frames()

    def _note_frames(self) -> None:
        if self._frames:
            counts = {"frames": self._frames, "duration_s": self._frames_s}
            self._note("frames", self._last_s, retimed_s=self._retimed_s, **counts)
            self._frames, self._frames_s, self._retimed_s = 0, 0.0, 0.0

    def _end_pause(self) -> None:
        since_s, self._paused_since_s = self._paused_since_s, None
        if since_s is not None and self._last_s > since_s:
            self._note("pause", since_s, duration_s=self._last_s - since_s)

    def _note(self, kind: EntryKind, clock_s: float, **details: Any) -> None:
        self._write(Entry(kind=kind, time_s=self._time_s, clock_s=clock_s, **details))
