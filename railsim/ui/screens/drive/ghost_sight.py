"""Where a ghost may be shown, given that its braking would betray a signal still out of sight."""

import math

from railsim.driving.ghost import Ghost
from railsim.sim.scenario import MAGNET_DISTANCE_M
from railsim.ui.playback.moment import Moment

ROLLS_ON_S = 10.0
"""So that a ghost just in front does not vanish before every signal."""


def shown_position_m(ghost: Ghost, moment: Moment) -> float | None:
    """Once it knows of a signal that the person has not seen, it keeps its speed, then vanishes.

    This happens at every signal, whatever the aspect, so the vanishing itself says nothing.
    """
    true_m, horizon_m = ghost.position_m(moment.time_s), _horizon_m(moment)
    cues_m = (event.cue_m for event in moment.journey.events)  # nor may it betray a placed event
    horizon_m = min([horizon_m, *(cue_m for cue_m in cues_m if cue_m > moment.position_m)])
    if true_m <= horizon_m:
        return true_m
    beyond_s = ghost.lead_s(moment.time_s, horizon_m, math.inf)
    if beyond_s is None or beyond_s > ROLLS_ON_S:
        return None
    speed_mps = horizon_m - ghost.position_m(moment.time_s - beyond_s - 1.0)
    return horizon_m + speed_mps * beyond_s


def _horizon_m(moment: Moment) -> float:
    """The first place from which a driver can see, or be warned of, the first unseen signal."""
    signals_m = moment.journey.signals["position_m"]
    unseen = moment.state.signal_index + moment.state.signal_in_sight
    if unseen >= len(signals_m):
        return math.inf
    reach_m = max(moment.setup.sighting_m, MAGNET_DISTANCE_M)
    before_m = signals_m[unseen - 1] if unseen else 0.0  # drivers read only their next signal
    return float(max(before_m, signals_m[unseen] - reach_m))
