"""The short runs that everyone drives alike: the tutorial, the ladder's rungs and the challenge."""

from functools import cache
from typing import NamedTuple

from railsim.files.checking import unknown
from railsim.files.errors import UserError
from railsim.scenarios.experiments.experiment import HUMAN_EXPERIMENT, Experiment, load_experiment

RIVALS = ("novice", "learner", "improver", "autopilot", "champion")
"""The bundled drivers that the ladder climbs past, from its foot."""


class Course(NamedTuple):
    title: str
    blurb: str
    rival: str
    seed: int
    length_km: float
    limits_kmh: tuple[int, ...]
    clock_h: float
    stations: int = 1
    has_red: bool = True
    has_train_ahead: bool = False
    weather: str = "clear"
    zone_km: tuple[float, float] = (2.5, 7)  # how long a limit lasts

    @property
    def name(self) -> str:
        return self.title.lower().replace(" ", "-")

    def experiment(self) -> Experiment:
        return _experiment_of(self)


@cache
def _experiment_of(course: Course) -> Experiment:
    return load_experiment(HUMAN_EXPERIMENT).varied(
        name=course.name,
        description=course.blurb,
        world={"weather": course.weather, "clock_h": [course.clock_h] * 2},
        route={
            "length_km": course.length_km,
            "stations": course.stations,
            "limits_kmh": list(course.limits_kmh),
            "zone_km": list(course.zone_km),
        },
        signalling={} if course.has_red else {"held_reds_per_50_km": 0},
    )


TUTORIAL = Course(
    "Tutorial",
    "An instructor talks you through the handle, the signals, the horn and your first stop.",
    RIVALS[0],
    seed=17,
    length_km=2.8,
    limits_kmh=(60, 80),
    clock_h=10,
)
CHALLENGE = Course(
    "Challenge",
    "A caution, a red and a station, for a place on the leaderboard.",
    RIVALS[-1],
    seed=2,
    length_km=1.5,
    limits_kmh=(60, 80),
    clock_h=16,
    has_train_ahead=True,
)
LADDER = (
    Course(
        "First stop",
        "Set off, and stop at the board.",
        RIVALS[0],
        seed=0,
        length_km=0.9,
        limits_kmh=(60,),
        clock_h=9,
        has_red=False,
    ),
    Course(
        "Two stations",
        "Keep to the limits, and to time.",
        RIVALS[1],
        seed=4,
        zone_km=(0.6, 1.0),
        length_km=2.0,
        limits_kmh=(40, 60),
        clock_h=12,
        stations=2,
        has_red=False,
    ),
    Course(
        "Red signal",
        "The horn, and a wait at a red.",
        RIVALS[2],
        seed=2,
        length_km=2.0,
        limits_kmh=(60, 80),
        clock_h=18.5,
    ),
    Course(
        "Wet rails",
        "Rain weakens your brakes.",
        RIVALS[3],
        seed=3,
        length_km=3.0,
        limits_kmh=(60, 80),
        clock_h=14,
        stations=2,
        weather="rain",
    ),
    Course(
        "Fog",
        "Late signals, and no advice.",
        RIVALS[4],
        seed=4,
        length_km=3.0,
        limits_kmh=(60, 80),
        clock_h=7.5,
        stations=2,
        weather="fog",
    ),
)
COURSES = {course.name: course for course in (TUTORIAL, *LADDER, CHALLENGE)}


def find_course(name: str) -> Course:
    """By its name, its title or its number on the ladder."""
    rungs = {str(number): course for number, course in enumerate(LADDER, 1)}
    if course := (COURSES | rungs).get("-".join(name.lower().replace("_", " ").split())):
        return course
    raise UserError(unknown("course", name, list(COURSES)))
