"""A finished run to show, and the choices that lead to one."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from railsim.driving.convoy import alone
from railsim.driving.drivers import Driver, NetworkDriver, ReferenceDriver
from railsim.driving.ghost import Ghost
from railsim.driving.incidents import Incident, incidents_of
from railsim.driving.run import Run
from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.files.errors import UserError
from railsim.files.reading import read_json, read_toml
from railsim.paths import typed_path
from railsim.scenarios import MAX_SEED
from railsim.scenarios.bundled import is_reference
from railsim.scenarios.experiments.courses import Course
from railsim.scenarios.experiments.experiment import HUMAN_EXPERIMENT, Experiment, railway_of
from railsim.scenarios.journey import Journey
from railsim.scenarios.train import Train
from railsim.storage.catalogue import BEST_CHAMPION, Entrant, open_driver, open_journey
from railsim.storage.recording import RECORDING_SUFFIX, load_recording
from railsim.ui.playback.moment import Moment


@dataclass(frozen=True, eq=False)
class Replay:
    name: str  # of whoever drove
    blurb: str
    experiment: Experiment
    run: Run
    driver: Driver | None = None  # who drove the ticks that no person did, if that is known
    rival: Ghost | None = None
    saved_card: Scorecard | None = None  # a recording keeps the score that it was given

    @property
    def end_s(self) -> float:
        return float(self.run.state.time_s)

    @cached_property
    def card(self) -> Scorecard:
        return self.saved_card or scorecard_of(self.run.journey, self.run.trace)

    @cached_property
    def incidents(self) -> list[Incident]:
        return incidents_of(self.run.journey, self.run.trace)

    @cached_property
    def has_brain(self) -> bool:
        """A network that can be shown drove at least a part."""
        return isinstance(self.driver, NetworkDriver) and not self.run.trace["by_person"][1:].all()

    @property
    def where(self) -> str:
        journey = self.run.journey
        behind = [f"behind {name}" for name in journey.drivers_ahead[:1]]
        return " · ".join([journey.route.name, journey.weather, self.experiment.name, *behind])

    @property
    def duration(self) -> str:
        minutes = max(1, round(self.run.journey.scenario.setup.timetable_s / 60))
        return f"About {minutes} minute{'s' * (minutes > 1)}"

    def time_of(self, tick: int) -> float:
        return float(tick * self.run.journey.scenario.setup.tick_s)

    def moment(self, time_s: float) -> Moment:
        ghost_m = self.rival.position_m(time_s) if self.rival else None
        moment = Moment(self.run.journey, self.run.trace, time_s, ghost_m=ghost_m)
        return moment if moment.next_state.by_person else replace(moment, driver=self.driver)

    def as_ghost(self) -> Ghost:
        return Ghost(self.name if self.driver else f"{self.name} (recorded)", self.run)

    def raced_by(self, driver: Driver) -> Ghost:
        return Ghost(driver.name, driver.drive(self.run.journey))

    def rival_or_default(self) -> Ghost:
        """A network is compared with the reference driver, and anyone else with the champion."""
        if self.rival:
            return self.rival
        return self.raced_by(
            ReferenceDriver() if self.has_brain else open_driver(BEST_CHAMPION).driver
        )


@dataclass(frozen=True)
class RunChoice:
    """Who drives where. What is left as None comes from the driver's own experiment."""

    driver: str | Path = BEST_CHAMPION
    seed: int = 0
    experiment: str | Path | None = None
    weather: str | None = None
    route: Path | None = None
    train: str | Path | None = None
    behind: str | Path | None = None

    def read_files(self) -> tuple[Entrant, Experiment]:
        entrant = open_driver(self.driver)
        base = self.experiment or entrant.experiment
        chosen = railway_of(base, self.route, self.train, self.weather)
        if self.behind:
            open_driver(self.behind)
            chosen = chosen.varied(signalling={"trains_ahead": [str(self.behind)]})
        return entrant, chosen

    def replay(self) -> Replay:
        entrant, experiment = self.read_files()
        return replay_of(entrant, experiment, open_journey(experiment, self.seed))

    def recorded(self) -> Replay | None:
        """The recording that was named in place of a driver, if one was."""
        if not is_recording(self.driver):
            return None
        if self != RunChoice(self.driver):
            raise UserError(f"{self.driver}: a recording has its own route, weather and train")
        return recorded_replay(typed_path(self.driver))

    def next_route(self) -> RunChoice:
        return replace(self, seed=(self.seed + 1) % (MAX_SEED + 1))

    def with_driver(self, driver: str | Path) -> RunChoice:
        """In its own experiment. The reference driver has none, and joins the champion's."""
        experiment = HUMAN_EXPERIMENT if is_reference(driver) else None
        return replace(self, driver=driver, experiment=experiment)

    def with_file(self, path: Path) -> RunChoice:
        """The choice with a champion, route, train or experiment file in its proper place."""
        if path.suffix.lower() == ".json":
            if "stops" in read_json(path):
                return replace(self, route=path)
            return self.with_driver(path)
        if path.suffix.lower() == ".toml":
            if read_toml(path).keys() & (
                Train.model_fields.keys() - Experiment.model_fields.keys()
            ):
                return replace(self, train=path)
            return replace(self, experiment=path)
        if is_recording(path):
            raise UserError(f"{path}: close this dialog first to play a recording")
        raise UserError(
            f"{path}: expected a champion or route (.json), a train or experiment (.toml), "
            f"or a recording ({RECORDING_SUFFIX})"
        )


OPENING_CHOICE = RunChoice(seed=118)
"""A clear morning, with a red in the second minute and not far to the first station."""


def replay_of(entrant: Entrant, experiment: Experiment, journey: Journey) -> Replay:
    driver, champion = entrant.driver, entrant.champion
    if champion is None:
        blurb = "Written rules, driving as a professional would"
    elif champion.twin:
        blurb = champion.twin.description
    elif champion.generation is None:
        blurb = "A neural network"
    else:
        blurb = f"Evolved over {champion.generation:,} generation{'s' * (champion.generation != 1)}"
    run = driver.drive(journey)
    return Replay(driver.name, blurb, experiment, run, driver)


def course_journey(course: Course) -> Journey:
    journey = open_journey(course.experiment(), course.seed)
    return journey if course.has_train_ahead else alone(journey)


def course_replay(course: Course, driver: str | Path | None = None) -> Replay:
    """With no driver named, the run of the course's own rival."""
    entrant = open_driver(driver or course.rival)
    return replay_of(entrant, course.experiment(), course_journey(course))


def is_recording(name_or_path: str | Path) -> bool:
    return Path(name_or_path).suffix.lower() == RECORDING_SUFFIX


def recorded_replay(path: Path) -> Replay:
    recording = load_recording(path)
    header, run = recording.header, recording.run()
    blurb = (
        f"{'Interrupted recording' if recording.was_interrupted else 'Recording'}: {header.name}"
    )
    return Replay(header.driver, blurb, header.experiment, run, saved_card=header.scorecard)
