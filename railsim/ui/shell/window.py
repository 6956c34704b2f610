"""The real window: its events, its clock and its pixels."""

import gc
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import pygame
from pygame._sdl2 import controller as gamepads  # PYGAME INTERNALS: no other way to a gamepad

from railsim.files.errors import UserError
from railsim.storage.settings import Settings, load_settings_or_defaults
from railsim.trials.running.lsl import Outlets, Reach
from railsim.ui.logo import window_icon
from railsim.ui.shell.loading import TERMINATE, load_with_progress

if TYPE_CHECKING:
    from railsim.ui.shell.app import App

FRAMES_PER_S = 60
MIN_SIZE = (960, 540)
_SDL_HINTS = {
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
    "SDL_WINDOWS_DPI_SCALING": "1",
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_VIDEO_X11_WMCLASS": "railsim",
    "SDL_VIDEO_WAYLAND_WMCLASS": "railsim",
}
_UNSEEN_DRIVERS = ("dummy", "offscreen", "evdev")


def open_window(start: Callable[[App], object], lsl: Reach | None = None) -> None:
    """Run the app, from whichever screen `start` shows, until it is closed."""
    outlets = Outlets(lsl) if lsl else None
    _find_display()
    settings, complaint = load_settings_or_defaults()
    with closing(Display(settings)) as display, _terminating_politely():
        load_with_progress(display.window)
        pygame.event.clear((pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN))  # meant for no screen
        from railsim.ui.shell.app import App  # loaded by now

        gc.freeze()  # a full collection through the compiler's objects would drop frames
        with closing(App(display.surface().size, settings)) as app:
            app.now_s, app.lsl = time.perf_counter(), outlets
            if complaint:
                app.toast(complaint, is_error=True)
            start(app)
            _run(app, display)


def _run(app: App, display: Display) -> None:
    clock = pygame.Clock()
    while app.is_running:
        display.set_full_screen(app.settings.is_full_screen)
        events, surface = display.events(), display.surface()
        app.size = surface.size
        if not display.is_full_screen and display.window.size != app.settings.window_size:
            app.change_settings(window_size=display.window.size)
        app.step(events, time.perf_counter() - app.now_s)
        if app.is_running:
            app.draw(surface)
            display.window.flip()
        clock.tick(FRAMES_PER_S)


@contextmanager
def _terminating_politely() -> Iterator[None]:
    """Being asked to end, as at logout, is the same as having the window closed."""
    usual = signal.signal(signal.SIGTERM, lambda *_: pygame.event.post(pygame.Event(TERMINATE)))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def _find_display() -> None:
    for name, value in _SDL_HINTS.items():
        os.environ.setdefault(name, value)
    try:
        pygame.display.init()
        driver = pygame.display.get_driver()
        if driver == "x11":  # shared memory is quicker there than going by way of OpenGL
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        if driver not in _UNSEEN_DRIVERS or driver == os.environ.get("SDL_VIDEODRIVER"):
            return
        cause = "no display was found"
    except pygame.error as error:
        cause = f"no display could be opened ({error})"
    raise UserError(
        f"cannot open the window: {cause}. Without one, use the commands evolve, evaluate and "
        "render; see --help"
    )


class Display:
    """On a HiDPI screen the surface has more pixels than the window has points."""

    def __init__(self, settings: Settings) -> None:
        desktop = pygame.display.get_desktop_sizes()[0]
        width, height = map(
            max, MIN_SIZE, map(min, settings.window_size, desktop, strict=False), strict=False
        )
        self.window = pygame.Window("railsim", (width, height), resizable=True, allow_high_dpi=True)
        self.window.minimum_size = MIN_SIZE
        self.window.set_icon(window_icon())
        self.is_full_screen = False
        self.set_full_screen(settings.is_full_screen)
        self._pads: list[gamepads.Controller] = []
        pygame.joystick.init()
        gamepads.init()

    def surface(self) -> pygame.Surface:
        return self.window.get_surface()

    def set_full_screen(self, is_full_screen: bool) -> None:
        if is_full_screen != self.is_full_screen:
            self.is_full_screen = is_full_screen
            if is_full_screen:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()

    def events(self) -> list[pygame.Event]:
        """What has happened, with positions in pixels."""
        events = pygame.event.get()
        density = self.surface().width / self.window.size[0]
        for event in events:
            if hasattr(event, "pos"):
                event.pos = round(event.pos[0] * density), round(event.pos[1] * density)
            elif event.type in (pygame.CONTROLLERDEVICEADDED, pygame.CONTROLLERDEVICEREMOVED):
                found = filter(gamepads.is_controller, range(gamepads.get_count()))
                self._pads = [gamepads.Controller(index) for index in found]  # open ones report
        return events

    def close(self) -> None:
        self.window.destroy()
