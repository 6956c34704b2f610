"""The real app on a display surface, with throwaway saves, for the window's benchmarks.

Without SDL_VIDEODRIVER it uses SDL's dummy display, which leaves out only the copy to the screen.
"""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from railsim.paths import SAVES_VARIABLE
from railsim.storage.settings import Settings
from railsim.ui.shell.app import App

FRAME_S = 1 / 60


class Rig:
    def __init__(self, size: tuple[int, int], saves: Path) -> None:
        pygame.display.init()
        self.saves = saves
        self.surface = pygame.display.set_mode(size)
        self.app = App(size, Settings(has_seen_welcome=True))

    def frame(self, frame_s: float = FRAME_S) -> None:
        """All that the window does in a frame, but for waiting."""
        self.app.step(pygame.event.get(), frame_s)
        self.app.draw(self.surface)
        pygame.display.flip()
        if errors := [toast.text for toast in self.app.toasts.shown if toast.is_error]:
            raise RuntimeError(f"the app failed while being measured: {errors[0]}")

    def click(self, point: tuple[int, int]) -> None:
        """The next frame sees it."""
        pygame.event.post(
            pygame.Event(pygame.MOUSEMOTION, pos=point, rel=(0, 0), buttons=(0, 0, 0))
        )
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.Event(kind, pos=point, button=pygame.BUTTON_LEFT))


@contextmanager
def open_rig(size: tuple[int, int] = (1280, 720)) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory() as saves:
        os.environ[SAVES_VARIABLE] = saves
        rig = Rig(size, Path(saves))
        with closing(rig.app):
            yield rig


def report(figures: dict[str, Any], as_json: bool) -> None:
    print(json.dumps(figures, indent=None if as_json else 1))
