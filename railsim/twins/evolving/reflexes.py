"""The network that every twin has: a few railway reflexes, whose weights follow from its traits.

A handful of drives cannot settle a free network's hundreds of weights, but can settle these.
"""

import numpy as np

from railsim.sim.driver.human_factors import RESTFUL_ATTENTION
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import HALF_NEAR_M, Sensor
from railsim.twins.evolving.sketch import Sketch, Sum
from railsim.twins.evolving.traits import Traits

_SHARE, _SPEED, _URGENCY, _SLOPE = (0.0, 1.0), (0.0, 100.0), (0.0, 2.0), (-0.05, 0.05)
RANGES = {
    **dict.fromkeys(("current_speed", "speed_limit", "next_speed_limit"), _SPEED),
    "signal_aspect": (0.0, 3.0),
    "aws_alert": _SHARE,
    **dict.fromkeys(("stop_urgency", "signal_urgency"), _URGENCY),
    **dict.fromkeys(("limit_urgency", "later_limit_urgency"), _URGENCY),
    **dict.fromkeys(("stop_nearness", "signal_nearness", "limit_nearness"), _SHARE),
    **dict.fromkeys(("gradient", "gradient_ahead"), _SLOPE),
    "own_handle": (-1.0, 1.0),
    "acceleration": (-1.5, 1.5),
    "rail_grip": _SHARE,
    "schedule_pressure": (-60.0, 60.0),
    "visibility": _SHARE,
}
_NEVER_MPS = 200.0  # which, added to a speed, puts it out of play
_USUAL_MPS = 10.0
_BRAKE_PER_SLOPE = 10.0  # gravity, as a share of a usual brake
_FOG_BELOW = 0.4
_HEED_LEAD_LAGS, _HEED_GAIN = 0.7, 0.6  # not traits, so that evolution cannot dull this reflex


def reflexes(traits: Traits, reaction_s: float, speeding_mps: float) -> Sketch:
    """`speeding_mps` is how far over a limit it may run before it brakes, whatever its traits."""
    net = Sketch(RANGES)
    read = net.reading
    lag_s = 0.75 + 1.5 * reaction_s  # a change of mind waits for the last one to arrive
    speed = read(Sensor.current_speed)
    speed_soon = speed + traits.lead_lags * lag_s * read(Sensor.acceleration)
    not_red = read(Sensor.signal_aspect)
    red_near = read(Sensor.signal_nearness) - not_red
    stand_near = net.larger("red_is_nearer", read(Sensor.stop_nearness), red_near)
    red_urgency = traits.red_urgency * (read(Sensor.signal_urgency) - 2.0 * not_red)
    stand_urgency = net.larger("red_is_urgent", read(Sensor.stop_urgency), red_urgency)
    limit_urgency = traits.limit_urgency * net.larger(
        "later_limit_is_urgent", read(Sensor.limit_urgency), read(Sensor.later_limit_urgency)
    )

    no_caution = net.excess("better_than_yellow", read(Sensor.signal_aspect) - 1.0)
    aim = _on_approach(net, traits, _aimed_speed(net, traits, no_caution), stand_near)
    too_slow = net.excess("too_slow", aim - speed_soon, _USUAL_MPS)
    too_fast = net.excess("too_fast", speed_soon - aim, _USUAL_MPS)
    room_m = HALF_NEAR_M * (1.0 - stand_near) + traits.docking_beyond_m
    docking = (speed_soon - room_m * (1 / (traits.docking_lags * lag_s))) * (
        traits.docking_gain / lag_s
    )

    easing = (too_fast - traits.slack_mps) * (traits.brake_gain / lag_s)
    easing = net.excess("easing", net.smaller("easing_in_full", easing, traits.most_easing))
    easing = net.larger("over_the_limit", easing, _heed_of_limit(net, speeding_mps, lag_s))
    urgency = net.larger("limit_is_urgent", stand_urgency, limit_urgency)
    brake = net.larger("braking_ahead", easing, _braking(net, traits, urgency, stand_near))
    brake = net.larger("docking", brake, docking)
    net.set(Output.brake, brake)

    pull = _pull(net, traits, too_slow - too_fast - _drift(net, traits, no_caution), lag_s)
    pull = net.smaller("creeping", pull, -1.0 * docking)
    coasting = _coasting(net, traits, stand_urgency, limit_urgency, stand_near)
    net.set(Output.throttle, pull - coasting - 10.0 * brake)
    net.set(Output.acknowledge_aws, read(Sensor.aws_alert))
    at_signal = net.excess("signal_is_near", read(Sensor.signal_nearness) - 0.6, 0.4)
    net.set(Output.attention, RESTFUL_ATTENTION + 2.0 * at_signal)
    return net


def _aimed_speed(net: Sketch, traits: Traits, no_caution: Sum) -> Sum:
    read = net.reading
    limit, aspect = read(Sensor.speed_limit), read(Sensor.signal_aspect)
    is_clear = net.excess("no_fog", read(Sensor.visibility) - _FOG_BELOW)
    mood = (
        traits.haste_mps_per_min / 60 * read(Sensor.schedule_pressure)
        + traits.descent_mps * 100 * read(Sensor.gradient_ahead)
        - traits.fog_mps * (1.0 - read(Sensor.visibility))
        - traits.margin_mps
    )
    wary = net.excess(
        "wary_of_fog", traits.fog_share * limit - 5 * _NEVER_MPS * is_clear, _USUAL_MPS
    )
    aim = traits.limit_share * limit + mood - wary
    aim -= np.clip(traits.fast_share, 0.0, 1.0) * net.excess(
        "fast", aim - traits.fast_mps, _USUAL_MPS
    )
    for name, share, is_better in (
        ("double_yellow", traits.double_yellow_share, net.excess("green", aspect - 2.0)),
        ("yellow", traits.yellow_share, no_caution),
        ("red", traits.red_share, aspect),
    ):
        given_up = np.maximum(share, 0.0) * (limit - traits.caution_floor_mps)
        aim -= net.excess(f"wary_of_{name}", given_up - _NEVER_MPS * is_better, _USUAL_MPS)
    aim = net.excess("cruising_speed", aim, 3 * _USUAL_MPS)

    to_stop, to_signal, to_board = (
        1.0 - read(sensor) + 3.0 * net.excess(f"{name}_is_far", 0.4 - read(sensor))
        for name, sensor in (
            ("stop", Sensor.stop_nearness),
            ("signal", Sensor.signal_nearness),
            ("limit", Sensor.limit_nearness),
        )
    )
    beyond_board = traits.limit_share * read(Sensor.next_speed_limit) - traits.margin_mps
    at_red = np.maximum(traits.platform_mps + traits.red_mps, 0.5) + _NEVER_MPS * aspect
    for name, allowed in (
        ("slowing_for_limit", beyond_board + traits.board_mps + traits.board_rise_mps * to_board),
        ("slowing_for_stop", traits.platform_mps + traits.platform_rise_mps * to_stop),
        ("slowing_for_red", at_red + traits.red_rise * traits.platform_rise_mps * to_signal),
    ):
        aim = net.smaller(name, aim, allowed, _USUAL_MPS)
    return aim


def _on_approach(net: Sketch, traits: Traits, aim: Sum, stand_near: Sum) -> Sum:
    """Some drivers slow down well before they have to, and run in at a steady speed."""
    too_soon = _too_soon(net, "too_soon_to_approach", stand_near, traits.approach_from_m)
    spare = net.excess("approaching", aim - traits.approach_mps - _NEVER_MPS * too_soon, _USUAL_MPS)
    slowed: Sum = aim - np.clip(traits.approach_share, 0.0, 1.0) * spare
    return slowed


def _too_soon(net: Sketch, name: str, nearness: Sum, from_m: float) -> Sum:
    """Above 0 until a place is that near."""
    return net.excess(name, 1.0 - nearness * (1 + from_m / HALF_NEAR_M))


def _heed_of_limit(net: Sketch, speeding_mps: float, lag_s: float) -> Sum:
    """Drives with no long descent cannot show the traits that a train must be held back."""
    read = net.reading
    speed_soon = read(Sensor.current_speed) + _HEED_LEAD_LAGS * lag_s * read(Sensor.acceleration)
    return (speed_soon - read(Sensor.speed_limit) - speeding_mps) * (_HEED_GAIN / lag_s)


def _braking(net: Sketch, traits: Traits, urgency: Sum, stand_near: Sum) -> Sum:
    """The brake that holds the urgency where this driver likes it."""
    read = net.reading
    hill = _BRAKE_PER_SLOPE * read(Sensor.gradient)
    slip = 1.0 - read(Sensor.rail_grip)
    liked: Sum = traits.braking * (
        1.0
        + traits.heed_of_hills * hill
        - traits.heed_of_grip * slip
        + 2.0 * traits.braking_per_mps * (read(Sensor.current_speed) - 15.0)
        + 2.0 * traits.braking_when_near * (stand_near - 0.6)
    )
    urgency_soon: Sum = urgency + traits.braking_lead * read(Sensor.acceleration)
    correction: Sum = traits.firmness * (urgency_soon - liked) + traits.braking * slip
    return urgency + correction - 0.5 * hill


def _drift(net: Sketch, traits: Traits, no_caution: Sum) -> Sum:
    """The speed that it lets go without braking."""
    limit, nearness = net.reading(Sensor.speed_limit), net.reading(Sensor.stop_nearness)
    too_soon = _too_soon(net, "too_soon_to_drift", nearness, traits.drift_from_m)
    for_stop = np.minimum(traits.drift_share, 0.8) * limit - _NEVER_MPS * too_soon
    for_caution = np.minimum(traits.caution_drift_share, 0.8) * limit - _NEVER_MPS * no_caution
    drift = net.excess("drifting_to_stop", for_stop, _USUAL_MPS)
    drift = net.larger("drifting_at_caution", drift, for_caution, _USUAL_MPS)
    crawling = net.excess("too_slow_to_drift", 5.0 - net.reading(Sensor.current_speed), 5.0)
    return net.excess("drifting", drift - 10.0 * crawling, _USUAL_MPS)


def _pull(net: Sketch, traits: Traits, short_mps: Sum, lag_s: float) -> Sum:
    read = net.reading
    off = net.excess("throttle_is_off", 1.0 - 5.0 * read(Sensor.own_handle))
    gliding = np.maximum(traits.glide_mps, 0.0) * net.smaller("brake_is_on", off, 1.0)
    hill = traits.hill_throttle * 100 * read(Sensor.gradient)
    wanted = (short_mps - gliding) * (traits.throttle_gain / lag_s) + traits.holding_throttle + hill
    most = traits.most_throttle + traits.throttle_per_mps * read(Sensor.current_speed)
    return net.excess("pulling", net.smaller("throttle_in_full", wanted, most))


def _coasting(
    net: Sketch, traits: Traits, stand_urgency: Sum, limit_urgency: Sum, stand_near: Sum
) -> Sum:
    read = net.reading
    begins = traits.coasting * traits.braking
    crawling = net.excess("crawling", traits.least_coasting_mps - read(Sensor.current_speed), 5.0)
    reluctance = (
        traits.coasting_per_min / 60 * read(Sensor.schedule_pressure)
        + traits.coasting_uphill * 100 * read(Sensor.gradient_ahead)
        - traits.coasting_per_mps * (read(Sensor.current_speed) - 20.0)
        + 0.2 * crawling
    )
    for_stand = stand_urgency + traits.coasting_when_near * (stand_near - 0.1) - begins
    for_limit = limit_urgency - begins * traits.limit_coasting
    return 30.0 * (
        net.excess("coasting_to_stand", for_stand - reluctance)
        + net.excess("coasting_to_limit", for_limit - reluctance)
    )
