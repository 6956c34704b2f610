"""One run of one journey: the trace so far, and the means to extend it."""

from operator import call
from typing import Any

import numpy as np

from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table, dtype_of, new_table
from railsim.sim.driver.outputs import Output
from railsim.sim.network.evaluator import Network
from railsim.sim.outline import Outline
from railsim.sim.scenario import Scenario
from railsim.sim.single_run import drive_on
from railsim.sim.state import Controls, Outcome, State
from railsim.sim.step import start, step

_STATE_BYTES = np.dtype((np.void, dtype_of(State).itemsize))
_NO_OUTLINE = new_table(Outline, 0)
_CONTROL_TYPES = tuple(Controls.__annotations__.values())


class Run:
    """`trace[k]` is the state after k ticks, and holds the controls of the tick that led to it."""

    def __init__(self, journey: Journey, trace: Table | None = None) -> None:
        """A train at the origin, or at the end of `trace`, which is copied."""
        self.journey = journey
        self.tick = 0 if trace is None else len(trace) - 1
        # Pages are given memory only as the run reaches them.
        self.states = new_table(State, max(journey.scenario.setup.max_ticks, self.tick) + 2)
        self._rows = self.states.view(_STATE_BYTES)  # copies whole states quickly
        self._outcomes, self._answers = self.states["outcome"], self.states["answer_pressed"]
        if trace is None:
            start(journey.scenario, self.states[0])
        else:
            self._rows[: len(trace)] = trace.view(_STATE_BYTES)

    def __reduce__(self) -> tuple[type[Run], tuple[Journey, Table]]:
        """Copying field by field would cut the views off from `states`."""
        return Run, (self.journey, self.trace)

    @property
    def trace(self) -> Table:
        return self.states[: self.tick + 1]

    @property
    def state(self) -> State:
        """The latest state."""
        state: State = self.states[self.tick]
        return state

    @property
    def is_over(self) -> bool:
        return bool(self._outcomes.item(self.tick) != Outcome.RUNNING)

    def advance(self, controls: Controls, *, answers: bool = False) -> None:
        """Add one tick, in which a person may answer a call. A run that is over stays as it is."""
        if self.is_over:
            return
        self._rows[self.tick + 1] = self._rows[self.tick]
        self.tick += 1
        self._answers[self.tick] = answers
        step(self.journey.scenario, self.states[self.tick], Controls(*exactly_typed(controls)))

    def finish_compiled(self, network: Network, values: Table, scenario: Scenario) -> None:
        self.tick = drive_on(scenario, network, values, self.states, self.tick, _NO_OUTLINE)

    def branch(self, tick: int) -> Run:
        """A new run that shares this one's past up to `tick`, for another driver to go on with."""
        return Run(self.journey, self.trace[: tick + 1])


def outline_of_run(network: Network, values: Table, scenario: Scenario) -> tuple[Table, State]:
    """Drive from the origin without keeping a trace: an `Outline` a tick, and the final state."""
    states, outline = new_table(State, 1), new_table(Outline, scenario.setup.max_ticks + 2)
    start(scenario, states[0])
    ticks = drive_on(scenario, network, values, states, 0, outline)
    return outline[: ticks + 1], states[0]


def controls_in(state: State) -> Controls:
    """The controls of the tick that led to a state."""
    levels = {output.control: getattr(state, output.column) for output in Output}
    return Controls(**levels, by_person=state.by_person)


def exactly_typed(controls: Controls) -> tuple[Any, ...]:
    """Other types would compile a second copy of the step."""
    return tuple(map(call, _CONTROL_TYPES, controls, strict=False))
