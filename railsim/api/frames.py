"""Pictures of a run in progress, as arrays. Only this part of the API loads the window's code."""

from typing import Any, Literal, get_args

import numpy as np
import numpy.typing as npt

from railsim.driving.run import Run
from railsim.scenarios.experiments.experiment import Experiment

View = Literal["cab", "outside", "track"]
VIEWS: tuple[View, ...] = get_args(View)
Frame = npt.NDArray[np.uint8]


class Camera:
    """A copy starts afresh, since what a view keeps between frames cannot be pickled."""

    def __init__(self, experiment: Experiment, view: View, size: tuple[int, int]) -> None:
        self._experiment, self._view, self._size = experiment, view, size
        self._filming: tuple[Run, Any] | None = None

    def __reduce__(self) -> tuple[type[Camera], tuple[Experiment, View, tuple[int, int]]]:
        return Camera, (self._experiment, self._view, self._size)

    def frame_of(self, run: Run) -> Frame:
        """The run's latest state, as rows of red, green and blue."""
        from railsim.ui.export.offscreen import painter_of, picture_of, pixels_of
        from railsim.ui.playback.replay import Replay

        if self._filming is None or self._filming[0] is not run:
            self._filming = run, painter_of(Replay("agent", "", self._experiment, run), self._view)
        return pixels_of(picture_of(self._filming[1], self._size, run.state.time_s))
