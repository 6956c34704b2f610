"""The shortest running time of a train on a line, as timetable planners work it out."""

from typing import NamedTuple

import numpy as np

from railsim.scenarios.planning import gradients, physics, timing
from railsim.scenarios.planning.sections import lay_sections
from railsim.scenarios.routes.route import Route
from railsim.scenarios.train import Train
from railsim.sim.compiler.records import Floats, Table, new_record
from railsim.sim.scenario import Setup

STEP_M = 1.0


class Leg(NamedTuple):
    from_m: float
    to_m: float
    running_time_s: float
    top_speed_mps: float


class RunningTime(NamedTuple):
    running_time_s: float  # moving only: dwells are not included
    legs: tuple[Leg, ...]


def flat_out(route: Route, train: Train) -> tuple[Setup, Floats, Table, timing.FastestRun]:
    """Full traction on dry rail, a stand at every stop, and a constant total deceleration."""
    setup = new_record(Setup)
    traction_mps2 = physics.fit_train(setup, train, physics.DRY_ADHESION_MPS2)
    sections = lay_sections(route, setup, physics.top_speed_mps(train))
    gradients.refuse_impossible(
        setup, traction_mps2, sections, route.stops_m, train.name, route.name
    )
    run = timing.fastest_run(
        setup, traction_mps2, sections, route.stops_m, step_m=STEP_M, constant_braking=True
    )
    return setup, traction_mps2, sections, run


def shortest_running_time(route: Route, train: Train) -> RunningTime:
    *_, run = flat_out(route, train)
    ends_m = np.append(0.0, route.stops_m)
    ends = run.positions_m.searchsorted(ends_m)
    times_s, tops_mps = np.diff(run.times_s[ends]), np.maximum.reduceat(run.speeds_mps, ends[:-1])
    legs = np.column_stack([ends_m[:-1], ends_m[1:], times_s, tops_mps]).tolist()
    return RunningTime(float(run.times_s[-1]), tuple(Leg(*leg) for leg in legs))
