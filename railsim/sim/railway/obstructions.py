"""Something on the line. It is taken away once the train has stood before it for a while."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.railway.signals import HOLD_ZONE_M
from railsim.sim.scenario import Scenario
from railsim.sim.state import Outcome, State


@kernel
def next_sighting_m(scenario: Scenario, state: State) -> float:
    return float(scenario.obstructions[state.obstruction_index].seen_from_m)


@kernel
def update(scenario: Scenario, state: State) -> None:
    if state.position_m < next_sighting_m(scenario, state):
        return
    obstruction = scenario.obstructions[state.obstruction_index]
    is_looking = state.time_s >= max(state.asleep_until_s, state.looking_away_until_s)
    state.obstruction_seen |= is_looking
    if state.position_m >= obstruction.position_m:
        state.position_m = obstruction.position_m
        state.outcome = Outcome.CRASHED.value
    elif state.obstruction_clears_s == 0.0:
        if state.speed_mps == 0.0 and obstruction.position_m - state.position_m <= HOLD_ZONE_M:
            state.obstruction_clears_s = state.time_s + obstruction.hold_s
    elif state.time_s >= state.obstruction_clears_s:
        state.obstruction_index += 1
        state.obstruction_seen = False
        state.obstruction_clears_s = 0.0
    else:
        state.standing_s = 0.0  # it has cause to stand
