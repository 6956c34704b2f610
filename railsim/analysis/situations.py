"""States sampled evenly from real drives, on which brains can be questioned."""

from collections.abc import Sequence

import numpy as np

from railsim.driving.drivers import NetworkDriver
from railsim.driving.run import Run
from railsim.sim.compiler.records import Table

SAMPLE_SIZE = 2400
MOVING_MPS = 1.0


class Situations:
    def __init__(self, runs: Sequence[Run]) -> None:
        stride = max(1, sum(run.tick for run in runs) // SAMPLE_SIZE)
        self._samples = [(run, np.arange(1, run.tick + 1, stride)) for run in runs]
        parts = [(run.journey.scenario, run.trace[ticks]) for run, ticks in self._samples]
        self.states = np.concatenate([states for _, states in parts])
        signals_m = [line.signals["position_m"][each["signal_index"]] for line, each in parts]
        stops_m = [line.stations["stop_m"][each["station_index"]] for line, each in parts]
        self.to_signal_m = np.concatenate(signals_m) - self.states["position_m"]
        self.to_station_m = np.concatenate(stops_m) - self.states["position_m"]
        self.moving = self.states["speed_mps"] > MOVING_MPS

    def activity(self, driver: NetworkDriver, ticks_before: int = 0) -> dict[str, Table]:
        """Each sensor's and node's value in each situation, or a little before it."""
        parts = []
        for run, ticks in self._samples:
            wanted = ticks - ticks_before
            if driver.network.is_recurrent:  # it has to live through the whole drive
                whole = driver.activity(run.journey, run.trace, len(run.trace))
                parts.append({name: values[wanted] for name, values in whole.items()})
            else:
                parts.append(driver.activity(run.journey, run.trace[wanted], len(wanted)))
        return {name: np.concatenate([part[name] for part in parts]) for name in driver.rows}
