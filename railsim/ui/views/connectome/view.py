"""Shows whichever brain is driving, or one at rest."""

import pygame

from railsim.driving.brain import Brain
from railsim.driving.drivers import NetworkDriver
from railsim.sim.compiler.records import Table
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.text import draw_text
from railsim.ui.views import paint
from railsim.ui.views.connectome.activity import Activity
from railsim.ui.views.connectome.diagram import Diagram, Selection

_TICKS_AHEAD = 512
"""Activity is worked out in blocks, since a recurrent network must relive the run to give any."""


class ConnectomeView:
    def __init__(self) -> None:
        self._picture = paint.CachedPicture()
        self._diagram: Diagram | None = None
        self._block_of: Moment | None = None
        self._block_ticks = range(0)
        self._block: dict[str, Table] = {}
        self._activity: Activity | None = None
        self._activity_key: object = None

    def draw(self, surface: pygame.Surface, moment: Moment) -> None:
        driver = moment.driver
        is_person = moment.is_hand_driven or moment.next_state.by_person
        if not isinstance(driver, NetworkDriver):
            _explain_absence(surface, is_person, is_recording=driver is None)
        elif is_person:
            Activity(self._show(surface, driver.brain, None, 0.25), {}).draw(surface)
            size = round(paint.BODY_PX * paint.scale_of(surface))
            plate = paint.chip("Resting while a person drives", size, theme.TEXT, theme.RAISED)
            paint.blit_at(surface, plate, center=surface.get_rect().center)
        else:
            diagram = self._show(surface, driver.brain, None, 0.55)
            self._activity_at(moment, driver, diagram).draw(surface, moment.time_s)

    def draw_still(self, surface: pygame.Surface, brain: Brain, selected: Selection = None) -> None:
        """The wiring alone. The links of a selected node, or one link, stand out with weights."""
        Activity(self._show(surface, brain, selected, 0.95), {}, selected).draw(surface)

    def node_at(self, point: tuple[float, float]) -> str | None:
        """The node at a point of the last picture. A sensor's or an output's name counts too."""
        if (diagram := self._diagram) is None:
            return None
        x = min(max(point[0], diagram.area.left), diagram.area.right)
        gaps = {name: place.distance_to((x, point[1])) for name, place in diagram.places.items()}
        nearest = min(gaps, key=gaps.__getitem__)
        return nearest if gaps[nearest] <= diagram.diameters[nearest] else None

    def _show(
        self, surface: pygame.Surface, brain: Brain, selected: Selection, brightness: float
    ) -> Diagram:
        diagram, fit = self._diagram, (surface.get_size(), paint.scale_of(surface))
        if diagram is None or diagram.brain is not brain or (diagram.size, diagram.scale) != fit:
            diagram = self._diagram = Diagram(brain, *fit)
        key = diagram, selected, brightness
        self._picture.show(
            surface, key, lambda image, _: diagram.paint(image, selected, brightness)
        )
        return diagram

    def _activity_at(self, moment: Moment, driver: NetworkDriver, diagram: Diagram) -> Activity:
        known = self._block_of
        if not (
            known
            and (known.driver, known.journey) == (driver, moment.journey)
            and paint.identity_of(known.trace) == paint.identity_of(moment.trace)
            and moment.tick in self._block_ticks
        ):
            trace = moment.trace[: moment.tick + _TICKS_AHEAD]
            self._block_of, self._block_ticks = moment, range(moment.tick, len(trace))
            self._block = driver.activity(moment.journey, trace, len(self._block_ticks))
        row = moment.tick - self._block_ticks.start
        if self._activity is None or self._activity_key != (diagram, self._block_of, row):
            levels = {name: values.item(row) for name, values in self._block.items()}
            self._activity = Activity(diagram, levels)
            self._activity_key = diagram, self._block_of, row
        return self._activity


def _explain_absence(surface: pygame.Surface, is_person: bool, is_recording: bool) -> None:
    lines = "Driven by written rules", "The reference driver has no network."
    if is_person:
        lines = "Driven by a person", "The brain at work here is not on show."
    elif is_recording:
        lines = "A recorded drive", "It keeps the controls, not the network."
    surface.fill(theme.PANEL)
    scale, (x, y) = paint.scale_of(surface), surface.get_rect().center
    draw_text(surface, lines[0], 15 * scale, bold=True, midbottom=(x, y))
    draw_text(surface, lines[1], 12 * scale, theme.MUTED, midtop=(x, y + 4 * scale))
