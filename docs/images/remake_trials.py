"""Remakes the pictures of a trial's pages: `python -m docs.images.remake_trials`.

trial-report.png is a browser's picture of the top of a report on twelve stand-ins.
"""

from pathlib import Path

import pygame

from benchmarks.app_rig import Rig, open_rig
from railsim.driving.drivers import ReferenceDriver
from railsim.trials.running.opening import open_source
from railsim.trials.running.session import Arrival
from railsim.ui.screens.trial import ParticipantFlow

FOLDER = Path(__file__).parent


def still(rig: Rig, name: str) -> None:
    rig.frame()
    pygame.image.save(rig.surface, FOLDER / f"trial-{name}.png")


def main() -> None:
    with open_rig((1024, 600)) as rig:
        trial = open_source("distraction").folder(rig.saves / "trials" / "day")
        desk = rig.app.show("Trials")
        desk.open_file(trial.path)
        desk.checkup.path = Path("day")  # in place of the temporary folder
        still(rig, "desk")
        flow = ParticipantFlow(rig.app, Arrival(trial, "P01"))
        flow.open(None)
        session = flow.session
        session.answer(True)
        flow._answer("Never")
        still(rig, "check")
        while session.steps[0].kind == "drive":
            attempt = session.start_drive()
            ReferenceDriver().finish(attempt.run)
            session.end_drive(attempt)
        flow._next()
        rig.app.screen.put(5)
        still(rig, "question")


if __name__ == "__main__":
    main()
