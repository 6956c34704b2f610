"""Shows whichever brain is driving, or one at rest."""

from collections.abc import Sequence

import pygame

from railsim.driving.brain import Brain
from railsim.driving.drivers import NetworkDriver
from railsim.sim.compiler.kernel import uncompiled
from railsim.sim.compiler.records import Table
from railsim.sim.railway.cab import is_held
from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.playback.moment import Moment
from railsim.ui.text import blit_at, draw_text
from railsim.ui.views import paint
from railsim.ui.views.connectome.activity import Activity
from railsim.ui.views.connectome.diagram import Contrast, Diagram, Selection
from railsim.ui.views.connectome.meanings import explain_part

_TICKS_AHEAD = 512
"""Activity is worked out in blocks, since a recurrent network must relive the run to give any."""


class ConnectomeView:
    def __init__(self, keeps_rows: bool = False) -> None:
        """With `keeps_rows`, even unused sensors are shown, however little room there is."""
        self.contrast: Contrast | None = None
        self.pointer = (-1, -1)  # in the window; the part under it is traced out
        self._keeps_rows = keeps_rows
        self._picture = paint.CachedPicture()
        self._diagram: Diagram | None = None
        self._place = pygame.Rect()
        self._block_of: Moment | None = None
        self._block_ticks = range(0)
        self._block: dict[str, Table] = {}
        self._activity: Activity | None = None
        self._activity_key: object = None

    def draw(self, surface: pygame.Surface, moment: Moment) -> None:
        driver = moment.driver
        is_person = moment.is_hand_driven or moment.next_state.by_person
        if not isinstance(driver, NetworkDriver):
            self._diagram = None
            _explain_absence(surface, is_person, is_recording=driver is None)
        elif is_person:
            Activity(self._show(surface, driver.brain, None, 0.25), {}).draw(surface)
            size = round(paint.BODY_PX * paint.scale_of(surface))
            plate = paint.chip("Resting while a person drives", size, theme.TEXT, theme.RAISED)
            blit_at(surface, plate, center=surface.get_rect().center)
        else:
            diagram = self._show(surface, driver.brain, None, 0.6)
            activity = self._activity_at(moment, driver, diagram)
            activity.draw(surface, moment.time_s, self.part_at(self.pointer))

    def draw_still(self, surface: pygame.Surface, brain: Brain, selected: Selection = None) -> None:
        """The wiring alone. The links of a selected node, or one link, stand out with weights."""
        activity = Activity(self._show(surface, brain, selected, 0.95), {}, selected)
        activity.draw(surface, focus=self.part_at(self.pointer))

    def part_at(self, point: tuple[int, int]) -> Selection:
        """The node or link that was last drawn at a point of the window."""
        if self._diagram is None or not self._place.collidepoint(point):
            return None
        return self._diagram.part_at((point[0] - self._place.x, point[1] - self._place.y))

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        if self._diagram is None or (part := self.part_at(point)) is None:
            return ()
        return [explain_part(self._diagram, part, self._activity.levels if self._activity else {})]

    def _show(
        self, surface: pygame.Surface, brain: Brain, selected: Selection, brightness: float
    ) -> Diagram:
        self._place = surface.get_rect(topleft=surface.get_abs_offset())
        diagram, fit = self._diagram, (surface.get_size(), paint.scale_of(surface))
        if not (
            diagram
            and diagram.brain is brain
            and diagram.contrast is self.contrast
            and (diagram.size, diagram.scale) == fit
        ):
            diagram = self._diagram = Diagram(brain, *fit, self.contrast, self._keeps_rows)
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
            self._activity = Activity(diagram, levels, is_held=uncompiled(is_held)(moment.state))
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
