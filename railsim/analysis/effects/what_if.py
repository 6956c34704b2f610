"""Asks a brain what it would have done had one thing been different."""

from collections.abc import Mapping, Sequence

import numpy as np

from railsim.analysis.effects.interventions import without_links
from railsim.analysis.wiring.anatomy import BUTTONS
from railsim.driving.brain import Brain
from railsim.driving.drivers import NetworkDriver
from railsim.driving.run import Run
from railsim.sim.compiler.kernel import entry_point
from railsim.sim.compiler.records import Table
from railsim.sim.driver.outputs import PRESSED_ABOVE, Output
from railsim.sim.network.evaluator import Network, new_values, propagate

Settings = Mapping[str, float | Table]
"""Values by sensor or node: one for all situations, or one for each."""

SAMPLE_SIZE = 2400
MOVING_MPS = 1.0
SETTLING_TICKS = 8
"""How long a change is held for a recurrent brain, so that it can travel along delayed links."""


class Situations:
    """States sampled evenly from real drives."""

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

    def readings_if(self, brain: Brain, **fields: Table) -> dict[str, Table]:
        """What a brain's sensors would read, in SI, were some fields of each state changed."""
        states = self.states.copy()
        for name, values in fields.items():
            states[name] = values
        senses = NetworkDriver(without_links(brain, brain.links))
        ends = np.cumsum([len(ticks) for _, ticks in self._samples])[:-1]
        parts = [
            senses.activity(run.journey, each, len(each))
            for (run, _), each in zip(self._samples, np.split(states, ends), strict=True)
        ]
        return {
            name: low + (high - low) * np.concatenate([part[name] for part in parts])
            for name, (low, high) in brain.sensors.items()
        }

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


@entry_point
def _propagate_each(network: Network, blocks: Table, ticks: int) -> None:
    for index in range(len(blocks)):
        for _ in range(ticks):
            propagate(network, blocks[index])


class Response:
    """What a brain decides in each situation. With a person's limits, its hands follow later."""

    def __init__(self, blocks: Table, rows: Mapping[str, int], count: int, notches: int) -> None:
        """With no `notches`, the handle can be anywhere."""
        self._blocks, self._rows, self._count, self._notches = blocks, rows, count, notches

    def value(self, name: str) -> Table:
        return self._blocks[:, self._rows[name]].reshape(-1)[: self._count]

    def control(self, name: str) -> Table:
        """A level from 0 to 1, or 1 for a pressed button.

        `handle` is throttle less brake, and `net_throttle` and `net_brake` are its halves.
        `command` is the handle too, except that the emergency brake overrides it.
        """
        if name == "command":
            return np.where(self.control("emergency_brake"), -1.0, self.control("handle"))
        if name in ("handle", "net_throttle", "net_brake"):
            handle = self.control("throttle") - self.control("brake")
            if self._notches:
                handle = np.floor((handle + 1) * self._notches + 0.5) / self._notches - 1
            floor = -1 if name == "handle" else 0
            return np.asarray(np.clip(-handle if name == "net_brake" else handle, floor, 1))
        if name not in self._rows:
            return np.zeros(self._count)
        value = self.value(name).astype(float)
        return (value > PRESSED_ABOVE).astype(float) if name in BUTTONS else np.clip(value, 0, 1)


class WhatIf:
    def __init__(self, brain: Brain, situations: Situations) -> None:
        self.brain, self.situations = brain, situations
        driver = NetworkDriver(brain)
        self._network, self._rows = driver.network, driver.rows
        self._count = len(situations.states)
        row_count, lanes = new_values(self._network).shape
        self._blocks = np.zeros((-(-self._count // lanes), row_count, lanes), np.float32)
        self.activity = situations.activity(driver)
        for name in brain.sensors:
            self._write(self._blocks, self._rows[name], self.activity[name])
        if self._network.is_recurrent:
            for name, values in situations.activity(driver, ticks_before=1).items():
                self._write(self._blocks, self._network.row_count + self._rows[name], values)
        self.usual = self.respond()
        self.driving = situations.moving
        if brain.limits:  # its handle is locked during an emergency stop
            self.driving = self.driving & ~situations.states["emergency_applied"]
        # A belief outlasts a change of aspect, and a brain can answer only to what it believes.
        self.aspects = situations.states["perceived_aspect" if brain.limits else "aspect"]

    @property
    def controls(self) -> list[str]:
        """The brain's outputs, with throttle and brake netted into one handle."""
        return ["handle", *(n for n in self.brain.outputs if n not in ("throttle", "brake"))]

    def respond(self, readings: Settings | None = None, held: Settings | None = None) -> Response:
        """The response with some sensors given `readings` in SI, and some nodes `held`.

        Readings for sensors that the brain lacks go unnoticed, as they would on the line.
        """
        blocks, nodes = self._blocks.copy(), self._network.nodes
        for name, reading in (readings or {}).items():
            if name in self.brain.sensors:
                low, high = self.brain.sensors[name]
                self._write(blocks, self._rows[name], np.clip((reading - low) / (high - low), 0, 1))
        for name, value in (held or {}).items():
            row = self._rows[name]
            nodes = nodes[nodes["row"] != row]
            self._write(blocks, row, value)
            self._write(blocks, self._network.row_count + row, value)  # for its delayed links
        ticks = SETTLING_TICKS if self._network.is_recurrent else 1
        _propagate_each(self._network._replace(nodes=nodes), blocks, ticks)
        notches = self.brain.limits.notches if self.brain.limits else 0
        return Response(blocks, self._rows, self._count, notches)

    def disturbance(self, first: Response, second: Response) -> Table:
        """In each situation, the largest difference between two responses in any control."""
        gaps = [np.abs(first.control(name) - second.control(name)) for name in self.controls]
        largest: Table = np.max(gaps, axis=0)
        return largest

    def _write(self, blocks: Table, row: int, values: float | Table) -> None:
        padded = np.zeros(blocks[:, row].size, np.float32)
        padded[: self._count] = values
        blocks[:, row] = padded.reshape(len(blocks), -1)


def control_label(name: str) -> str:
    return "Handle" if name == "handle" else Output[name].label
