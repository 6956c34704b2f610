"""From recordings to a twin: an ordinary champion that says whose drives it came from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from railsim.driving.brain import Brain
from railsim.driving.drivers import NetworkDriver
from railsim.driving.scorecard import summarise
from railsim.evolution.scoring.crew import open_crew
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import HUMAN_EXPERIMENT, Experiment, load_experiment
from railsim.sim.scenario import Scenario
from railsim.storage.catalogue import BEST_CHAMPION, evaluate, open_driver, open_journey
from railsim.storage.champion import Champion
from railsim.storage.recording import Recording
from railsim.storage.settings import NO_NAME
from railsim.storage.twin_origin import HeldOut, Likeness, TwinOrigin
from railsim.twins.evolving.fitting import Fitting
from railsim.twins.likeness import runs_of, speed_gap_kmh
from railsim.twins.own_driving import OwnDriving, distance_km
from railsim.twins.reaction import reaction_of
from railsim.twins.sources import Source, drivers_of, sources_of, split_for_test

GENERATIONS = 260
PRACTICE_ROUTES, TEST_ROUTES = 60, 100
_PRACTICE = (
    ({"length_km": 3, "stations": 2, "zone_km": [0.8, 2]}, 20),
    ({"length_km": 4.5, "stations": 1, "limits_kmh": [60, 110], "zone_km": [2, 3.5]}, 6),
)
"""Routes and their held reds in 50 km: one kind full of stops, and one with room for speed."""
FEW_CUES = 3
MADE_HOW = (
    "It was not evolved from nothing: its network is a hand-made set of railway reflexes, whose "
    "weights were evolved to resemble those drives."
)


class Progress(NamedTuple):
    share: float  # of all the work
    is_test: bool  # the twin now evolving is the one that a drive is hidden from
    brain: Callable[[], Brain]


class Made(NamedTuple):
    champion: Champion
    generations: int
    ticks: int


def home_of(recordings: Sequence[Recording]) -> Experiment:
    """The usual railway on equal terms, with the train and tick of the last recording."""
    own = recordings[-1].header.experiment
    home = load_experiment(HUMAN_EXPERIMENT).varied(world={"tick_s": own.world.tick_s})
    return home.model_copy(update={"train": own.train})


def make_twin(
    recordings: Sequence[Recording],
    experiment: Experiment | None = None,
    *,
    of: str = "",
    seed: int = 0,
    generations: int = GENERATIONS,
    workers: int = 1,
    command: str | None = None,
    on_progress: Callable[[Progress], object] = lambda _: None,
) -> Made:
    """`experiment` is where the twin is tested, and where it drives unless told otherwise.

    `of` names the driver, in place of the recordings' own word.
    """
    sources, notices = sources_of(recordings)
    experiment = experiment or home_of(recordings)
    open_journey(experiment, 0)  # so that any refusal comes before the work
    drives, split = [each.drive for each in sources], split_for_test(sources)
    shown = [*([split.shown] if split else []), drives]
    fittings, practice = [], _practice(sources)
    with open_crew(workers) as crew:
        for done, some in enumerate(shown):
            fittings.append(fitting := Fitting(some, practice, seed, crew))
            for share in fitting.evolve(generations):
                on_progress(
                    Progress((done + share) / len(shown), some is not drives, fitting.brain)
                )

    held_out = split and HeldOut(
        **dict(_likeness(fittings[0].brain(), [split.held_out])),
        name=split.name,
        fitted_km=distance_km(split.shown),
        is_new_route=split.is_new_route,
    )
    brain, of = fittings[-1].brain(), of or drivers_of(sources)
    origin = TwinOrigin(
        of="you" if of == NO_NAME else of,
        drives=tuple(each.described() for each in sources),
        fitted=_likeness(brain, drives),
        held_out=held_out,
        notices=(*notices, *_reaction_notices(drives)),
    )
    experiment = _with_driver(experiment, brain)
    champion = Champion(
        name="Your twin" if of == NO_NAME else f"Twin of {of}",
        note=f"{origin.description}. {MADE_HOW}",
        command=command,
        seed=seed,
        test=summarise(list(evaluate(NetworkDriver(brain), experiment, range(TEST_ROUTES)))),
        twin=origin,
        brain=brain,
        experiment=experiment,
    )
    return Made(champion, generations, sum(fitting.ticks for fitting in fittings))


def _practice(sources: Sequence[Source]) -> list[Scenario]:
    """Short routes in no weather but the drives' own."""
    railways = [
        home_of([each.recording]).varied(
            world={"weather": each.drive.journey.weather},
            route=route,
            signalling={"held_reds_per_50_km": reds},
        )
        for each in sources[-PRACTICE_ROUTES // len(_PRACTICE) :]
        for route, reds in _PRACTICE
    ]
    return [
        make_journey(railways[seed % len(railways)], seed, "training").scenario
        for seed in range(PRACTICE_ROUTES)
    ]


def _likeness(brain: Brain, drives: Sequence[OwnDriving]) -> Likeness:
    twin_kmh, champion_kmh = (
        round(speed_gap_kmh(drives, runs_of(driver, drives)), 2)
        for driver in (NetworkDriver(brain), open_driver(BEST_CHAMPION).driver)
    )
    km = round(distance_km(drives), 3)
    return Likeness(distance_km=km, twin_kmh=twin_kmh, champion_kmh=champion_kmh)


def _reaction_notices(drives: Sequence[OwnDriving]) -> list[str]:
    if not (reaction := reaction_of(drives)):
        return ["Nothing showed a reaction time, so the twin has the usual one."]
    if not reaction.is_to_horn:
        return ["No horn sounded, so the reaction time is a rough one, from setting off."]
    horns = f"{reaction.cues} horn{'s' * (reaction.cues > 1)}"
    return [f"The reaction time rests on only {horns}."] * (reaction.cues < FEW_CUES)


def _with_driver(experiment: Experiment, brain: Brain) -> Experiment:
    network = {
        "sensors": list(brain.sensors),
        "ranges": brain.sensors,
        "outputs": list(brain.outputs),
    }
    limits = brain.limits and brain.limits.model_dump()
    return experiment.varied(network=network, driver={"limits": limits})
