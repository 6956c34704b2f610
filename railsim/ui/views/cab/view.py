"""The cab view: the world through the windscreen, and the desk below it."""

import pygame

from railsim.ui.playback.moment import Moment
from railsim.ui.views.cab import windscreen
from railsim.ui.views.cab.banners import paint_banners
from railsim.ui.views.cab.desk.console import Console
from railsim.ui.views.cab.desk.dials import speedometer_range_kmh
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.cab.layout import CONTROLS, Control, Layout
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.world.atmosphere import atmosphere_at
from railsim.ui.views.world.signal_heads import paint_signals
from railsim.ui.views.world.world import World

MIN_SIDE_PX = 32
MAX_CLOCK_STEP_S = 1 / 24


class CabView:
    def __init__(self) -> None:
        self._layout = Layout((MIN_SIDE_PX, MIN_SIDE_PX))
        self._offset = (0, 0)
        self._world: World | None = None
        self._fitted: tuple[Canvas, Canvas, Console] | None = None
        self._time_s = 0.0
        self._clock_s = 0.0  # for wipers and flashing, which time acceleration would make strobe

    def draw(self, surface: pygame.Surface, moment: Moment, advice: float | None = None) -> None:
        """`advice` is the share of service braking to suggest on the brake handle."""
        if min(surface.size) < MIN_SIDE_PX:
            return
        if self._world is None or self._world.land.journey is not moment.journey:
            self._world, self._fitted = World(moment.journey), None
            self._time_s = self._clock_s = moment.time_s
        if self._fitted is None or self._layout.size != surface.size:
            self._layout, whole = Layout(surface.size), Canvas.of_size(surface.size)
            console = Console(whole, self._layout, speedometer_range_kmh(moment.journey))
            self._fitted = whole, Canvas(whole.surface.subsurface(self._layout.windscreen)), console
        whole, glass, console = self._fitted
        self._clock_s += min(abs(moment.time_s - self._time_s), MAX_CLOCK_STEP_S)
        self._time_s, self._offset = moment.time_s, surface.get_abs_offset()

        readings = Readings(moment, advice, self._clock_s)
        self._paint_windscreen(glass, self._world, readings)
        console.draw(readings)
        surface.blit(whole.surface)

    def _paint_windscreen(self, glass: Canvas, world: World, readings: Readings) -> None:
        moment, journey = readings.moment, readings.moment.journey
        air = atmosphere_at(journey.clock_h(moment.time_s), journey.weather)
        camera = world.paint(glass, moment, air)
        is_raining = journey.weather == "rain"
        if is_raining:
            if not world.land.is_in_tunnel(camera.eye.position_m):
                windscreen.paint_rain(glass, air, moment.speed_mps, self._clock_s)
            windscreen.paint_drops(glass, air, self._clock_s)
        paint_signals(glass, camera, world.land, readings.sightings)
        if is_raining:
            windscreen.paint_wipers(glass, self._clock_s)
        windscreen.paint_frame(glass)
        if closed := windscreen.eyes_closed(moment):
            windscreen.paint_eyelids(glass, closed)
        paint_banners(glass, readings, self._layout.unit)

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
