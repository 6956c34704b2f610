from functools import cache

from benchmarks.scripted_styles import ScriptedDriver, ScriptedStyle, scripted_run
from railsim.driving.drivers import ReferenceDriver
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.recording import recording_of
from railsim.twins.own_driving import own_driving


@cache
def railway(length_km=3.0, **signalling):
    route = {"length_km": length_km, "stations": 2, "zone_km": [1, 2]}
    signalling = {"held_reds_per_50_km": 17} | signalling
    return load_experiment("human").varied(route=route, signalling=signalling)


@cache
def scripted(seed=0, length_km=3.0, driver="script", **style):
    run = scripted_run(ScriptedStyle(**style), make_journey(railway(length_km), seed))
    return recorded(run, driver)


def recorded(run, driver="script"):
    return recording_of(run, railway(), f"Drive {run.journey.seed}", driver)


def own(*runs):
    return [own_driving(run.journey, run.trace) for run in runs]


def taken_over(at_m, **style):
    """The reference driver sets off, and a scripted person drives on from a place."""
    journey = make_journey(railway(), 0)
    whole = ReferenceDriver().drive(journey)
    run = whole.branch(int(whole.trace["position_m"].searchsorted(at_m)))
    ScriptedDriver(ScriptedStyle(**style), journey).finish(run)
    return recorded(run, "Ada and reference")
