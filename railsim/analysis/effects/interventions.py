"""Things that can be done to a driver, to see what follows."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from railsim.driving.brain import Brain, Link
from railsim.driving.run import Run
from railsim.scenarios.builder import SIGHTING_M
from railsim.scenarios.experiments.settings import Weather
from railsim.scenarios.journey import Journey
from railsim.sim.driver.sleep import sleepiness_kss

SLEEPLESS_H = 24.0


def without_links(
    brain: Brain, links: Collection[Link], levels: Mapping[str, float] | None = None
) -> Brain:
    """The brain less some of its own links, with their sources' `levels` folded into biases."""
    nodes = brain.outputs | brain.hidden
    for link in links:
        bias = nodes[link.target].bias + link.weight * (levels or {}).get(link.source, 0.0)
        nodes[link.target] = nodes[link.target].model_copy(update={"bias": bias})
    gone = set(map(id, links))
    changes = {
        "outputs": {name: nodes[name] for name in brain.outputs},
        "hidden": {name: nodes[name] for name in brain.hidden},
        "links": tuple(link for link in brain.links if id(link) not in gone),
    }
    return brain.model_copy(update=changes)


def with_setup(journey: Journey, **changes: float) -> Journey:
    """The same line, timetable and luck, with some of its scalars changed."""
    setups = np.array([journey.scenario.setup])
    for name, value in changes.items():
        setups[name] = value
    return _with(journey, setup=setups[0])


def seeing_as_in(journey: Journey, weather: Weather) -> Journey:
    """Only the view changes, and the rails keep their grip."""
    sighting_m = SIGHTING_M[weather]
    return with_setup(journey, sighting_m=sighting_m, visibility=sighting_m / SIGHTING_M["clear"])


def with_red_cleared(journey: Journey, signal: int) -> Journey:
    signals = journey.scenario.signals.copy()
    signals["hold_s"][signal] = 0.0
    return _with(journey, signals=signals)


def with_time_in_hand(journey: Journey, share: float) -> Journey:
    """The journey with a timetable that allows a share longer for running."""
    sections, stations = journey.scenario.sections.copy(), journey.scenario.stations.copy()
    stations["due_s"] += share * np.interp(
        stations["stop_m"], sections["start_m"], sections["due_s"]
    )
    sections["due_s"] *= 1 + share
    sections["pace_s_per_m"] *= 1 + share
    return _with(journey, sections=sections, stations=stations)


def awake_for(journey: Journey, awake_h: float, clock_h: float) -> Journey:
    """The journey for a driver whom sleepiness tires, and may send to sleep."""
    hours = {"start_awake_h": awake_h, "start_clock_h": clock_h}
    return with_setup(journey, **hours, circadian_fatigue=True, microsleeps=True)


def tired_out(run: Run) -> Run:
    """The run so far, with a driver who from now on is worn out and has missed a night's sleep."""
    setup = run.journey.scenario.setup
    awake_h, hours = setup.start_awake_h + SLEEPLESS_H, run.state.time_s / 3600
    tired = Run(awake_for(run.journey, awake_h, setup.start_clock_h), run.trace)
    tired.state.weariness = tired.state.strain = 1.0
    tired.state.sleepiness_kss = sleepiness_kss(setup.start_clock_h + hours, awake_h + hours)
    return tired


def _with(journey: Journey, **tables: Any) -> Journey:
    return replace(journey, scenario=journey.scenario._replace(**tables))
