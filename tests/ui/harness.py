"""Drives the app as a person would, through pygame's event queue, on a clock that tests wind."""

import pygame

from railsim.driving.manual import NOTCHES
from railsim.storage.settings import Settings
from railsim.ui.shell.app import App
from railsim.ui.widgets.buttons import Segments
from railsim.ui.widgets.table import Table


class Window:
    def __init__(self, size=(1024, 600), settings=None):
        pygame.display.init()
        pygame.display.set_mode((1, 1))
        pygame.event.clear()
        self.surface = pygame.Surface(size)
        self.app = App(size, settings or Settings(has_seen_welcome=True))

    @property
    def screen(self):
        return self.app.screen

    @property
    def messages(self):
        return [toast.text for toast in self.app.toasts.shown]

    def show(self, tab):
        screen = self.app.show(tab)
        self.frame()
        return screen

    def push(self, screen):
        self.app.push(screen)
        self.frame()
        return screen

    def frame(self, frame_s=1 / 60, draws=True):
        self.app.step(pygame.event.get(), frame_s)
        if draws and self.app.is_running:
            self.app.draw(self.surface)

    def wait(self, duration_s, frame_s=0.1):
        """Let time pass. Only the last frame is drawn, which keeps tests quick."""
        for _ in range(round(duration_s / frame_s)):
            self.frame(frame_s, draws=False)
        self.frame(0.0)

    def wait_until(self, condition, limit_s=600, frame_s=0.1):
        deadline_s = self.app.now_s + limit_s
        while not condition():
            assert self.app.now_s < deadline_s, "it never happened"
            self.frame(frame_s, draws=False)
        self.frame(0.0)

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))

    def resize(self, size):
        self.surface = pygame.Surface(size)
        self.app.size = size
        self.frame()

    def key_down(self, name, mod=0):
        """A key by pygame's name for it, on a US keyboard. The next frame sees it."""
        self.post(pygame.KEYDOWN, **_key(name), mod=mod, unicode="")

    def key_up(self, name):
        self.post(pygame.KEYUP, **_key(name), mod=0, unicode="")

    def tap(self, name, mod=0):
        self.key_down(name, mod)
        self.key_up(name)

    def press(self, name, mod=0):
        self.tap(name, mod)
        self.frame()

    def tap_pad(self, name):
        """Tap a gamepad's button, such as "A" or "DPAD_UP"."""
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            self.post(kind, button=getattr(pygame, f"CONTROLLER_BUTTON_{name}"), instance_id=0)

    def pad(self, name):
        self.tap_pad(name)
        self.frame()

    def type(self, text):
        for character in text:
            self.post(pygame.TEXTINPUT, text=character)
        self.frame()

    def widget(self, name):
        """The widget with this name, caption or tip, on the top screen or the navigation bar."""
        screens = [self.screen, self.app.navigation] if self.screen.has_bar else [self.screen]
        widgets = [widget for screen in screens for widget in screen.form.widgets]
        for widget in widgets:
            if widget.name and name in (widget.name, getattr(widget, "text", None)):
                return widget
        raise LookupError(f"no '{name}' among {[w.name for w in widgets if w.name]}")

    def click(self, target, clicks=1):
        """Click a point, or the middle of a named widget."""
        point = self.widget(target).rect.center if isinstance(target, str) else target
        self.drag(point, point, clicks)

    def drag(self, start, end, clicks=1):
        self.post(pygame.MOUSEMOTION, pos=start, rel=(0, 0), buttons=(0, 0, 0))
        self.post(pygame.MOUSEBUTTONDOWN, pos=start, button=1, clicks=clicks)
        if end != start:
            self.post(pygame.MOUSEMOTION, pos=end, rel=(0, 0), buttons=(1, 0, 0))
        self.post(pygame.MOUSEBUTTONUP, pos=end, button=1, clicks=clicks)
        self.frame()

    def scroll(self, point, notches):
        self.post(pygame.MOUSEMOTION, pos=point, rel=(0, 0), buttons=(0, 0, 0))
        self.frame()
        self.post(pygame.MOUSEWHEEL, x=0, y=notches)
        self.frame()

    def choose(self, name, caption, clicks=1):
        """Pick an option of a choice or of segments, or the row of a table with such a cell."""
        widget = self.widget(name)
        if isinstance(widget, Segments):
            option = next(key for key, text in widget.options.items() if text == caption)
            self.click(widget.places[option].center)
        elif isinstance(widget, Table):
            cells = [[column.text(row) for column in widget.columns] for row in widget.rows]
            index = next(index for index, row in enumerate(cells) if caption in row)
            while not widget.rect.contains(place := widget.row_rect(index)):
                self.scroll(widget.rect.center, 1 if place.top < widget.rect.top else -1)
            self.click(place.center, clicks)
        else:
            self.click(name)
            self.choose("Menu", caption)

    def slide(self, name, share):
        rect = self.widget(name).rect
        self.click((rect.left + round(share * (rect.width - 1)), rect.centery))

    def fill(self, name, text):
        """Replace what a text field holds."""
        self.click(name)
        self.press("a", pygame.KMOD_LCTRL)
        self.press("backspace")
        self.type(text)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.frame()

    def drive_as(self, visitor, by_pad=False):
        """Tap what a scripted visitor wishes, until the drive gives way to another screen."""
        drive, tap = self.screen, self.tap_pad if by_pad else self.tap
        more, less, answer = ("DPAD_UP", "DPAD_DOWN", "A") if by_pad else ("w", "s", "space")
        deadline_s = self.app.now_s + 900
        while self.screen is drive:
            assert self.app.now_s < deadline_s, "the drive never ended"
            if not drive.run.is_over:
                notch, answers = visitor.wish(drive.run)
                taps = notch - round(drive.desk.handle * NOTCHES)
                for _ in range(abs(taps)):
                    tap(more if taps > 0 else less)
                if answers or (drive.is_held() and drive.run.state.horn):
                    tap(answer)
            self.frame(0.1, draws=False)
        self.frame()
        return drive

    def save(self, path):
        pygame.image.save(self.surface, path)


def _key(name):
    names = {";": "SEMICOLON", "'": "APOSTROPHE", ",": "COMMA", ".": "PERIOD", "-": "MINUS"}
    names |= {"=": "EQUALS", "[": "LEFTBRACKET", "]": "RIGHTBRACKET"}
    scancode = getattr(pygame, f"KSCAN_{names.get(name, name.upper().replace(' ', ''))}")
    return {"key": pygame.key.key_code(name), "scancode": scancode}
