"""How a decision reaches the controls for a driver with a person's limits: late, and in notches.

The handle and the buttons each carry one decision at a time. A change of mind while one is on its
way is taken up when it has arrived.
"""

import numpy as np

from railsim.sim.compiler.kernel import clamp, kernel
from railsim.sim.compiler.lanes import converted, negated, where
from railsim.sim.noise import Stream, uniform
from railsim.sim.railway.cab import is_held
from railsim.sim.scenario import Setup
from railsim.sim.state import Controls, State

QUICKEST_REACTION = 0.7
"""As a share of the mean. The slowest is 1.6, and slow ones are the rarer."""


@kernel
def carry_out(setup: Setup, state: State, decided: Controls) -> Controls:
    """The controls as the hands work them during this tick."""
    is_limited = setup.has_limits & negated(decided.by_person)
    wanted = clamp(decided.throttle, 0.0, 1.0) - clamp(decided.brake, 0.0, 1.0)
    notches = max(setup.notches, 1)
    wanted = (converted((wanted + 1.0) * notches + 0.5, np.int32) - notches) / (1.0 * notches)
    due_s = _due_s(setup, state)

    aimed, on_its_way, state.decided_handle_due_s = _pass_on(
        state, wanted, due_s, state.aimed_handle, state.decided_handle, state.decided_handle_due_s
    )
    now = state.throttle - state.brake
    is_free = is_limited & negated(is_held(state))
    resting = where(is_limited, -1.0, now)  # so that a network takes over from where a person was
    state.aimed_handle = where(is_free, aimed, resting)
    state.decided_handle = where(is_free, on_its_way, resting)
    reach = _notches_this_tick(setup, state) / notches
    handle = clamp(state.aimed_handle, now - reach, now + reach)

    pressed = 1.0 * decided.acknowledge + 2.0 * decided.emergency
    buttons, state.decided_buttons, state.decided_buttons_due_s = _pass_on(
        state,
        pressed,
        due_s,
        state.aimed_buttons,
        state.decided_buttons,
        state.decided_buttons_due_s,
    )
    state.aimed_buttons = buttons
    return Controls(
        where(is_limited, handle, decided.throttle),
        where(is_limited, -handle, decided.brake),
        where(is_limited, buttons >= 2.0, decided.emergency),
        where(is_limited, (buttons == 1.0) | (buttons == 3.0), decided.acknowledge),
        *decided[4:],
    )


@kernel
def reaction_time_s(setup: Setup, state: State, stream: Stream) -> float:
    draw = uniform(setup, state, stream)
    return state.reaction_s * (QUICKEST_REACTION + 3.0 * (1.0 - QUICKEST_REACTION) * draw * draw)


@kernel
def _due_s(setup: Setup, state: State) -> float:
    """When a decision taken now arrives: at the nearest tick, but never at this one."""
    takes_s = reaction_time_s(setup, state, Stream.REACTION)
    half_tick_s = 0.5 * setup.tick_s
    return state.time_s + max(takes_s - half_tick_s, min(takes_s, half_tick_s))


@kernel
def _pass_on(
    state: State, wanted: float, new_due_s: float, aimed: float, on_its_way: float, due_s: float
) -> tuple[float, float, float]:
    """What has reached the hand, what is on its way, and when that is due."""
    aimed = where(state.time_s >= due_s, on_its_way, aimed)
    is_idle = aimed == on_its_way
    on_its_way, due_s = where(is_idle, wanted, on_its_way), where(is_idle, new_due_s, due_s)
    return where(state.time_s >= due_s, on_its_way, aimed), on_its_way, due_s


@kernel
def _notches_this_tick(setup: Setup, state: State) -> float:
    """Whole notches, as a held key repeats them."""
    per_tick = setup.notches_per_s * setup.tick_s
    before = converted(state.tick * per_tick, np.int32)
    notches: float = 1.0 * (converted((state.tick + 1) * per_tick, np.int32) - before)
    return notches
