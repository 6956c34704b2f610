"""Remakes the pictures in this folder from the real app: `python -m docs.images.remake`.

Each scene is found by its place on the line, so the script outlives changes to the champions.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

from benchmarks.app_rig import Rig, open_rig
from benchmarks.visitor import Visitor
from railsim.driving.manual import NOTCHES
from railsim.driving.scorecard import scorecard_of
from railsim.evolution.background import BackgroundEvolution, background_workers
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.scenarios.experiments.courses import CHALLENGE, LADDER
from railsim.ui.playback.replay import OPENING_CHOICE, RunChoice, course_journey
from railsim.ui.playback.showcase import ACT_S, PLAYING_S
from railsim.ui.screens.debrief import DebriefScreen
from railsim.ui.screens.drive.courses import STAND_RIVAL, drive_on
from railsim.ui.screens.evolution.setup import Choices
from railsim.ui.screens.leaderboard.screen import LeaderboardScreen
from railsim.ui.screens.leaderboard.standings import current_board
from railsim.ui.screens.stand.welcome import WelcomeScreen
from railsim.ui.screens.watch import WatchScreen
from railsim.ui.views.learning_scene import LearningScene
from railsim.ui.views.panes import Arrangement
from railsim.ui.views.world.scenery.landscape import Kind, Landscape

FOLDER = Path(__file__).parent
MAX_STILL_BYTES, MAX_FILM_BYTES = 160_000, 1_400_000
FILM_SIZE, FILM_STEP_S, FILM_RATE = (960, 500), 0.2, 2


def trip_at(clock_h: tuple[float, float], weather: str = "clear") -> RunChoice:
    """The first route that sets off between two times of day."""
    choice = RunChoice(weather=weather)
    while not clock_h[0] < choice.replay().run.journey.clock_h(0) < clock_h[1]:
        choice = choice.next_route()
    return choice


def watch(rig: Rig, choice: RunChoice, arrangement: Arrangement) -> WatchScreen:
    screen: WatchScreen = rig.app.show("Watch")
    screen.arrangement = arrangement
    screen.choose(choice)
    return screen


def go_to(rig: Rig, screen: WatchScreen, position_m: float) -> None:
    trace = screen.replay.run.trace
    screen.playhead.seek(float(np.interp(position_m, trace["position_m"], trace["time_s"])))
    for _ in range(30):  # until the blur of the jump has gone
        rig.frame(0.0)


def first_m(screen: WatchScreen, kind: Kind) -> float:
    features = Landscape(screen.replay.run.journey).features
    return next(feature.start_m for feature in features if feature.kind == kind)


def picture(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def save(image: Image.Image, name: str, limit_bytes: int, qualities: range, **how: object) -> None:
    """At the best quality that fits the limit."""
    for quality in qualities:
        image.save(FOLDER / name, quality=quality, **how)
        if (size := (FOLDER / name).stat().st_size) < limit_bytes:
            print(f"{name}: {size // 1000} kB")
            return
    raise RuntimeError(f"{name} does not fit in {limit_bytes} bytes")


def still(rig: Rig, name: str) -> None:
    save(picture(rig.surface), f"{name}.jpg", MAX_STILL_BYTES, range(84, 40, -6), optimize=True)


def stills(rig: Rig) -> None:
    screen = watch(rig, OPENING_CHOICE, "overview")
    go_to(rig, screen, first_m(screen, "lake") + 230)
    still(rig, "watch")
    rig.app.push(DebriefScreen(rig.app, screen.replay))
    rig.frame()
    still(rig, "debrief")
    rig.app.pop(rig.app.screen)

    screen = watch(rig, trip_at((18.6, 19.1)), "cab")
    go_to(rig, screen, first_m(screen, "river") - 55)
    still(rig, "dusk")

    screen = watch(rig, trip_at((10, 15), "rain"), "brain")
    signals = screen.replay.run.journey.signals
    go_to(rig, screen, signals[signals["hold_s"] > 0][0].position_m - 60)
    still(rig, "brain")

    screen = watch(rig, RunChoice(experiment="night-shift-human", weather="clear"), "cab")
    go_to(rig, screen, screen.replay.run.journey.stations[0].stop_m - 115)
    still(rig, "night")


def learning() -> None:
    """The bundled champion's ancestors at a red, before and after they learned to stop there."""
    scene, surface, frames = LearningScene(), pygame.Surface(FILM_SIZE), []
    leap = next(each for each in scene.leaps if each.milestone.shown_by == "red")
    scene.showcase.tell(leap)
    for _ in range(int(2 * ACT_S / FILM_STEP_S)):
        scene.update(0.0)
        while scene.showcase.is_lining_up:
            time.sleep(0.005)
            scene.update(0.0)
        scene.draw(surface)
        frames.append(picture(surface))
        scene.update(FILM_STEP_S)
    frames.insert(0, frames.pop())  # where a film does not play, the outcome is what shows
    frame_ms = round(1000 * FILM_STEP_S / FILM_RATE)
    timing = {"save_all": True, "append_images": frames[1:], "duration": frame_ms}
    save(frames[0], "learning.webp", MAX_FILM_BYTES, range(36, 10, -12), method=3, **timing)


def studying(rig: Rig) -> None:
    """The champion a moment after its first missed horn, and then under inspection."""
    screen = watch(rig, OPENING_CHOICE, "brain")
    assert screen.surgery
    screen.surgery.cut_or_mend("aws_alert", 0)
    screen.show_surgery(screen.surgery)
    trouble = screen.surgery.first_trouble()
    assert trouble
    go_to(rig, screen, screen.replay.run.trace[trouble.tick + 4].position_m)
    still(rig, "surgery")

    inspect = rig.app.show("Inspect")
    inspect.page_name = "Habits"
    while "Habits" not in inspect.pages:
        time.sleep(0.1)
        rig.frame(0.1)
    still(rig, "inspect")


def evolution(rig: Rig, generations: int, folder: Path | None) -> None:
    """A real evolution on the window's default settings, at its milestone of stopping at reds."""
    saved = EvolutionFolder(folder) if folder else Choices().plan(0, generations)
    rig.app.evolution = running = BackgroundEvolution(saved)
    if not folder:
        running.start(background_workers())
    screen = rig.app.show("Evolve")
    screen.rebuild()
    rig.frame()
    while running.is_running or not screen.dashboard.lineage.is_measured:
        time.sleep(0.1 * running.is_running)
        rig.frame(0.1)
    reached = list(screen.dashboard.lineage.breakthroughs.values())
    at_reds = (each for each in reached if each.milestone.shown_by == "red")
    screen.dashboard.showcase.tell(next(at_reds, reached[-1]))
    for _ in range(round(10 * (ACT_S + PLAYING_S)) + 3):
        rig.frame(0.1)
    still(rig, "evolve")


def drive_as(rig: Rig, visitor: Visitor) -> None:
    """Until the train has come to its end, and the verdict on that is showing."""
    drive = rig.app.screen
    while not (drive.run.is_over and drive.moment().state.outcome):
        notch, answers = visitor.wish(drive.run)
        drive.desk.set_handle(notch / NOTCHES)
        drive.desk.acknowledge.press() if answers else drive.desk.acknowledge.release()
        rig.app.step([], 0.1)
    rig.frame()


def demo(rig: Rig) -> None:
    """Scripted visitors drive the first rung and the challenge."""
    menu = rig.app.show("Drive")
    menu.start(LADDER[0])
    drive_as(rig, Visitor(3))
    still(rig, "stop-grade")
    rig.app.screen.on_over()
    rig.app.show("Drive")
    for _ in range(10):  # its pictures come one to a frame
        rig.frame()
    still(rig, "ladder")

    rig.app.start_stand()
    rig.app.toasts.shown.clear()
    rig.app.replace(rig.app.screen, WelcomeScreen(rig.app))
    rig.frame()
    rig.frame()
    still(rig, "stand")
    rig.app.push(drive_on(rig.app, CHALLENGE, STAND_RIVAL))
    drive_as(rig, Visitor(0))
    rig.app.screen.on_over()
    while len(rig.app.screen.curves) < 3:
        rig.frame()
    still(rig, "challenge-debrief")

    journey = course_journey(CHALLENGE)
    for seed in range(4):
        card = scorecard_of(journey, Visitor(seed).drive(journey).trace)
        newest = current_board().add(f"Script {seed + 1}", card)
    rig.app.push(LeaderboardScreen(rig.app, newest))
    rig.frame()
    still(rig, "leaderboard")
    rig.app.leave_stand()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("stills", "learning", "studying", "demo", "evolve"))
    parser.add_argument("--generations", type=int, default=400, help="for the evolution screen")
    parser.add_argument("--folder", type=Path, help="a saved evolution to show there instead")
    arguments = parser.parse_args()
    with open_rig() as rig:
        if arguments.only in (None, "stills"):
            stills(rig)
        if arguments.only in (None, "learning"):
            learning()
        if arguments.only in (None, "studying"):
            studying(rig)
        if arguments.only in (None, "demo"):
            demo(rig)
        if arguments.only in (None, "evolve"):
            evolution(rig, arguments.generations, arguments.folder)


if __name__ == "__main__":
    main()
