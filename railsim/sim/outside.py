"""A tick for a controller outside compiled code.

Passing a record in from Python costs more than a hundred ticks, so these take only tables.
"""

from railsim.sim.compiler.kernel import entry_point
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.episode import think
from railsim.sim.network.evaluator import Network
from railsim.sim.scenario import Scenario
from railsim.sim.state import Controls
from railsim.sim.step import step

Tables = tuple[Table, Floats, Table, Table, Table, Table]
"""A scenario's fields, with its setup as a table of one row."""


@entry_point
def step_and_sense(
    tables: Tables,
    trace: Table,
    tick: int,
    controls: tuple[float, float, bool, bool, float],
    senses: Network,
    values: Table,
) -> None:
    """Extend a trace from `tick` by one state, and leave its sensors' readings in `values`."""
    scenario = Scenario(tables[0][0], tables[1], tables[2], tables[3], tables[4], tables[5])
    trace[tick + 1] = trace[tick]
    throttle, brake, emergency, acknowledge, attention = controls
    state = trace[tick + 1]
    step(scenario, state, Controls(throttle, brake, emergency, acknowledge, attention, False))
    think(scenario, state, senses, values)
