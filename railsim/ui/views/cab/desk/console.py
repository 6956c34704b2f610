"""The desk as a whole."""

from collections.abc import Callable
from functools import partial

from railsim.ui.views.cab.desk import dials, display, switchgear
from railsim.ui.views.cab.desk.panel import Panel
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.cab.layout import Layout
from railsim.ui.views.canvas import Canvas

Instrument = tuple[Callable[[Panel], None], Callable[[Panel, Readings], None]]

# From the windscreen down: where each band starts in desk units, and its two shades.
BANDS = (
    (0, (10, 13, 18), (30, 37, 50)),
    (6, (74, 87, 110), (44, 54, 71)),
    (9, (41, 50, 67), (22, 27, 38)),
)


class Console:
    def __init__(self, canvas: Canvas, layout: Layout, range_kmh: tuple[int, int]) -> None:
        instruments: dict[str, Instrument] = {
            "emergency": (switchgear.emergency_face, switchgear.emergency),
            "brake_gauge": (dials.brake_gauge_face, dials.brake_gauge),
            "lamps": (switchgear.lamps_face, switchgear.lamps),
            "speedometer": (
                partial(dials.speedometer_face, range_kmh=range_kmh),
                partial(dials.speedometer, top_kmh=range_kmh[0]),
            ),
            "acknowledge": (dials.aws_face, dials.aws),
            "display": (display.display_face, display.display),
        }
        for lever in switchgear.LEVERS:
            face = partial(switchgear.lever_face, lever=lever)
            instruments[lever] = (face, partial(switchgear.lever, lever=lever))

        desk = layout.desk
        ends = [desk.top + round(start * layout.unit) for start, _, _ in BANDS] + [desk.bottom]
        for (_, tone, lower), top, bottom in zip(BANDS, ends, ends[1:], strict=False):
            canvas.box((0, top, desk.width, bottom - top), 0, tone, lower=lower)
        self._live = []
        for name, place in layout.places.items():
            panel, (draw_face, draw_reading) = Panel(canvas, place, layout.unit), instruments[name]
            draw_face(panel)
            panel.fix()
            self._live.append((panel, draw_reading))

    def draw(self, readings: Readings) -> None:
        for panel, draw_reading in self._live:
            draw_reading(panel, readings)
            panel.show()
