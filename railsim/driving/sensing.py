"""Lets outside code drive a run on a network's terms: the same sensors, gate and controls."""

import math
from collections.abc import Mapping

import numpy as np
import numpy.typing as npt

from railsim.driving.run import Run, exactly_typed
from railsim.files.errors import UserError
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.evaluator import new_values
from railsim.sim.network.wiring import wire, wire_inputs
from railsim.sim.single_run import step_and_sense, think
from railsim.sim.state import Controls

Readings = npt.NDArray[np.float32]


class SensedRun:
    def __init__(self, run: Run, ranges: Mapping[str, tuple[float, float]]) -> None:
        """`ranges` names the sensors, in order, with the readings that are seen as 0 and 1."""
        self.run = run
        self._ranges = dict(ranges)
        scenario = run.journey.scenario
        self._tables = (np.array([scenario.setup]), *scenario[1:])
        self._senses, _ = wire(wire_inputs(ranges), {}, {})
        self._values = new_values(self._senses)
        self._first_lane = self._values[:, 0]
        self._rows = np.array([Sensor[name].value for name in ranges])
        think(scenario, run.state, self._senses, self._values)

    def __reduce__(self) -> tuple[type[SensedRun], tuple[Run, dict[str, tuple[float, float]]]]:
        """Copying field by field would cut `_first_lane` off from `_values`."""
        return SensedRun, (self.run, self._ranges)

    def readings(self) -> Readings:
        readings: Readings = self._first_lane[self._rows]
        return readings

    def advance(self, controls: Controls) -> None:
        """Add one tick to a run that is not over. It never counts as a person's."""
        run = self.run
        try:
            are_numbers = math.isfinite(sum(controls))
        except TypeError:
            are_numbers = False
        if not are_numbers:
            raise UserError(
                f"controls must be finite numbers, but at tick {run.tick} are {controls!r:.200}"
            )
        if run.is_over:
            raise UserError("the run is over; start another")
        levels = exactly_typed(
            controls._replace(by_person=False) if controls.by_person else controls
        )
        step_and_sense(self._tables, run.states, run.tick, levels, self._senses, self._values)
        run.tick += 1
