"""Saving part of a replay as a video."""

from functools import partial

import pygame

from railsim.ui import theme
from railsim.ui.export.pictures import new_export_path
from railsim.ui.export.video import VIDEO_SUFFIX, VideoExport
from railsim.ui.playback.playhead import RATE_NAMES, Playhead
from railsim.ui.playback.replay import Replay
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.basic import Dialog
from railsim.ui.text import draw_text, minutes_and_seconds
from railsim.ui.views.commentary import draw_replay
from railsim.ui.views.panes import Arrangement, RunViews
from railsim.ui.views.world.viewpoints import CameraName
from railsim.ui.widgets.cards import draw_progress
from railsim.ui.widgets.layout import cut_bottom, cut_right, cut_top

FRAMES_AT_ONCE = 4
_LENGTHS_S = {10.0: "Next 10 s", 60.0: "Next minute", 300.0: "Next 5 min", 0.0: "Whole run"}
_SIZES = {(1280, 720): "720p", (1920, 1080): "1080p"}


class VideoDialog(Dialog):
    is_busy = True

    def __init__(
        self,
        app: Context,
        replay: Replay,
        playhead: Playhead,
        arrangement: Arrangement,
        camera: CameraName,
    ) -> None:
        super().__init__(app)
        self._replay, self._arrangement, self._camera = replay, arrangement, camera
        self._from_s = 0.0 if playhead.is_at_end else playhead.time_s
        self.length_s, self.rate, self.size = 60.0, playhead.rate, (1280, 720)
        self._export: VideoExport | None = None

    def build(self) -> None:
        px, form = self.px, self.form
        inside = self.open_box("Save a video", 560, 90 if self._export else 186)
        if self._export:
            row = cut_bottom(inside, px(theme.CONTROL_HEIGHT))
            form.button(cut_right(row, px(100)), "Cancel", self.back)
            self._note, self._bar = row, cut_top(inside.move(0, px(16)), px(8))
            return
        self._note = self.add_answers(inside, "Save", self._start, "primary")
        set_length, set_rate, set_size = (
            partial(setattr, self, name) for name in ("length_s", "rate", "size")
        )
        form.segments(self.add_row(inside, "Part"), "Part", _LENGTHS_S, self.length_s, set_length)
        form.choice(self.add_row(inside, "Speed"), "Speed", RATE_NAMES, self.rate, set_rate)
        form.segments(self.add_row(inside, "Size"), "Size", _SIZES, self.size, set_size)

    def update(self, elapsed_s: float) -> None:
        if export := self._export:
            try:
                export.advance(FRAMES_AT_ONCE)
            except BaseException:
                self.back()
                raise
            if export.is_done:
                self.app.toast(f"Saved {export.path}")
                self.back()

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        start_s, end_s = self._span_s()
        note = f"It will last {minutes_and_seconds((end_s - start_s) / self.rate)}"
        if self._export:
            draw_progress(surface, self._bar, self._export.progress)
            note = f"{self._export.progress:.0%} of {self._export.frame_count:,} frames"
        draw_text(surface, note, self.px(theme.SMALL_SIZE), theme.MUTED, midleft=self._note.midleft)

    def close(self) -> None:
        if self._export:
            self._export.cancel()

    def _span_s(self) -> tuple[float, float]:
        if not self.length_s:
            return 0.0, self._replay.end_s
        return self._from_s, min(self._from_s + self.length_s, self._replay.end_s)

    def _start(self) -> None:
        views, scale = RunViews(), theme.scale_for(self.size)
        views.cab.camera = self._camera
        views.arrange(
            self._arrangement, pygame.Rect((0, 0), self.size), scale, self._replay.has_brain
        )

        def draw_at(frame: pygame.Surface, time_s: float) -> None:
            frame.fill(theme.BACKGROUND)
            draw_replay(frame, views, self._replay, time_s, scale)

        path = new_export_path(self._replay.name, VIDEO_SUFFIX)
        self._export = VideoExport(
            path, draw_at, self._replay.moment, self._span_s(), self.size, self.rate
        )
        self.rebuild()
