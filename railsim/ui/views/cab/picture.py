"""The world through one of the cameras, with its weather and what is written over it."""

from railsim.ui.playback.moment import Moment
from railsim.ui.views.cab import windscreen
from railsim.ui.views.cab.banners import Words, paint_banners, paint_call, paint_signal_marker
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.world.fog import air_at
from railsim.ui.views.world.signal_heads import head_on_screen
from railsim.ui.views.world.viewpoints import CameraName
from railsim.ui.views.world.world import World

MAX_CLOCK_STEP_S = 1 / 24


class Picture:
    """Of one journey."""

    def __init__(self, moment: Moment) -> None:
        self.journey = moment.journey
        self.written: list[Words] = []  # in the last frame
        self._world = World(moment.journey)
        self._time_s = self._clock_s = moment.time_s

    def clock_s(self, moment: Moment) -> float:
        """Moves on with each frame. It times what time acceleration would make strobe."""
        self._clock_s += min(abs(moment.time_s - self._time_s), MAX_CLOCK_STEP_S)
        self._time_s = moment.time_s
        return self._clock_s

    def paint(
        self,
        canvas: Canvas,
        readings: Readings,
        name: CameraName,
        unit: float,
        clear_px: float = 0.0,
    ) -> None:
        moment, world, is_inside = readings.moment, self._world, name == "cab"
        air = air_at(self.journey, moment.time_s, moment.position_m)
        camera = world.paint(canvas, moment, air, name)
        is_raining = self.journey.weather == "rain"
        if is_raining and not world.land.is_in_tunnel(abs(camera.eye.position_m)):
            speed_mps = moment.speed_mps * (name != "lineside")
            windscreen.paint_rain(canvas, air, speed_mps, self._clock_s)
        sighting = readings.sightings[0] if readings.sightings and name != "lineside" else None
        if moment.obstruction_m is not None and name != "lineside":
            world.paint_beacon(canvas, camera, moment.obstruction_m, readings.is_flash_on)
        if is_inside:
            if is_raining:
                windscreen.paint_drops(canvas, air, self._clock_s)
            if sighting:
                world.paint_next_signal(canvas, camera, sighting)
            if is_raining:
                windscreen.paint_wipers(canvas, self._clock_s)
            windscreen.paint_frame(canvas)
        if sighting and moment.aids.signal_marker and sighting.position_m > moment.position_m:
            head = head_on_screen(camera, world.land, sighting.position_m)
            paint_signal_marker(canvas, head, sighting, unit)
        if is_inside and (closed := windscreen.eyes_closed(moment)):
            windscreen.paint_eyelids(canvas, closed)
        self.written = paint_banners(canvas, readings, unit, clear_px)
        self.written += paint_call(canvas, moment, unit)
