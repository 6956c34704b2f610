"""The base of everything that the window shows, and all that a screen knows of the window."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import pygame

from railsim.storage.settings import Settings
from railsim.trials.running.lsl import Outlets
from railsim.ui.audio import Sound
from railsim.ui.input.actions import Action
from railsim.ui.input.keymap import Keymap
from railsim.ui.playback.replay import Replay, RunChoice
from railsim.ui.widgets.form import Form, FormHost

if TYPE_CHECKING:
    from railsim.evolution.background import BackgroundEvolution  # slow to import

LEAVE_STAND_KEYS = "Ctrl+Shift+Q"
HandBack = Callable[[Replay, float], object]


class Context(FormHost, Protocol):
    """The shell provides it, so no screen needs to import the shell or a screen above itself."""

    settings: Settings
    keymap: Keymap
    choice: RunChoice  # shared by watching and driving
    evolution: BackgroundEvolution | None  # polled each frame, and closed at the end
    now_s: float  # at the start of this frame, on time.perf_counter's clock
    lsl: Outlets | None  # where trials send their events
    is_stand: bool  # visitors have the window: no tabs, no changes to settings, and no way out
    is_pad_in_use: bool  # rather than the keyboard
    tab: str

    @property
    def sound(self) -> Sound: ...
    @property
    def screen(self) -> Screen: ...
    def label(self, action: Action) -> str: ...
    def change_settings(self, **changes: Any) -> None: ...
    def setter_of(self, setting: str) -> Callable[[Any], None]: ...
    def toast(self, text: str, *, is_error: bool = False) -> None: ...
    def reporting(self) -> AbstractContextManager[None]: ...
    def take_screenshot(self) -> None: ...

    # Screens that the caller makes itself.
    def push(self, screen: Screen) -> None: ...
    def pop(self, screen: Screen) -> None: ...
    def replace(self, old: Screen, new: Screen) -> None: ...

    # Intentions, for which the shell chooses the screen.
    def show(self, tab: str) -> object: ...
    def open_file(self, path: Path) -> None: ...
    def race(self, path: Path) -> None: ...
    def inspect(self, path: Path) -> None: ...
    def take_over(self, replay: Replay, time_s: float, hand_back: HandBack | None) -> None: ...
    def debrief(self, replay: Replay) -> None: ...
    def open_settings(self) -> None: ...
    def start_attract(self) -> None: ...
    def start_stand(self) -> None: ...


class Screen:
    """Keep state in attributes, since `build` makes the widgets afresh after each resize."""

    shows_navigation = True
    """Without it the screen has the whole window, and dropped files and attract mode keep away."""
    is_overlay = False
    """The screen below is drawn too, though it gets no events or updates."""
    is_busy = False
    """Attract mode must not interrupt it."""
    is_tab = False
    """The shell keeps it open, under whatever else is shown."""
    about = ""
    """A few sentences for the help panel."""

    area: pygame.Rect  # where it may draw, in window pixels
    form: Form

    def __init__(self, app: Context) -> None:
        self.app = app
        self.px = app.px
        self.built_for: tuple[int, int] | None = None

    @property
    def has_bar(self) -> bool:
        return self.shows_navigation and not (self.is_overlay or self.app.is_stand)

    @property
    def is_menu(self) -> bool:
        """Arrow keys and a gamepad may step through its buttons."""
        return True

    def allows_attract(self) -> bool:
        return self.shows_navigation and not self.is_busy

    def build(self) -> None:
        """Lay out `self.area`, and make widgets with `self.form`."""

    def rebuild(self) -> None:
        """Have `build` called again before the next event or frame."""
        self.built_for = None

    def enter(self) -> None:
        """It has come to the top: at first, and whenever what covered it has gone."""

    def leave(self) -> None:
        """It has been covered, even by a dialog, or is about to be closed."""

    def close(self) -> None:
        """It has gone for good, or the window is closing."""

    def handle(self, event: pygame.Event) -> bool:
        """Take an event that no widget wanted, and return whether it was used."""
        return False

    def back(self) -> None:
        """Escape was pressed, and `handle` did not use it."""
        self.app.pop(self)

    def update(self, elapsed_s: float) -> None:
        """Once a frame while on top. A long frame is reported as a short one."""

    def draw(self, surface: pygame.Surface) -> None:
        """Draw on the whole window's surface, already cleared. Widgets are drawn afterwards."""

    def open_file(self, path: Path) -> bool:
        """Take a file dropped on the window, or return False to leave it to the app."""
        return False

    def shortcuts(self) -> Sequence[tuple[str, str]]:
        """Keys and what they do, for the help panel."""
        return ()
