"""The dialogs that any screen can open, as `app.dialogs`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from railsim.ui.screens.dialogs.basic import Confirmation, Menu, Question
from railsim.ui.screens.dialogs.file_picker import FilePicker
from railsim.ui.screens.dialogs.help import HelpDialog
from railsim.ui.screens.dialogs.settings import SettingsDialog
from railsim.ui.widgets.buttons import Style, Value

if TYPE_CHECKING:
    from railsim.ui.shell.app import App


class Dialogs:
    def __init__(self, app: "App") -> None:
        self._app = app

    def confirm(
        self,
        title: str,
        text: str,
        verb: str,
        on_yes: Callable[[], object],
        style: Style = "primary",
    ) -> None:
        self._app.push(Confirmation(self._app, title, text, verb, on_yes, style))

    def ask(self, title: str, text: str, verb: str, on_answer: Callable[[str], object]) -> None:
        self._app.push(Question(self._app, title, text, verb, on_answer))

    def menu(
        self,
        opener: pygame.Rect,
        options: Mapping[Value, str],
        value: Value,
        on_choose: Callable[[Value], object],
    ) -> None:
        self._app.push(Menu(self._app, opener, options, value, on_choose))

    def pick_file(
        self,
        title: str,
        suffixes: Sequence[str],
        on_pick: Callable[[Path], object],
        folder: Path | None = None,
    ) -> None:
        """With no suffixes, pick a folder."""
        start = folder if folder and folder.is_dir() else Path.cwd()
        self._app.push(FilePicker(self._app, title, suffixes, on_pick, start))

    def help(self) -> None:
        subject = next(screen for screen in reversed(self._app.stack) if not screen.is_overlay)
        self._app.push(HelpDialog(self._app, subject))

    def settings(self) -> None:
        self._app.push(SettingsDialog(self._app))
