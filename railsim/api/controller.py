"""Someone's own controller as a driver."""

from collections.abc import Callable, Mapping

from railsim.driving.drivers import Driver
from railsim.driving.run import Run
from railsim.driving.sensing import SensedRun
from railsim.files.errors import UserError
from railsim.sim.state import Controls

Controller = Callable[[dict[str, float]], Controls]
"""Turns sensor readings, by name, into controls. Any `reset()` is called before each run."""


class ControllerDriver(Driver):
    """It is told only what a network is told, and is never taken for a person."""

    def __init__(self, controller: Controller, ranges: Mapping[str, tuple[float, float]]) -> None:
        if isinstance(controller, type):
            name = controller.__name__
            raise UserError(f"{name} is a class; give an instance of it, as in {name}()")
        self.name = getattr(controller, "__name__", type(controller).__name__)
        self._controller = controller
        self._ranges = ranges

    def finish(self, run: Run) -> None:
        if reset := getattr(self._controller, "reset", None):
            reset()
        sensed, names = SensedRun(run, self._ranges), tuple(self._ranges)
        while not run.is_over:
            controls = self._controller(dict(zip(names, sensed.readings().tolist(), strict=True)))
            if not isinstance(controls, Controls):
                raise UserError(f"{self.name} must return Controls, not {controls!r:.60}")
            sensed.advance(controls)
