"""The railway as a Gymnasium environment. Importing this module registers it."""

import math
from contextlib import suppress
from typing import Any

import gymnasium
import numpy as np
import numpy.typing as npt

from railsim.api.arguments import NameOrPath, experiment_of, text, whole_number
from railsim.api.frames import VIEWS, Camera, Frame, View
from railsim.driving.run import Run
from railsim.driving.score import score_items
from railsim.driving.scorecard import scorecard_of
from railsim.driving.sensing import Readings, SensedRun
from railsim.files.checking import unknown
from railsim.files.errors import UserError
from railsim.scenarios.builder import PURPOSES, Purpose, refuse_unworkable
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.compiler.records import as_dict
from railsim.sim.driver.outputs import Output, controls_from
from railsim.sim.state import Outcome
from railsim.storage.catalogue import open_journey
from railsim.storage.recording import Recording, recording_of

ENVIRONMENT_ID = "railsim/Railway-v0"
ROUTE_COUNT = 2**31
FRAME_SIDES_PX = range(64, 4097)

Action = npt.NDArray[np.float32]


class RailwayEnv(gymnasium.Env[Readings, Action]):
    """Observations are a network's sensors, actions its outputs, and rewards changes in score."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 20}  # noqa: RUF012 - Gymnasium's way

    def __init__(
        self,
        experiment: Experiment | NameOrPath | None = None,
        *,
        purpose: Purpose = "training",
        route: NameOrPath | None = None,
        train: NameOrPath | None = None,
        weather: str | None = None,
        render_mode: str | None = None,
        view: View = "cab",
        width: int = 640,
        height: int = 360,
    ) -> None:
        if purpose not in PURPOSES:
            raise UserError(unknown("purpose", str(purpose), PURPOSES))
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise UserError(unknown("render_mode", str(render_mode), self.metadata["render_modes"]))
        if view not in VIEWS:
            raise UserError(unknown("view", str(view), VIEWS))
        size = whole_number("width", width), whole_number("height", height)
        if not all(side in FRAME_SIDES_PX for side in size):
            sides = f"{FRAME_SIDES_PX[0]} to {FRAME_SIDES_PX[-1]}"
            raise UserError(f"width and height must be from {sides}, not {width} and {height}")
        base = experiment_of(experiment)
        self.experiment = base.overridden(route=route, train=train, weather=weather)
        refuse_unworkable(self.experiment)
        self.purpose = purpose
        self.render_mode = render_mode
        self._camera = Camera(self.experiment, view, size)
        self._ranges = self.experiment.network.sensor_ranges()
        self.sensor_names = tuple(self._ranges)
        self.observation_space = gymnasium.spaces.Box(0, 1, (len(self._ranges),), np.float32)
        self.action_space = gymnasium.spaces.Box(0, 1, (len(Output),), np.float32)
        self._sensed: SensedRun | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Readings, dict[str, Any]]:
        """Start the route numbered `seed`, or else one drawn from the last seed given."""
        seed = None if seed is None else whole_number("seed", seed)
        super().reset(seed=seed)
        number = int(self.np_random.integers(ROUTE_COUNT)) if seed is None else seed
        journey = open_journey(self.experiment, number, self.purpose)
        self._sensed = SensedRun(Run(journey), self._ranges)
        self._setup = as_dict(journey.scenario.setup)
        self._points = 0.0
        return self._sensed.readings(), {"route": number, "weather": journey.weather}

    def step(self, action: Action) -> tuple[Readings, float, bool, bool, dict[str, Any]]:
        sensed = self._started()
        sensed.advance(controls_from(_levels(action)))
        run = sensed.run
        state = as_dict(run.state)
        points = float(sum(score_items(state, self._setup).values()))
        reward, self._points = points - self._points, points
        if not run.is_over:
            return sensed.readings(), reward, False, False, {}
        timed_out = state["outcome"] == Outcome.OUT_OF_TIME
        info = {"scorecard": scorecard_of(run.journey, run.trace).model_dump()}
        return sensed.readings(), reward, not timed_out, timed_out, info

    def render(self) -> Frame | None:
        """The train as it is now. It needs no display."""
        return self._camera.frame_of(self._started().run) if self.render_mode else None

    def recording(self, driver: str = "agent") -> Recording:
        """The episode so far. Save it, and `railsim replay` plays it."""
        run = self._started().run
        driver = text("driver", driver)
        name = f"{driver:.90} on {run.journey.route.name:.90}"
        return recording_of(run, self.experiment, name, driver)

    def _started(self) -> SensedRun:
        if self._sensed is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._sensed


def _levels(action: Action) -> list[float]:
    with suppress(ValueError):  # rows of unequal length
        array = np.asarray(action)
        if array.shape == (len(Output),) and array.dtype.kind in "fiub":
            levels: list[float] = array.tolist()
            if math.isfinite(sum(levels)):
                return levels
    raise UserError(f"an action is {len(Output)} numbers, all finite, not {action!r:.80}")


gymnasium.register(ENVIRONMENT_ID, entry_point=f"{__name__}:{RailwayEnv.__name__}")
