"""The screens whose frames are timed.

Each sets a screen up in one weather, and returns a function that moves it to a share of its run.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.app_rig import Rig
from benchmarks.large_brain import large_champion
from railsim.evolution.background import BackgroundEvolution
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.trainer import Trainer
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.catalogue import BEST_CHAMPION, open_driver
from railsim.storage.library.edits import keep
from railsim.ui.playback.replay import RunChoice
from railsim.ui.playback.showcase import ACT_S
from railsim.ui.screens.debrief import DebriefScreen
from railsim.ui.screens.drive.own_drive import OwnDrive
from railsim.ui.screens.evolution.screen import LearningScreen
from railsim.ui.shell.stack import TABS
from railsim.ui.views.panes import ARRANGEMENTS, Arrangement
from railsim.ui.views.world.viewpoints import CameraName

GoTo = Callable[[float], object]

EVENTS_TOML = """
based_on = "human"
task = { kind = "radio" }
events = [
  { kind = "fog_bank", at_km = 1, visibility_m = 300, length_m = 25000 },
  { kind = "speed_restriction", at_km = 30, limit_kmh = 30, length_m = 3000 },
]
"""


def _stay(share: float) -> None:
    """For a screen that shows no run."""


def watch(
    rig: Rig,
    weather: str,
    arrangement: Arrangement = "overview",
    rate: float = 1.0,
    zoom: float = 1.0,
    experiment: str | Path | None = None,
    camera: CameraName = "cab",
    driver: str | Path = BEST_CHAMPION,
    is_race: bool = False,
) -> GoTo:
    screen = rig.app.show("Watch")
    screen.arrangement = arrangement
    screen.views.track.zoom_by(zoom)
    screen.views.cab.camera = camera
    screen.choose(RunChoice(driver, weather=weather, experiment=experiment))
    if is_race:  # against itself, since a rival that is level costs the most to draw
        screen.show(replace(screen.replay, rival=screen.replay.as_ghost()))
    screen.playhead.rate = rate
    return lambda share: screen.playhead.seek(share * screen.playhead.end_s)


def large_brain(
    rig: Rig, weather: str, is_operated_on: bool = False, arrangement: Arrangement = "brain"
) -> GoTo:
    """25 hidden nodes, with the pointer resting on the diagram."""
    large_champion().save(path := rig.saves / "large.json")
    screen = rig.app.show("Watch")
    screen.arrangement = arrangement
    screen.choose(RunChoice(path, weather=weather))
    if is_operated_on:
        screen.surgery.cut_or_mend("aws_alert", 0)
        screen.show_surgery(screen.surgery)
    rig.frame()
    rig.app.pointer = screen.views.panes["connectome"].center
    return lambda share: screen.playhead.seek(share * screen.playhead.end_s)


def learning(rig: Rig, weather: str) -> GoTo:
    """It chooses its own weather."""
    rig.app.show("Watch")
    rig.app.push(screen := LearningScreen(rig.app))
    return lambda _: screen.scene.update(ACT_S)


def watch_events(rig: Rig, weather: str) -> GoTo:
    """A driver with limits, taking radio calls in a fog bank that covers half of the route."""
    (path := rig.saves / "events.toml").write_text(EVENTS_TOML)
    return watch(rig, weather, experiment=path, driver="reference")


def watch_under_help(rig: Rig, weather: str) -> GoTo:
    go_to = watch(rig, weather)
    rig.frame()
    rig.app.open_help()
    return go_to


def drive(rig: Rig, weather: str) -> GoTo:
    replay = RunChoice(weather=weather).replay()

    def take_over(share: float) -> None:
        rig.app.show("Watch")
        rig.app.push(OwnDrive(rig.app, replay, share * replay.end_s))

    return take_over


def debrief(rig: Rig, weather: str) -> GoTo:
    rig.app.show("Watch")
    rig.app.push(DebriefScreen(rig.app, RunChoice(weather=weather).replay()))
    return _stay


def attract(rig: Rig, weather: str) -> GoTo:
    """It chooses its own weather."""
    rig.app.show("Watch")
    rig.app.start_attract()
    return lambda _: setattr(rig.app.screen.scene, "duration_s", 0.0)


def evolve(rig: Rig, weather: str) -> GoTo:
    """A large brain in the cab, and a new generation on the charts every few frames."""
    experiment = load_experiment().varied(
        world={"weather": weather}, evolution={"population": 20, "validation_routes": 1}
    )
    trainer = Trainer(folder := plan_evolution(experiment, 0))
    trainer.run(1, lambda _: False)
    folder.save_champion(large_champion().model_copy(update={"generation": 2}))
    rig.app.evolution = evolution = BackgroundEvolution(folder)
    screen = rig.app.show("Evolve")
    screen.rebuild()
    first, frames = evolution.rows[0], iter(range(10**9))

    def add_generation() -> None:
        count = len(evolution.rows)
        noisy = dict.fromkeys(("best_fitness", "mean_fitness", "links", "species"), count % 17)
        evolution.rows.append(first.model_copy(update={"generation": count + 1, **noisy}))

    for _ in range(300):
        add_generation()
    evolution.poll = lambda: None if next(frames) % 6 else add_generation()  # type: ignore[method-assign]
    rig.frame()
    showcase = screen.dashboard.showcase
    return lambda _: showcase.skip()


def library(rig: Rig, weather: str) -> GoTo:
    champion = open_driver(BEST_CHAMPION).champion
    assert champion
    for _ in range(8):
        keep(champion)
    return tab(rig, weather, "Library")


def tab(rig: Rig, weather: str, name: str) -> GoTo:
    rig.app.show(name)
    return _stay


SCENES: dict[str, Callable[[Rig, str], GoTo]] = {
    **{f"watch: {name}": partial(watch, arrangement=name) for name in ARRANGEMENTS},
    **{
        f"watch: {camera}{', racing' * is_race}": partial(
            watch, arrangement="cab", camera=camera, is_race=is_race
        )
        for camera in ("chase", "lineside")
        for is_race in (False, True)
    },
    "watch: overview, lineside": partial(watch, camera="lineside"),
    "watch: placed events": watch_events,
    "watch: 64x": partial(watch, rate=64.0),
    "watch: whole route": partial(watch, arrangement="track", zoom=1e-6),
    "watch: night shift": partial(watch, experiment="night-shift"),
    "watch: under help": watch_under_help,
    "watch: large brain": large_brain,
    "watch: overview, large brain": partial(large_brain, arrangement="overview"),
    "watch: surgery": partial(large_brain, is_operated_on=True),
    "learning": learning,
    "drive": drive,
    "debrief": debrief,
    "attract": attract,
    "evolve": evolve,
    "library": library,
    **{
        f"tab: {name}": partial(tab, name=name)
        for name in TABS
        if name not in ("Watch", "Evolve", "Library")
    },
}
