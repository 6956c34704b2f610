"""How far the driver can see, in the weather and through any fog bank."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import CLEAR_SIGHTING_M, Setup
from railsim.sim.state import State


@kernel
def sighting_m(setup: Setup, here: Lineside, state: State) -> float:
    return min(setup.sighting_m, into_fog_m(here, state.position_m))


@kernel
def visibility(setup: Setup, here: Lineside, state: State) -> float:
    return min(setup.visibility, into_fog_m(here, state.position_m) * (1.0 / CLEAR_SIGHTING_M))


@kernel
def into_fog_m(here: Lineside, position_m: float) -> float:
    """From outside a bank, sight reaches as far into it as it does from within."""
    return max(here.fog_start_m - position_m, 0.0) + here.fog_sighting_m
