"""The reference driver on equal terms. It has a network's readings, and knows its own train.

`python -m benchmarks.reference_habits` searches for the habits that score best.
"""

from typing import NamedTuple

from railsim.sim.compiler.kernel import clamp, entry_point, kernel
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.driver import sensors
from railsim.sim.driver.human_factors import RESTFUL_ATTENTION
from railsim.sim.driver.sensors import HALF_NEAR_M, SENSOR_COUNT, Sensor
from railsim.sim.driver.sleep import MICROSLEEP_GUARD_ATTENTION, MICROSLEEP_ONSET_KSS
from railsim.sim.railway import motion
from railsim.sim.railway.cab import controls_for
from railsim.sim.railway.lineside import lineside_at
from railsim.sim.scenario import Aspect, Scenario, Setup
from railsim.sim.state import Controls, State


class Habits(NamedTuple):
    stop_braking: float = 0.774  # the share of the brake that it plans on, for each kind of target
    red_braking: float = 0.789
    limit_braking: float = 0.853
    firmness: float = 4.786  # how sharply it corrects a difference from that plan
    gentle_below_mps: float = 4.251
    doubt_mps2: float = 0.146  # braking not counted on far ahead, where hills are unknown
    lead_s: float = 0.06  # how far it thinks ahead, beyond its reaction time
    settling_s: float = 3.934
    cruise_over_mps: float = 0.838  # the throttle holds this speed over the limit
    brake_over_mps: float = 0.416  # and the brake this one
    descent_m: float = 542.976  # it leaves room for what a descent this long will add
    time_price_wpkg: float = 6.36  # the energy that it will spend to save a second
    price_doubling_s: float = 33.359  # that price doubles for each such delay
    coasting_drag: float = 0.984
    steadiness: float = 0.052  # it leaves the handle alone for a smaller change


HABITS = Habits()
NEAR_M = 200.0
HOLDING_M = 1.0


class _Felt(NamedTuple):
    """The train now, and once a decision has had time to take effect."""

    speed_mps: float
    then_mps: float
    on_the_way_m: float
    gradient: float
    gradient_ahead: float
    rated_mps2: float
    brake_mps2: float
    time_price_wpkg: float


@entry_point
def decide(scenario: Scenario, state: State, values: Table, habits: Habits) -> Controls:
    sensors.read(scenario.setup, lineside_at(scenario, state), state, values, SENSOR_COUNT)
    is_pressing = state.acknowledge_pressed
    return _from_readings(scenario.setup, scenario.traction_mps2, values, habits, is_pressing)


@kernel
def _from_readings(
    setup: Setup, traction_mps2: Floats, values: Table, habits: Habits, is_pressing: bool
) -> Controls:
    """Of `setup`, it uses only its train's figures and its own reaction time."""
    felt = _feel(setup, values, habits)
    believes_red = _read(values, Sensor.signal_aspect) == Aspect.RED.value
    drag_mps2 = motion.drag_mps2(setup, felt.speed_mps, felt.gradient)
    force_mps2 = _cruising_mps2(setup, values, habits, felt, drag_mps2)
    for urgency, nearness, plan, is_stand in (
        (Sensor.stop_urgency, Sensor.stop_nearness, habits.stop_braking, True),
        (Sensor.signal_urgency, Sensor.signal_nearness, habits.red_braking, True),
        (Sensor.limit_urgency, Sensor.limit_nearness, habits.limit_braking, False),
        (Sensor.later_limit_urgency, Sensor.later_limit_nearness, habits.limit_braking, False),
    ):
        if believes_red or urgency != Sensor.signal_urgency:
            target = _read(values, urgency), _read(values, nearness), plan, is_stand
            force_mps2 = min(force_mps2, _approach_mps2(setup, habits, felt, drag_mps2, *target))

    full_mps2 = motion.full_traction_mps2(setup, traction_mps2, felt.speed_mps)
    handle = force_mps2 / (max(full_mps2, 1e-6) if force_mps2 > 0.0 else felt.brake_mps2)
    handle, held = clamp(handle, -1.0, 1.0), _read(values, Sensor.own_handle)
    if 0.0 < abs(handle) < 1.0 and abs(handle - held) < habits.steadiness:
        handle = held
    is_sleepy = _read(values, Sensor.sleepiness) > MICROSLEEP_ONSET_KSS
    attention = MICROSLEEP_GUARD_ATTENTION if is_sleepy else RESTFUL_ATTENTION
    if _read(values, Sensor.signal_nearness) > 0.75:
        attention = 1.0
    # It lets go at once: a horn that follows the vigilance alarm needs a press of its own.
    acknowledge = _read(values, Sensor.aws_alert) > 0.0 and not is_pressing
    return controls_for(handle, acknowledge, attention)


@kernel
def _read(values: Table, sensor: Sensor) -> float:
    return float(values[sensor.value, 0]) * 1.0


@kernel
def _feel(setup: Setup, values: Table, habits: Habits) -> _Felt:
    speed_mps, lag_s = _read(values, Sensor.current_speed), setup.reaction_s + habits.lead_s
    then_mps = max(0.0, speed_mps + _read(values, Sensor.acceleration) * lag_s)
    rated_mps2 = _read(values, Sensor.brake_rating)
    # A square is near enough to doubling, and unlike a power gives the same bits everywhere.
    haste = max(0.1, 1.0 + 0.5 * _read(values, Sensor.schedule_pressure) / habits.price_doubling_s)
    return _Felt(
        speed_mps,
        then_mps,
        0.5 * (speed_mps + then_mps) * lag_s,
        _read(values, Sensor.gradient),
        _read(values, Sensor.gradient_ahead),
        rated_mps2,
        rated_mps2 * _read(values, Sensor.rail_grip),
        habits.time_price_wpkg * haste * haste,
    )


@kernel
def _cruising_mps2(
    setup: Setup, values: Table, habits: Habits, felt: _Felt, drag_mps2: float
) -> float:
    """The force that holds the limit. Between the throttle's speed and the brake's, it coasts."""
    limit_mps = _read(values, Sensor.speed_limit)
    holding_mps2 = (
        drag_mps2 + (limit_mps + habits.brake_over_mps - felt.then_mps) / habits.settling_s
    )
    if holding_mps2 < 0.0:
        return holding_mps2
    descent_mps2 = max(0.0, -motion.drag_mps2(setup, felt.speed_mps, felt.gradient_ahead))
    free_mps = min(descent_mps2 * habits.descent_m / limit_mps, 0.3 * limit_mps)
    short_mps = limit_mps + habits.cruise_over_mps - free_mps - felt.then_mps
    return clamp(drag_mps2 + short_mps / habits.settling_s, 0.0, holding_mps2)


@kernel
def _approach_mps2(
    setup: Setup,
    habits: Habits,
    felt: _Felt,
    drag_mps2: float,
    urgency: float,
    nearness: float,
    plan: float,
    is_stand: bool,
) -> float:
    """The most force that one target allows: any, none while it coasts, or some brake."""
    distance_m = HALF_NEAR_M / nearness - HALF_NEAR_M
    speed_mps, then_mps = felt.speed_mps, felt.then_mps
    if is_stand and distance_m < HOLDING_M and (then_mps < 0.1 or distance_m <= 0.0):
        return -felt.brake_mps2
    if not is_stand and urgency == 0.0:
        return setup.adhesion_mps2
    # How much kinetic energy has to go tells it the speed that a limit asks for.
    excess_jpkg = urgency * felt.rated_mps2 * distance_m
    excess_jpkg = 0.5 * speed_mps * speed_mps if is_stand else excess_jpkg
    excess_jpkg += 0.5 * (then_mps * then_mps - speed_mps * speed_mps)
    room_m = max(distance_m - felt.on_the_way_m, 0.05 if is_stand else then_mps * habits.lead_s + 1)
    needed_mps2 = max(0.0, excess_jpkg) / room_m

    far = distance_m / (distance_m + NEAR_M)
    slope = felt.gradient + far * (felt.gradient_ahead - felt.gradient)
    helping_mps2 = motion.drag_mps2(setup, 0.7 * speed_mps, slope)
    net_mps2 = felt.brake_mps2 + min(helping_mps2, drag_mps2) - far * habits.doubt_mps2
    planned_mps2 = plan * max(net_mps2, 0.02)
    firmness = 1.0 + (habits.firmness - 1.0) * min(1.0, (0.5 + speed_mps) / habits.gentle_below_mps)
    slowing_mps2 = planned_mps2 + firmness * (needed_mps2 - planned_mps2)
    if slowing_mps2 > min(0.0, drag_mps2):
        braking_mps2 = drag_mps2 - slowing_mps2
        return braking_mps2 if speed_mps < 2.0 else min(braking_mps2, 0.0)

    # More speed now would only be braked away, and buys time only until the braking begins.
    coast_m = room_m - excess_jpkg / planned_mps2
    saves_little = coast_m * felt.time_price_wpkg < speed_mps * speed_mps * speed_mps
    if saves_little and needed_mps2 > habits.coasting_drag * helping_mps2:
        return 0.0
    return (
        setup.adhesion_mps2 if distance_m > NEAR_M else drag_mps2 - slowing_mps2 + 0.02 * distance_m
    )
