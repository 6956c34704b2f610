"""Things that can be done to a driver, to see what follows."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from railsim.driving.brain import Brain, Link
from railsim.driving.run import Run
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
    return replace(journey, scenario=journey.scenario._replace(setup=setups[0]))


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
