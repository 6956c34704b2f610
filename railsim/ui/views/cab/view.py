"""The cab view: the world through the windscreen or a camera, and the desk below it."""

from collections.abc import Iterable

import pygame

from railsim.ui.glossary import Explanation, explain, terms_in
from railsim.ui.playback.moment import Moment
from railsim.ui.views import paint
from railsim.ui.views.cab.desk.console import Console
from railsim.ui.views.cab.desk.dials import speedometer_range_kmh
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.cab.desk.terms import terms_at
from railsim.ui.views.cab.layout import CONTROLS, Control, Layout
from railsim.ui.views.cab.picture import Picture
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.world.viewpoints import CAMERAS, CameraName

MIN_SIDE_PX = 32
BUTTONS_PX = 38
"""Screens lay buttons and captions over this much of the picture's top."""


class CabView:
    def __init__(self) -> None:
        self.camera: CameraName = "cab"
        self._layout = Layout((MIN_SIDE_PX, MIN_SIDE_PX))
        self._offset = (0, 0)
        self._picture: Picture | None = None
        self._readings: Readings | None = None
        self._fitted: tuple[Canvas, Canvas, Console] | None = None

    def draw(self, surface: pygame.Surface, moment: Moment, advice: float | None = None) -> None:
        """`advice` is the share of service braking to suggest on the brake handle."""
        if min(surface.size) < MIN_SIDE_PX:
            return
        if self._picture is None or self._picture.journey is not moment.journey:
            self._picture, self._fitted = Picture(moment), None
        if self._fitted is None or self._layout.size != surface.size:
            self._layout, whole = Layout(surface.size), Canvas.of_size(surface.size)
            console = Console(whole, self._layout, speedometer_range_kmh(moment.journey))
            self._fitted = whole, Canvas(whole.surface.subsurface(self._layout.windscreen)), console
        whole, glass, console = self._fitted
        self._offset = surface.get_abs_offset()

        readings = Readings(moment, advice, self._picture.clock_s(moment), self._readings)
        self._readings = readings
        clear_px = BUTTONS_PX * paint.scale_of(surface)
        self._picture.paint(glass, readings, self.camera, self._layout.unit, clear_px)
        console.draw(readings)
        surface.blit(whole.surface)

    def explanations_at(self, point: tuple[float, float]) -> list[Explanation]:
        """Of whatever was last drawn at a point of the window."""
        if not (self._picture and self._readings):
            return []
        inside = pygame.Vector2(point) - self._offset
        for name, place in self._layout.places.items():
            if place.collidepoint(inside):
                x, y = (inside - place.topleft) / self._layout.unit
                return [explain(term) for term in terms_at(name, (x, y), self._readings)]
        written = self._picture.written
        return terms_in(" ".join(words for place, words in written if place.collidepoint(inside)))

    def next_camera(self, cameras: Iterable[CameraName] = CAMERAS) -> None:
        names = list(cameras)
        self.camera = names[names.index(self.camera) + 1 - len(names)]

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
