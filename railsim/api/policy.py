"""A champion as a function from observations to actions, to compare with other agents."""

from pathlib import Path

import numpy as np

from railsim.driving.drivers import NetworkDriver
from railsim.driving.sensing import Readings
from railsim.files.errors import UserError
from railsim.scenarios.bundled import typed_name
from railsim.sim.driver.sensors import SENSOR_COUNT
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW, forget, new_values, propagate
from railsim.storage.catalogue import open_driver


class ChampionPolicy:
    """Make the environment from its `experiment`, and `reset` the two together."""

    def __init__(self, name_or_path: str | Path = "champion") -> None:
        driver, experiment, _ = open_driver(typed_name("champion", name_or_path))
        if not isinstance(driver, NetworkDriver):
            raise UserError(f"'{driver.name}' is not a network, so it cannot drive by sensors")
        sensors = driver.brain.sensors
        self.experiment = experiment.varied(
            network={"sensors": list(sensors), "ranges": sensors},
            driver={"limits": driver.brain.limits},
        )
        self._network = driver.network
        self._sensor_rows = np.array([driver.rows[name] for name in sensors])
        self._values = new_values(self._network)
        self.reset()

    def reset(self) -> None:
        """Clear a recurrent network's memory."""
        forget(self._values)

    def __call__(self, observation: Readings) -> Readings:
        try:
            self._values[self._sensor_rows, 0] = np.reshape(observation, len(self._sensor_rows))
        except TypeError, ValueError:
            raise UserError(
                f"an observation is {len(self._sensor_rows)} numbers; make the environment from "
                "this policy's experiment"
            ) from None
        propagate(self._network, self._values)
        return self._values[SENSOR_COUNT:FIRST_HIDDEN_ROW, 0].copy()
