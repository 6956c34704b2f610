"""Drives the step-by-step simulation as fast as it will go, to compare with running times."""

from railsim.driving.convoy import alone
from railsim.driving.run import Run
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.driver.reference import handle_for
from railsim.sim.state import Controls

PLANNED_BRAKING = 0.97
"""What is left over makes up for the brakes' build-up."""


def drive_flat_out(experiment: Experiment, seed: int = 0) -> Run:
    """A run in clear weather, with every signal green."""
    clear = experiment.varied(world={"weather": "clear"}, signalling={"held_reds_per_50_km": 0})
    run = Run(alone(make_journey(clear, seed)))
    while not run.is_over:
        run.advance(_decide(run))
    return run


def _decide(run: Run) -> Controls:
    handle = handle_for(run.journey.scenario, run.state, PLANNED_BRAKING, 0.0)
    return Controls(max(handle, 0.0), max(-handle, 0.0), by_person=True)
