"""What a scorecard reads from every tick. Keeping whole states would cost as much as driving."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.records import Table
from railsim.sim.state import State


class Outline:
    position_m: float
    traction_mps2: float
    acceleration_mps2: float
    last_stop_error_m: float
    stops_made: int


@kernel
def note_outline(state: State, outline: Table) -> None:
    """Fill in this tick's row, if the outline has rows. At the start, each column is 0."""
    if state.tick < len(outline):
        row = outline[state.tick]
        row.position_m, row.traction_mps2 = state.position_m, state.traction_mps2
        row.acceleration_mps2 = state.acceleration_mps2
        row.last_stop_error_m, row.stops_made = state.last_stop_error_m, state.stops_made
