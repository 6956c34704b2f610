"""The cab view: the world through the windscreen, and the desk below it."""

import pygame

from railsim.ui import theme
from railsim.ui.moment import Moment
from railsim.ui.text import draw_text
from railsim.ui.views.cab.layout import CONTROLS, Control, Layout
from railsim.units import KMH_PER_MPS


def compile_painters() -> None:
    """Compile the painters, or load them from the cache. Any thread may call this."""


class CabView:
    def __init__(self) -> None:
        self._layout = Layout((1, 1))
        self._offset = (0, 0)

    def draw(self, surface: pygame.Surface, moment: Moment, advice: float | None = None) -> None:
        """`advice` is the share of service braking to suggest on the brake handle."""
        self._layout, self._offset = Layout(surface.size), surface.get_abs_offset()
        surface.fill(theme.RAISED)
        surface.fill(theme.PANEL, self._layout.desk)
        speed = f"{moment.speed_mps * KMH_PER_MPS:.0f}"
        draw_text(surface, speed, 32, center=self._layout.places["speedometer"].center)

    @property
    def controls(self) -> dict[Control, pygame.Rect]:
        """Where the handles and buttons were last drawn, in the window's coordinates."""
        places = self._layout.places
        return {name: places[name].move(self._offset) for name in CONTROLS if name in places}

    def control_at(self, point: tuple[float, float]) -> Control | None:
        return next((name for name, at in self.controls.items() if at.collidepoint(point)), None)

    def lever_setting(self, lever: Control, point: tuple[float, float]) -> float:
        """The setting, from 0 to 1, of a lever dragged to a point in the window."""
        off_y, full_y = self._layout.lever_ends(lever)
        return pygame.math.clamp((point[1] - self._offset[1] - off_y) / (full_y - off_y), 0, 1)
