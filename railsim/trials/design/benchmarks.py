"""The compared drivers' runs of each of a design's drives."""

from random import Random

from railsim.analysis.effects.interventions import with_setup
from railsim.driving.convoy import behind
from railsim.driving.drivers import ReferenceDriver
from railsim.files.errors import blaming
from railsim.files.versioned import Document
from railsim.scenarios.builder import make_journey
from railsim.scenarios.journey import Journey
from railsim.storage.recording import Recording, recording_of
from railsim.trials.design.design import Design, PlannedDrive
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.run_measures import MEASURES

Runs = dict[str, list[float | None]]
"""One driver's runs of one drive: each measure's value in each run."""
_SHARED = [measure for measure in MEASURES if measure.compared and measure.compared.is_shared]


class Spread(Document):
    """How each compared driver's results on one drive vary with its luck."""

    KIND = "trial-spread"

    drivers: list[Runs]


def journey_of(drive: PlannedDrive) -> Journey:
    condition = drive.condition
    ahead = [each.driver() if each else ReferenceDriver() for each in condition.drivers_ahead]
    with blaming(f"condition '{condition.name}', route {drive.seed}"):
        return behind(make_journey(drive.experiment, drive.seed), ahead)


def drive_benchmarks(design: Design, drive: PlannedDrive) -> list[Recording]:
    """The reference driver's run of a drive, then each champion's."""
    journey, experiment = journey_of(drive), drive.experiment
    return [
        recording_of(driver.drive(journey), experiment, drive.condition.name, driver.name)
        for driver in design.compared_drivers()
    ]


def with_fresh_noise(journey: Journey, whose: object) -> Journey:
    """The same railway, on which a modelled driver glances, misjudges and nods off afresh."""
    draw = Random(f"noise {journey.scenario.setup.noise_seed} {whose}").random()
    return with_setup(journey, noise_seed=int(draw * 2**31))


def spread_of(design: Design, recordings: list[Recording]) -> Spread:
    """Each driver's recorded run, and as many more as the design asks for."""
    drivers = []
    for driver, first in zip(design.compared_drivers(), recordings, strict=True):
        runs = [shared_measures(RecordedDrive(first))]
        for number in range(1, design.driver_runs):
            run = driver.drive(with_fresh_noise(first.journey, number))
            runs.append(
                shared_measures(RecordedDrive(Recording(first.header, run.journey, run.trace)))
            )
        drivers.append({column: [run[column] for run in runs] for column in runs[0]})
    return Spread(drivers=drivers)


def shared_measures(recorded: RecordedDrive) -> dict[str, float | None]:
    return {measure.column: measure.value(recorded) for measure in _SHARED}
