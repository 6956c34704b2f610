"""Small lines, plain trains and scripted drivers, for telling physical stories."""

from dataclasses import replace
from functools import cache

import numpy as np

from railsim.driving.convoy import alone
from railsim.driving.drivers import Driver, ReferenceDriver
from railsim.driving.run import Run
from railsim.driving.scorecard import scorecard_of
from railsim.driving.sensing import SensedRun
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.scenarios.routes.route_file import RouteFile
from railsim.scenarios.train import Train
from railsim.sim.driver import equal_reference
from railsim.sim.driver.reference import decide
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.evaluator import new_values
from railsim.sim.state import Controls

REFERENCE = ReferenceDriver()
POWER, COAST, BRAKE = Controls(throttle=1.0), Controls(), Controls(brake=1.0)

bundled = cache(load_experiment)
STANDARD_SENSORS = bundled("railsim").network.sensors


class FunctionDriver(Driver):
    """Asks a Python function for each tick's controls."""

    def __init__(self, decide, name="function"):
        self.name = name
        self._decide = decide

    def finish(self, run):
        while not run.is_over:
            run.advance(self._decide(run))


def line_data(stops_m=(10_000,), limits_kmh=((0, 108),), gradients_permil=((0, 0),)):
    return {
        "metadata": {"id": "test_line"},
        "stops": {"unit": "m", "values": [0, *stops_m]},
        "speed limits": {"units": {"position": "m", "velocity": "km/h"}, "values": limits_kmh},
        "gradients": {"units": {"position": "m", "slope": "permil"}, "values": gradients_permil},
    }


def line(*arguments, **named):
    """By default 10 km, level, at 30 m/s."""
    return RouteFile.model_validate(line_data(*arguments, **named))


def plain_train(**changes):
    """0.5 m/s² at any speed, brakes of 0.75 and 1 m/s², no resistance and no delay."""
    figures = {
        "name": "Plain",
        "length_m": 100,
        "mass_t": 100,
        "max_speed_kmh": 200,
        "service_brake_mps2": 0.75,
        "build_up_s": 0.1,
        "davis_a_n": 0,
        "davis_b_n_per_mps": 0,
        "davis_c_n_per_mps2": 0,
        "tractive_effort_kmh_kn": [(0, 50)],
    }
    return Train(**figures | changes)


def freight_train():
    """Starts on no more than about 18 permil, and has weak, slow brakes."""
    return plain_train(
        name="Freight",
        length_m=400,
        mass_t=900,
        max_speed_kmh=80,
        service_brake_mps2=0.225,
        build_up_s=3,
        davis_a_n=13_000,
        davis_c_n_per_mps2=30,
        tractive_effort_kmh_kn=[(0, 180), (15, 140), (30, 75), (50, 45), (80, 27)],
    )


def empty_line(
    route=None, train=None, *, seed=0, held_reds=0, weather="clear", base="railsim", **changes
):
    """A journey with no other train on it."""
    experiment = bundled(base).varied(
        line=route or line(),
        train=train or plain_train(),
        world={"weather": weather},
        signalling={"held_reds_per_50_km": held_reds},
    )
    return alone(make_journey(experiment.varied(**changes), seed))


def with_signal(journey, index, **fields):
    signals = journey.scenario.signals.copy()
    for name, value in fields.items():
        signals[name][index] = value
    return replace(journey, scenario=journey.scenario._replace(signals=signals))


def rolling(journey, speed_mps):
    """A run that leaves the origin at speed, with the brakes off."""
    run = Run(journey)
    run.state.speed_mps, run.state.brake_level = speed_mps, 0.0
    return run


def hold(run, controls, seconds):
    for _ in range(round(seconds / run.journey.scenario.setup.tick_s)):
        run.advance(controls)
    return run.state


def hold_until(run, controls, has_happened):
    """Keep the handles still, but answer any horn."""
    while not has_happened(run.state):
        assert not run.is_over, "the run ended first"
        run.advance(controls._replace(acknowledge=run.state.horn))
    return run.state


def reference_until(journey, happens):
    """The reference driver's run, cut at the first tick for which `happens(trace)` is true."""
    run = REFERENCE.drive(journey)
    return run.branch(np.flatnonzero(happens(run.trace))[0])


def reference_except(**changes):
    """The reference driver with some controls replaced, by values or by functions of the state."""

    def controls(run):
        state = run.state
        new = {name: new(state) if callable(new) else new for name, new in changes.items()}
        return reference_decision(run)._replace(**new)

    return FunctionDriver(controls)


def reference_decision(run):
    scenario = run.journey.scenario
    if scenario.setup.has_limits:
        values = new_values(REFERENCE.network)
        return equal_reference.decide(scenario, run.state, values, equal_reference.HABITS)
    return decide(scenario, run.state)


def card_of(run):
    return scorecard_of(run.journey, run.trace)


def readings_of(run):
    """Every sensor's, in SI, with none saturated."""
    low, high = -2000.0, 2000.0
    sensed = SensedRun(run, {sensor.name: (low, high) for sensor in Sensor})
    readings = low + sensed.readings().astype(float) * (high - low)
    return dict(zip(Sensor.__members__, readings, strict=True))
