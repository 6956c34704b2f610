"""Which screens are open: a tab's own, and any that lie over it."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from railsim.files.errors import UserError
from railsim.ui.screen import Screen
from railsim.ui.shell.toasts import Toasts

TABS = {
    "Watch": "railsim.ui.screens.watch:WatchScreen",
    "Drive": "railsim.ui.screens.drive.menu:DriveMenu",
    "Evolve": "railsim.ui.screens.evolution:EvolutionScreen",
    "Library": "railsim.ui.screens.library:LibraryScreen",
    "Inspect": "railsim.ui.screens.inspect:InspectScreen",
    "Trials": "railsim.ui.screens.trial:TrialsScreen",
}
"""Each is imported when it is first opened."""


class ScreenStack:
    def __init__(self) -> None:
        self.is_running = True
        self.tab = next(iter(TABS))
        self.stack: list[Screen] = []
        self.toasts = Toasts()
        self._tab_screens: dict[str, Screen] = {}

    @property
    def screen(self) -> Screen:
        return self.stack[-1]

    def show(self, tab: str) -> Any:
        """Go to a tab, closing whatever lay over the last one, and return its screen."""
        if tab not in self._tab_screens:
            self._tab_screens[tab] = pkgutil.resolve_name(TABS[tab])(self)
            self._tab_screens[tab].is_tab = True
        self.tab = tab
        self._set_stack([self._tab_screens[tab]])
        return self._tab_screens[tab]

    def push(self, screen: Screen) -> None:
        self._set_stack([*self.stack, screen])

    def pop(self, screen: Screen) -> None:
        """Close a screen, wherever it is in the stack. A tab's own screen stays."""
        if not screen.is_tab:
            self._set_stack([other for other in self.stack if other is not screen])
            self.is_running &= bool(self.stack)

    def replace(self, old: Screen, new: Screen) -> None:
        self._set_stack([new if screen is old else screen for screen in self.stack])

    def toast(self, text: str, *, is_error: bool = False) -> None:
        self.toasts.add(text, is_error)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a UserError as a message, and carry on. Events and updates run inside this."""
        try:
            yield
        except UserError as error:
            self.toast(str(error), is_error=True)

    def _set_stack(self, stack: list[Screen]) -> None:
        old, self.stack = self.stack, stack
        is_new_top = old[-1:] != stack[-1:]
        if old and is_new_top:
            old[-1].leave()
        for screen in reversed(old):
            if screen not in stack and not screen.is_tab:
                with self.reporting():
                    screen.close()
        if stack and is_new_top:
            stack[-1].enter()
