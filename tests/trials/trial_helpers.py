"""Small trials, and scripted drivers to put through them."""

from contextlib import closing
from random import Random

from railsim.driving.drivers import Driver, ReferenceDriver
from railsim.sim.state import Controls
from railsim.trials.running.opening import open_source
from railsim.trials.running.session import Arrival

THREE_CONDITIONS = """
champions = []
driver_runs = 2
[defaults]
length_km = 1.5
stations = 1
seed = 1
[[conditions]]
name = "Clear"
weather = "clear"
[[conditions]]
name = "Rain"
weather = "rain"
[[conditions]]
name = "Fog"
weather = "fog"
"""
QUESTIONS = """
champions = []
driver_runs = 2
conditions = [{ name = "A", length_km = 0.6 }]
analysis.exclude = [{ measure = "about_age", below = 18 }]

[[questionnaires]]
name = "about"
when = "before"
questions = [
{ name = "agree", type = "consent", text = "You may stop at any time." },
{ name = "age", type = "number", text = "Your age", min = 16, max = 99 },
{ name = "driven", type = "choice", text = "Any?", options = ["Trains", "Cars"], multiple = true },
]

[[questionnaires]]
name = "effort"
when = "between"
score = "sum"
questions = [
{ name = "hard", type = "scale", text = "?", min = 1, max = 7, subscale = "strain", labels = [
  "Easy", "Hard"] },
{ name = "calm", type = "scale", text = "?", min = 1, max = 7, reverse = true, subscale = "strain"},
{ name = "lost", type = "choice", text = "Lost?", options = ["Never", "Often"], scores = [0, 3] },
]

[[questionnaires]]
name = "closing"
when = "after"
questions = [{ name = "remarks", type = "text", text = "Anything else?", optional = true }]
"""


class Dawdler(Driver):
    """Sets off late and presses the button for nothing, differently each time."""

    name = "dawdler"

    def __init__(self, seed):
        self._random = Random(seed)

    def finish(self, run):
        for _ in range(self._random.randrange(40, 200)):
            run.advance(Controls(brake=1.0, acknowledge=self._random.random() < 0.05))
        ReferenceDriver().finish(run)


def write_protocol(folder, text=THREE_CONDITIONS):
    path = folder / "study.toml"
    path.write_text(text, encoding="utf-8")
    return path


def new_trial(folder, text=THREE_CONDITIONS, name="trial"):
    return open_source(str(write_protocol(folder, text))).folder(folder / name)


def pilot(trial, participant_id, driver=None, note=""):
    driver = driver or ReferenceDriver()
    with closing(Arrival(trial, participant_id, note, driver.name).begin()) as session:
        session.stand_in(lambda condition: driver)


def drive_next(session, ticks=None):
    """The reference driver does the next drive, or stands for `ticks` and then gives up."""
    attempt = session.start_drive()
    if ticks is None:
        ReferenceDriver().finish(attempt.run)
    for _ in range(ticks or 0):
        attempt.run.advance(Controls())
    session.end_drive(attempt)
