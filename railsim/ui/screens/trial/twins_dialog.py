"""Evolves a twin for each of a trial's participants, from the window."""

from functools import partial
from pathlib import Path

import pygame

from railsim.evolution.background import background_workers
from railsim.processes.watched_call import Tell, WatchedCall
from railsim.ui import theme
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.basic import Dialog
from railsim.ui.widgets.cards import draw_progress
from railsim.ui.widgets.layout import cut_bottom, cut_right


class TwinsDialog(Dialog):
    is_busy = True

    def __init__(self, app: Context, folder: Path) -> None:
        super().__init__(app)
        self._share = 0.0
        self._call: WatchedCall[str, float] = WatchedCall(partial(_fit, folder))

    def build(self) -> None:
        px, inside = self.px, self.open_box("Evolving twins", 480, 124)
        row = cut_bottom(inside, px(theme.CONTROL_HEIGHT), px(16))
        self.form.button(cut_right(row, px(110)), "Stop", self.back)
        self._bar = cut_bottom(inside, px(10), px(12))
        text = (
            "Each participant takes up to half a minute. If you stop, the finished twins are kept."
        )
        self.form.label(inside, text, wraps=True)

    def update(self, elapsed_s: float) -> None:
        self._share = self._call.news() or self._share
        if self._call.is_done:
            try:
                self.app.toast(self._call.result())
            finally:
                self.back()

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        draw_progress(surface, self._bar, self._share)

    def close(self) -> None:
        self._call.abandon()


def _fit(folder: Path, tell: Tell[float]) -> str:
    from railsim.trials.report.participant_twins import fit_twins  # slow to import

    fitted = fit_twins(folder, background_workers(), on_progress=lambda done: tell(lambda: done))
    failures = [f" '{each.participant}': {each.remark}." for each in fitted if not each.path]
    count = len(fitted) - len(failures)
    return (
        f"{count} of {len(fitted)} have a twin. Make the report to see them.{''.join(failures[:1])}"
    )
