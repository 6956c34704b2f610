"""The drivers that need no person: networks, and the reference driver."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from railsim.driving.brain import Brain, compile_brain
from railsim.driving.run import Run, outline_of_run
from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.scenarios.experiments.limits import with_limits
from railsim.scenarios.journey import Journey
from railsim.sim.batch import RunQueue
from railsim.sim.compiler.records import Table
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW, LINK, NODE, Network, forget, new_values
from railsim.sim.network.wiring import genes_in, wire_inputs
from railsim.sim.packing import batch_of
from railsim.sim.scenario import Scenario
from railsim.sim.single_run import recall
from railsim.sim.step import start

MOST_OUTLINE_ROWS = 2_000_000


class Driver(ABC):
    name: str

    @abstractmethod
    def finish(self, run: Run) -> None:
        """Take over a run wherever it has got to, and drive it to its end."""

    def drive(self, journey: Journey) -> Run:
        run = Run(journey)
        self.finish(run)
        return run

    def scorecard(self, journey: Journey) -> Scorecard:
        return scorecard_of(journey, self.drive(journey).trace)

    def scorecards(self, journeys: Sequence[Journey]) -> list[Scorecard]:
        """The same as `scorecard` gives for each, by whichever way is quickest for many."""
        return [self.scorecard(journey) for journey in journeys]


def _needs_a_trace(journey: Journey) -> bool:
    return bool(journey.events or journey.has_task)  # the responses to these are read from it


class CompiledDriver(Driver):
    """It drives inside compiled code, which can score a run without keeping its trace."""

    network: Network

    def _as_met(self, journey: Journey) -> Scenario:
        return journey.scenario

    def scorecard(self, journey: Journey) -> Scorecard:
        if _needs_a_trace(journey):
            return super().scorecard(journey)
        forget(values := new_values(self.network), 0)
        return scorecard_of(journey, *outline_of_run(self.network, values, self._as_met(journey)))


class ReferenceDriver(CompiledDriver):
    """It has the limits of the journey's experiment, and without any it has a braking computer."""

    name = "reference"
    network = Network(
        wire_inputs({}), np.zeros(0, NODE), np.zeros(0, LINK), FIRST_HIDDEN_ROW, False
    )

    def finish(self, run: Run) -> None:
        run.finish_compiled(self.network, new_values(self.network), run.journey.scenario)


class NetworkDriver(CompiledDriver):
    def __init__(self, brain: Brain, name: str = "network") -> None:
        self.name = name
        self.brain = brain
        self.network, self.rows = compile_brain(brain)

    def finish(self, run: Run) -> None:
        scenario = self._as_met(run.journey)
        if not run.tick:  # the first look is taken with this driver's own eyes
            run.states[0] = 0
            start(scenario, run.states[0])
        values, _ = self._recall(run.journey, run.trace[:-1], 0)
        run.finish_compiled(self.network, values, scenario)

    def scorecards(self, journeys: Sequence[Journey]) -> list[Scorecard]:
        """Side by side, as evolution drives them."""
        ticks = int(max(journey.scenario.setup.max_ticks for journey in journeys)) + 2
        if any(map(_needs_a_trace, journeys)):
            return super().scorecards(journeys)
        if len(journeys) > 1 and ticks * len(journeys) > MOST_OUTLINE_ROWS:
            half = len(journeys) // 2
            return self.scorecards(journeys[:half]) + self.scorecards(journeys[half:])
        batch = batch_of([self._as_met(journey) for journey in journeys])
        queue = RunQueue(batch, self.network.inputs, 1, math.inf, outline_ticks=ticks)
        queue.add([genes_in(self.network)])
        queue.drive()
        runs = zip(journeys, queue.outlines[0], queue.finals[0], strict=True)
        return [scorecard_of(each, outline[: last.tick + 1], last) for each, outline, last in runs]

    def activity(self, journey: Journey, trace: Table, last: int = 1) -> dict[str, Table]:
        """Each sensor's and node's values as the network meets the `last` states of a trace."""
        _, rows = self._recall(journey, trace, min(last, len(trace)))
        return {name: rows[:, row] for name, row in self.rows.items()}

    def _as_met(self, journey: Journey) -> Scenario:
        """The scenario with this driver's own limits, in place of the experiment's."""
        return with_limits(journey.scenario, self.brain.limits)

    def _recall(self, journey: Journey, trace: Table, kept: int) -> tuple[Table, Table]:
        values = new_values(self.network)
        rows = np.zeros((kept, self.network.row_count), np.float32)
        remembered = trace if self.network.is_recurrent else trace[len(trace) - kept :]
        recall(self._as_met(journey), remembered, self.network, values, rows)
        return values, rows
