"""Lets outside code drive a run on a network's terms: the same sensors, gate and controls."""

import math
from collections.abc import Mapping

import numpy as np
import numpy.typing as npt

from railsim.driving.run import Run
from railsim.files.errors import UserError
from railsim.sim.driver.sensors import Sensor
from railsim.sim.episode import think
from railsim.sim.network.evaluator import new_values
from railsim.sim.network.wiring import wire, wire_inputs
from railsim.sim.outside import step_and_sense

Readings = npt.NDArray[np.float32]


class SensedRun:
    def __init__(self, run: Run, ranges: Mapping[str, tuple[float, float]]) -> None:
        """`ranges` names the sensors, in order, with the readings that are seen as 0 and 1."""
        self.run = run
        scenario = run.journey.scenario
        self._tables = (np.array([scenario.setup]), *scenario[1:])
        self._senses, _ = wire(wire_inputs(ranges), {}, {})
        self._values = new_values(self._senses)
        self._first_lane = self._values[:, 0]
        self._rows = np.array([Sensor[name].value for name in ranges])
        think(scenario, run.state, self._senses, self._values)

    def readings(self) -> Readings:
        readings: Readings = self._first_lane[self._rows]
        return readings

    def advance(
        self, throttle: float, brake: float, emergency: bool, acknowledge: bool, attention: float
    ) -> None:
        """Add one tick to a run that is not over."""
        if not math.isfinite(throttle + brake + attention):
            raise UserError(
                f"controls must be finite numbers, but at tick {self.run.tick} throttle is "
                f"{throttle}, brake {brake} and attention {attention}"
            )
        if self.run.is_over:
            raise UserError("the run is over; start another")
        run = self.run
        controls = (
            float(throttle),
            float(brake),
            bool(emergency),
            bool(acknowledge),
            float(attention),
        )
        step_and_sense(self._tables, run.states, run.tick, controls, self._senses, self._values)
        run.tick += 1
