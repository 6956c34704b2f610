"""Choosing who drives, where, in what and behind whom."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import pygame

from railsim.paths import saves_dir
from railsim.scenarios import MAX_SEED
from railsim.scenarios.bundled import bundled_files
from railsim.scenarios.experiments.experiment import experiment_names
from railsim.scenarios.experiments.settings import WEATHERS
from railsim.storage.library.listing import driver_choices
from railsim.ui.playback.replay import RunChoice
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.basic import Dialog
from railsim.ui.screens.dialogs.file_picker import FilePicker
from railsim.ui.widgets.layout import cut_right

_FROM_FILE = object()
_OWN = "The experiment's own"
_WEATHERS = {"": "As it comes"} | {weather: weather.capitalize() for weather in WEATHERS}
_SURPRISES = 10_000


class RunChoiceDialog(Dialog):
    """Stays open if `on_choose` raises a UserError, as for a train that cannot climb the route."""

    def __init__(self, app: Context, verb: str, on_choose: Callable[[RunChoice], object]) -> None:
        super().__init__(app)
        self.choice = app.choice
        self.seed_text = str(app.choice.seed)
        self._drivers = driver_choices()
        self._verb, self._on_choose = verb, on_choose

    def build(self) -> None:
        inside = self.open_box("Choose a run", 560, 360)
        self.add_answers(inside, self._verb, self._accept, "primary")
        add = partial(self._add_choice, inside)
        add("driver", "Driver" if self._verb == "Watch" else "Rival", "", self._drivers, ".json")
        add("experiment", "Experiment", "The driver's own", experiment_names(), ".toml")
        add("route", "Route", _OWN, (), ".json")
        row = self.add_row(inside, "Seed")
        self.form.button(cut_right(row, self.px(130), self.px(8)), "Surprise me", self._surprise)
        keep = partial(setattr, self, "seed_text")
        self._seed = self.form.field(
            row, "Seed", self.seed_text, on_change=keep, on_enter=self._accept
        )
        self.form.segments(
            self.add_row(inside, "Weather"),
            "Weather",
            _WEATHERS,
            (self.choice.weather or "").strip().lower(),
            lambda weather: self._set("weather", weather or None),
        )
        add("train", "Train", _OWN, bundled_files("train"), ".toml")
        add("behind", "Train ahead", _OWN, self._drivers, ".json")

    def open_file(self, path: Path) -> bool:
        self._check_and_keep(self.choice.with_file(path))
        return True

    def _add_choice(
        self,
        inside: pygame.Rect,
        field: str,
        name: str,
        unset: str,
        offered: Iterable[str | Path],
        suffix: str,
    ) -> None:
        current = getattr(self.choice, field)
        options: dict[Any, str] = {None: unset} if unset else {}
        options |= {each: self._drivers.get(each, str(each)) for each in offered}
        if current not in options:
            options[current] = "/".join(Path(current).parts[-2:])
        options[_FROM_FILE] = "From a file…"

        def choose(value: Any) -> None:
            if value is not _FROM_FILE:
                self._set(field, value)
                return
            self.rebuild()
            folder = saves_dir() if field in ("driver", "behind") else None
            FilePicker(self.app, name, [suffix], partial(self._set, field), folder).open()

        self.form.choice(self.add_row(inside, name), name, options, current, choose)

    def _set(self, field: str, value: Any) -> None:
        choice = self.choice
        if field == "driver" and choice == choice.with_driver(choice.driver):
            choice = choice.with_driver(value)  # unless an experiment was chosen, it follows
        self._check_and_keep(replace(choice, **{field: value}))

    def _check_and_keep(self, choice: RunChoice) -> None:
        self.rebuild()
        choice.read_files()
        self.choice = choice

    def _surprise(self) -> None:
        self.seed_text = self._seed.text = str(Random().randrange(_SURPRISES))

    def _accept(self) -> None:
        self._on_choose(replace(self.choice, seed=self._seed.whole_number(0, MAX_SEED)))
        self.app.pop(self)
