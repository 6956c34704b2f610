"""The form that describes a new evolution."""

import os
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import pygame

from railsim.evolution.background import background_workers
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.evolution.runs.planning import evolve_command, plan_evolution
from railsim.scenarios import MAX_SEED
from railsim.scenarios.bundled import bundled_files
from railsim.scenarios.experiments.evolution_settings import MAX_GENERATIONS
from railsim.scenarios.experiments.experiment import (
    HUMAN_EXPERIMENT,
    Experiment,
    experiment_names,
    load_experiment,
)
from railsim.ui import theme
from railsim.ui.playback.replay import RunChoice
from railsim.ui.screen import Screen
from railsim.ui.screens.dialogs.file_picker import FilePicker
from railsim.ui.text import shortened
from railsim.ui.widgets.fields import TextField
from railsim.ui.widgets.layout import columns, cut_top

_BROWSE = "\0browse"
Option = str | Path | None


@dataclass(frozen=True)
class Choices:
    source: str | Path = HUMAN_EXPERIMENT
    is_tuned: bool = False
    route: Path | None = None
    train: str | Path | None = None

    @cached_property
    def base(self) -> Experiment:
        return load_experiment(self.source)

    @cached_property
    def can_be_tuned(self) -> bool:
        return self.base.tuned() != self.base

    def experiment(self) -> Experiment:
        """Raises a UserError if a chosen file cannot be used."""
        base = load_experiment(self.source)  # afresh, since the user may have edited it
        return (base.tuned() if self.is_tuned else base).overridden(
            route=self.route, train=self.train
        )

    def with_file(self, path: Path) -> Choices | None:
        """These choices with the file's route, train or experiment. None for a champion."""
        choice = RunChoice().with_file(path)
        if choice.driver == path:
            return None
        route, train = choice.route or self.route, choice.train or self.train
        return Choices(choice.experiment or self.source, self.is_tuned, route, train)

    def plan(self, seed: int, generations: int) -> EvolutionFolder:
        given = {"tuned": (self.is_tuned and self.can_be_tuned) or None, "experiment": self.source}
        place = {"route": self.route, "train": self.train}
        command = evolve_command({**given, **place, "seed": seed, "generations": generations})
        return plan_evolution(self.experiment(), seed, generations, command=command)


class SetupForm:
    def __init__(self, screen: Screen) -> None:
        self.choices = Choices()
        self._screen = screen
        self._texts = {
            "Seed": "0",
            "Generations": str(self.choices.base.evolution.generations),
            "Workers": str(background_workers()),
        }
        self._fields: dict[str, TextField] = {}

    def workers(self) -> int:
        if "Workers" not in self._fields:  # the form has yet to be shown
            return background_workers()
        return self._fields["Workers"].whole_number(1, max(2, os.cpu_count() or 1))

    def plan(self) -> EvolutionFolder:
        seed = self._fields["Seed"].whole_number(0, MAX_SEED)
        return self.choices.plan(seed, self._fields["Generations"].whole_number(1, MAX_GENERATIONS))

    def choose(self, choices: Choices) -> None:
        """Take new choices, unless one of their files is bad."""
        self._screen.rebuild()
        choices.experiment()
        usual = self.choices.base.evolution.generations
        if self._texts["Generations"] == str(usual):
            self._texts["Generations"] = str(choices.base.evolution.generations)
        self.choices = choices

    def build(self, room: pygame.Rect) -> None:
        """Cuts what it needs off the top of `room`."""
        px, form, choices = self._screen.px, self._screen.form, self.choices
        experiments: dict[Option, str] = {name: name for name in experiment_names()}
        self._file_choice(room, "Experiment", "source", experiments, ".toml")
        about = shortened(choices.base.description, px(12), 2.6 * room.width)
        form.label(cut_top(room, px(46), px(2)), about, 12, theme.MUTED, wraps=True)

        place = cut_top(room, px(30), px(6))
        if choices.can_be_tuned:
            own = "Published" if isinstance(choices.source, str) else "The file's own"
            options = {False: own, True: "Tuned"}
            settings = form.segments(
                place, "Evolution settings", options, choices.is_tuned, self._tune
            )
            settings.tip = "Tuned swaps in railsim's mutation, weight and species settings"
        else:
            form.label(place, "It uses railsim's tuned evolution settings.", 12, theme.MUTED)

        line, train = choices.base.line, choices.base.train
        routes: dict[Option, str] = {None: "The experiment's line" if line else "Generated routes"}
        self._file_choice(room, "Route", "route", routes, ".json")
        trains: dict[Option, str] = {None: train.name} | {n: n for n in bundled_files("train")}
        self._file_choice(room, "Train", "train", trains, ".toml")

        captions = columns(cut_top(room, px(20)), 3, px(6))
        places = columns(cut_top(room, px(theme.CONTROL_HEIGHT), px(10)), 3, px(6))
        for name, caption, place in zip(self._texts, captions, places, strict=True):
            form.label(caption, name, 12, theme.MUTED)
            keep = partial(self._texts.__setitem__, name)
            self._fields[name] = form.field(place, name, self._texts[name], on_change=keep)

    def _tune(self, is_tuned: bool) -> None:
        self.choose(replace(self.choices, is_tuned=is_tuned))

    def _file_choice(
        self, room: pygame.Rect, name: str, field: str, options: dict[Option, str], suffix: str
    ) -> None:
        screen, current = self._screen, getattr(self.choices, field)

        def take(option: Option) -> None:
            if option == _BROWSE:
                screen.rebuild()
                FilePicker(screen.app, f"Choose the {name.lower()} file", [suffix], take).open()
            else:
                self.choose(replace(self.choices, **{field: option}))  # type: ignore[arg-type]

        if isinstance(current, Path):
            options[current] = current.name
        options[_BROWSE] = "Open a file…"
        screen.form.label(cut_top(room, screen.px(20)), name, 12, theme.MUTED)
        place = cut_top(room, screen.px(theme.CONTROL_HEIGHT), screen.px(4))
        screen.form.choice(place, name, options, current, take)
