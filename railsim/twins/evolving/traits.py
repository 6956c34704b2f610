"""The numbers in which twins differ. Each has a usual value, and a spread among drivers."""

from typing import Any, NamedTuple

import numpy as np

from railsim.sim.compiler.records import Floats

MOST_SPREADS = 4.0
QUIRK_BEGINS, QUIRK_RARITY = 0.3, 5.0
"""A quirk is absent within this many spreads of 0, and having one costs this much, so that a twin
gets none that its drives do not call for."""


class _Trait(NamedTuple):
    usual: float
    spread: float
    is_quirk: bool = False
    is_ratio: bool = False  # the spread is then that of its logarithm


def _about(usual: float, spread: float) -> Any:
    return _Trait(usual, spread)


def _quirk(spread: float) -> Any:
    return _Trait(0.0, spread, is_quirk=True)


def _times(usual: float, spread: float) -> Any:
    return _Trait(usual, spread, is_ratio=True)


class Traits(NamedTuple):
    """A lag is the time that the driver's decisions take to tell. Urgencies are as the sensors'."""

    # The speed that it aims for.
    limit_share: Any = _about(0.95, 0.15)
    margin_mps: Any = _about(0.0, 2.0)
    fast_mps: Any = _times(18.0, 0.35)
    fast_share: Any = _quirk(0.35)  # of any speed above that, given up
    fog_mps: Any = _quirk(1.5)  # given up when nothing can be seen
    fog_share: Any = _quirk(0.1)  # of the limit, given up in fog
    haste_mps_per_min: Any = _quirk(0.4)
    descent_mps: Any = _quirk(0.4)  # given up for each 1% of descent ahead
    # Shares of the limit's excess over `caution_floor_mps`, given up at this aspect or a worse.
    double_yellow_share: Any = _quirk(0.25)
    yellow_share: Any = _quirk(0.3)
    red_share: Any = _quirk(0.25)
    caution_floor_mps: Any = _about(6.0, 5.0)
    # The speed that it allows itself at a place, and how that rises with distance from it.
    platform_mps: Any = _times(6.0, 0.7)
    platform_rise_mps: Any = _times(42.0, 0.5)
    red_mps: Any = _quirk(1.5)  # more than at a platform
    red_rise: Any = _times(1.0, 0.4)  # times that at a platform
    board_mps: Any = _about(0.0, 2.0)  # more than it will cruise at beyond the board
    board_rise_mps: Any = _times(22.0, 0.6)
    approach_from_m: Any = _times(550.0, 0.6)  # before a stop or a red
    approach_share: Any = _quirk(0.5)  # of any speed above `approach_mps`, given up from there on
    approach_mps: Any = _times(9.0, 0.4)
    # Holding that speed.
    lead_lags: Any = _times(0.7, 0.5)
    throttle_gain: Any = _times(0.6, 0.7)  # handle for each m/s, times the lag
    holding_throttle: Any = _about(0.1, 0.15)
    hill_throttle: Any = _about(0.1, 0.08)  # for each 1% of climb
    most_throttle: Any = _times(0.9, 0.5)
    throttle_per_mps: Any = _quirk(0.006)  # what speed adds to that most
    glide_mps: Any = _quirk(2.0)  # the speed that it lets go before it pulls again
    brake_gain: Any = _times(0.45, 0.7)
    slack_mps: Any = _times(0.8, 1.0)  # the excess that it bears before it brakes
    most_easing: Any = _times(0.6, 0.5)  # the most brake that it uses to come down to a speed
    # Braking for what lies ahead.
    braking: Any = _times(0.55, 0.5)  # the urgency that it holds
    red_urgency: Any = _times(1.0, 0.25)  # how much more urgent a red feels than a stop
    limit_urgency: Any = _times(1.0, 0.35)
    firmness: Any = _times(2.5, 0.7)
    braking_per_mps: Any = _quirk(0.006)
    braking_when_near: Any = _quirk(0.15)
    heed_of_hills: Any = _about(0.6, 0.5)
    heed_of_grip: Any = _about(0.7, 0.5)
    braking_lead: Any = _about(0.03, 0.05)
    # Coasting towards it.
    coasting: Any = _times(0.5, 1.0)  # the share of `braking` at which it shuts off for a stop
    limit_coasting: Any = _times(1.0, 0.7)  # times that
    coasting_when_near: Any = _quirk(0.4)
    coasting_per_min: Any = _quirk(0.1)  # less for lateness
    coasting_uphill: Any = _quirk(0.05)  # less for each 1% of climb
    coasting_per_mps: Any = _quirk(0.004)
    least_coasting_mps: Any = _times(7.0, 0.5)
    drift_from_m: Any = _times(1100.0, 0.6)
    drift_share: Any = _quirk(0.25)  # of its speed, which it lets go from that far off a stop
    caution_drift_share: Any = _quirk(0.2)  # and at a yellow or a red
    # The last few metres.
    docking_lags: Any = _times(2.2, 0.4)
    docking_gain: Any = _times(0.6, 0.5)
    docking_beyond_m: Any = _about(1.5, 2.0)


_USUAL, _SPREAD, _IS_QUIRK, _IS_RATIO = np.array(Traits()).T
TRAIT_COUNT = len(_USUAL)


def _in_effect(spreads: Floats) -> Floats:
    sizes = np.clip(np.abs(spreads) - QUIRK_BEGINS * _IS_QUIRK, 0.0, MOST_SPREADS)
    in_effect: Floats = np.sign(spreads) * sizes
    return in_effect


def rarity(spreads: Floats) -> Floats:
    """How unusual each row's driver is: the negative logarithm of its chance."""
    quirks = -np.expm1(-np.abs(_in_effect(spreads)) / QUIRK_BEGINS) @ _IS_QUIRK
    rarities: Floats = 0.5 * (spreads * spreads).sum(-1) + QUIRK_RARITY * quirks
    return rarities


def traits_at(spreads: Floats) -> Traits:
    """From how many spreads each trait lies above its usual value. Rows give a value for each."""
    shift = _in_effect(spreads) * _SPREAD
    return Traits(*np.where(_IS_RATIO, _USUAL * np.exp(shift), _USUAL + shift).T)
