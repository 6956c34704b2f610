"""Makes the journey that an experiment and a seed stand for."""

from dataclasses import replace
from random import Random
from typing import Literal, get_args

import numpy as np

from railsim.files.errors import UserError, blaming
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.experiments.limits import setup_fields
from railsim.scenarios.experiments.settings import WEATHERS, Weather
from railsim.scenarios.journey import MAX_TICKS, Journey
from railsim.scenarios.planning import events, gradients, physics, timing
from railsim.scenarios.planning.calls import plan_calls
from railsim.scenarios.planning.junctions import diverging_limits, place_junctions
from railsim.scenarios.planning.route_generator import generate_route
from railsim.scenarios.planning.sections import lay_sections, work_at_jpkg
from railsim.scenarios.planning.signalling import build_signals, place_signals
from railsim.scenarios.planning.traffic import NO_TRAIN_AHEAD, with_train_ahead
from railsim.scenarios.routes.route import Restriction, Route
from railsim.scenarios.routes.station_names import station_names
from railsim.sim.compiler.records import Floats, Table, new_record, new_table
from railsim.sim.scenario import (
    CLEAR_SIGHTING_M,
    FAR_M,
    RED_STANDOFF_M,
    SCORE_VERSION,
    Rules,
    Scenario,
    Setup,
    Station,
)
from railsim.units import KMH_PER_MPS

Purpose = Literal["training", "validation", "test"]
"""Part of every seed, so the three kinds of route cannot overlap."""
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)

SIGHTING_M: dict[Weather, float] = {"clear": CLEAR_SIGHTING_M, "rain": 400.0, "fog": 180.0}
TERMINUS_APPROACH_M = 200.0
TRAIN_AHEAD_MARGIN = 0.05
TRAIN_AHEAD_SLACK_S = (10.0, 50.0)
TIME_LIMIT_FACTOR, TIME_LIMIT_GRACE_S = 2.0, 300.0
SAMPLE_SEEDS = range(20)
"""An experiment's time limit must suit these test routes. A rare slower one gets more time."""
EVENT_SAMPLE_SEEDS = range(100)
"""Its events must fit these. A rare training or validation route goes without one that does not."""


def make_route(experiment: Experiment, seed: int, purpose: Purpose = "test") -> Route:
    """A journey's route, without the limits that its junctions and terminus add."""
    slopes = make_journey(experiment, seed, purpose).route.gradients
    return replace(_drawn_route(experiment, seed, purpose), gradients=slopes)


def make_journey(experiment: Experiment, seed: int, purpose: Purpose = "test") -> Journey:
    """The seed decides the route, signals and noise. Hills that defeat the train are eased."""
    route = _drawn_route(experiment, seed, purpose)
    try:
        return _journey_on(route, experiment, seed, purpose)
    except gradients.ImpossibleLineError:
        if experiment.line:  # its hills stay, but an added limit may have spoiled a run-up
            experiment = experiment.varied(
                signalling={"junctions_per_50_km": 0, "terminus_limit_kmh": 0}
            )
        else:
            route = gradients.eased(route, experiment.train, _worst_adhesion_mps2(experiment))
    return _journey_on(route, experiment, seed, purpose)


def refuse_unworkable(experiment: Experiment) -> None:
    """Raise now any refusal that some seed would meet later."""
    _build_samples(experiment, EVENT_SAMPLE_SEEDS if experiment.events else SAMPLE_SEEDS)
    if (adhesion_mps2 := _worst_adhesion_mps2(experiment)) < physics.DRY_ADHESION_MPS2:
        is_low = adhesion_mps2 == physics.LOW_ADHESION_MPS2
        slippery = experiment.varied(
            world={"weather": "rain", "max_ticks": 0}, faults={"low_adhesion_chance": int(is_low)}
        )
        with blaming("with low adhesion" if is_low else "in rain"):
            make_journey(slippery, 0)


def _build_samples(experiment: Experiment, seeds: range = SAMPLE_SEEDS) -> None:
    for seed in seeds:
        make_journey(experiment, seed)


def _worst_adhesion_mps2(experiment: Experiment) -> float:
    if experiment.faults.low_adhesion_chance:
        return physics.LOW_ADHESION_MPS2
    can_rain = experiment.world.weather in ("rain", "mixed")
    return physics.WET_ADHESION_MPS2 if can_rain else physics.DRY_ADHESION_MPS2


def _drawn_route(experiment: Experiment, seed: int, purpose: Purpose) -> Route:
    if experiment.line:
        return experiment.line.to_route()
    return generate_route(experiment.route, f"Route {seed}", Random(f"route {purpose} {seed}"))


def _journey_on(route: Route, experiment: Experiment, seed: int, purpose: Purpose) -> Journey:
    random = Random(f"journey {purpose} {seed}")
    drawn_weather = WEATHERS[int(random.random() * len(WEATHERS))]
    weather = drawn_weather if experiment.world.weather == "mixed" else experiment.world.weather
    low_adhesion = random.random() < experiment.faults.low_adhesion_chance
    setup = _setup(experiment, route, weather, random)
    adhesion_mps2 = physics.WET_ADHESION_MPS2 if weather == "rain" else physics.DRY_ADHESION_MPS2
    traction_mps2 = physics.fit_train(
        setup, experiment.train, physics.LOW_ADHESION_MPS2 if low_adhesion else adhesion_mps2
    )

    top_mps = physics.top_speed_mps(experiment.train)
    sections = lay_sections(route, setup, top_mps)
    signals_m = place_signals(experiment, setup, traction_mps2, sections, route.stops_m, random)
    junctions = place_junctions(experiment.signalling.junctions_per_50_km, route, signals_m, random)
    restrictions = diverging_limits(junctions)
    if terminus_kmh := experiment.signalling.terminus_limit_kmh:
        from_m = route.length_m - TERMINUS_APPROACH_M
        restrictions.append(Restriction(from_m, FAR_M, terminus_kmh / KMH_PER_MPS))
    if restrictions:
        route = route.restricted(restrictions)
        sections = lay_sections(route, setup, top_mps)
    line = events.Line(route, setup, traction_mps2, sections, signals_m)
    placed = events.place_events(experiment, line, drops_misfits=purpose != "test")
    if placed:
        sections = events.sections_with(placed, route, setup, top_mps)
    gradients.refuse_impossible(
        setup, traction_mps2, sections, route.stops_m, experiment.train.name, route.name
    )
    signals = build_signals(experiment, sections, signals_m, route.stops_m, random)
    for junction in junctions:
        signals[junction.signal_index].diverges = junction.diverges
    events.set_reds(placed, signals)
    events.hide_in_fog(placed, signals)

    stations = _stations(sections, route.stops_m)
    tables = sections, signals, stations, NO_TRAIN_AHEAD
    scenario = Scenario(setup, traction_mps2, *tables, **events.tables_of(placed, sections))
    positions_m, fastest_s = _schedule(scenario, route.stops_m)
    is_sample = purpose == "test" and seed in SAMPLE_SEEDS
    setup.max_ticks = _ticks_allowed(experiment, setup, route, is_sample)
    setup.has_events = bool(placed or experiment.task)
    if experiment.task:
        calls = plan_calls(experiment.task, setup, Random(f"calls {purpose} {seed}"))
        scenario = scenario._replace(calls=calls)
    if experiment.world.rules != "rail-002":
        slack_s = random.uniform(*TRAIN_AHEAD_SLACK_S)
        if not events.of_kind(placed, *events.KINDS_WITH_AN_EMPTY_LINE):
            times_s = fastest_s * (1 + TRAIN_AHEAD_MARGIN)
            scenario = with_train_ahead(scenario, times_s, positions_m, slack_s)
    origin_name, *names = station_names(len(route.stops_m) + 1, random)
    return Journey(
        scenario=scenario,
        route=route,
        seed=seed,
        weather=weather,
        low_adhesion=low_adhesion,
        train_name=experiment.train.name,
        origin_name=origin_name,
        station_names=tuple(names),
        junctions=junctions,
        minimum_time_s=float(fastest_s[-1]),
        events=placed,
    )


def _setup(experiment: Experiment, route: Route, weather: Weather, random: Random) -> Setup:
    world, driver = experiment.world, experiment.driver
    return new_record(
        Setup,
        tick_s=world.tick_s,
        noise_seed=int(random.random() * 2**31),
        length_m=route.length_m,
        station_count=len(route.stops_m),
        dwell_s=world.dwell_s,
        aws_window_s=world.aws_window_s,
        sighting_m=SIGHTING_M[weather],
        visibility=SIGHTING_M[weather] / SIGHTING_M["clear"],
        familiarity=random.random(),
        start_clock_h=random.uniform(*world.clock_h) % 24,
        start_awake_h=random.uniform(*world.awake_h),
        attention_gate=driver.attention_gate,
        attention_costs=driver.attention_costs,
        pinned_attention=-1.0 if driver.pinned_attention is None else driver.pinned_attention,
        circadian_fatigue=driver.circadian_fatigue,
        microsleeps=driver.microsleeps,
        tpws=experiment.signalling.tpws,
        vigilance_device=experiment.signalling.vigilance_device,
        score_version=Rules.RAIL_002 if world.rules == "rail-002" else SCORE_VERSION,
        **setup_fields(driver.limits),
    )


def _ticks_allowed(experiment: Experiment, setup: Setup, route: Route, is_sample: bool) -> int:
    ticks = int((TIME_LIMIT_FACTOR * setup.timetable_s + TIME_LIMIT_GRACE_S) / setup.tick_s)
    if own_ticks := 0 if experiment.line else experiment.world.max_ticks:
        if own_ticks * setup.tick_s >= setup.timetable_s:
            return own_ticks
        fault = (
            f"world.max_ticks = {own_ticks} ends a run after {own_ticks * setup.tick_s:.0f} s, but "
            f"the timetable of '{route.name}' takes {setup.timetable_s:.0f} s; raise max_ticks, or "
            "set it to 0 for a limit that fits each route"
        )
    elif ticks <= MAX_TICKS:
        return ticks
    else:
        fault = (
            f"'{route.name}' takes {setup.timetable_s / 3600:.0f} hours, and a late run could pass "
            f"the limit of {MAX_TICKS:,} ticks; use a shorter line or a longer tick_s"
        )
    if is_sample:
        raise UserError(fault)
    _build_samples(experiment)
    return min(ticks, MAX_TICKS)


def _stations(sections: Table, stops_m: Floats) -> Table:
    return new_table(
        Station,
        len(stops_m) + 1,
        stop_m=np.append(stops_m, FAR_M),
        stop_work_jpkg=np.append(work_at_jpkg(sections, stops_m), FAR_M),
    )


def _schedule(scenario: Scenario, stops_m: Floats) -> tuple[Floats, Floats]:
    """Write the timetable, and return the fastest run's positions and times, waits included."""
    setup, traction_mps2, sections, signals, stations, *_ = scenario
    held = signals[signals["hold_s"] > 0], scenario.obstructions[:-1]
    holds_m = np.concatenate([table["position_m"] for table in held]) - RED_STANDOFF_M
    holds_s = np.concatenate([table["hold_s"] for table in held])
    stands_m = np.concatenate([stops_m, holds_m])
    fastest = timing.fastest_run(setup, traction_mps2, sections, stands_m)
    held_for_s = (stops_m[:, None] > holds_m) @ holds_s
    due_s = fastest.time_at_s(stops_m) * (1 + timing.TIMETABLE_MARGIN) + held_for_s
    unheld = timing.fastest_run(setup, traction_mps2, sections, stops_m)
    timing.write_timetable(sections, stops_m, unheld, due_s)
    stations["due_s"][:-1] = due_s + setup.dwell_s * np.arange(len(stops_m))
    setup.flat_out_jpkg = timing.traction_work_jpkg(setup, sections, fastest)
    setup.timetable_s = stations["due_s"][-2]
    waits_s = np.concatenate([np.full(len(stops_m), setup.dwell_s), holds_s])
    return fastest.positions_m, timing.with_waits_s(fastest, stands_m, waits_s)
