"""A run's driving style in one row of figures, with the kept driver that is most alike."""

import pygame

from railsim.driving.run import Run
from railsim.processes.background_call import in_a_thread
from railsim.twins.likeness import kept_drivers, most_alike
from railsim.twins.own_driving import own_driving
from railsim.twins.style import TERMS, style_of
from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.text import draw_text, shortened
from railsim.ui.widgets.base import Widget, draw_panel
from railsim.ui.widgets.layout import columns, cut_top

HEIGHT = 74


class StyleStrip(Widget):
    """Keep one across rebuilds, and `place` it again."""

    def __init__(self, run: Run, name: str) -> None:
        """`name` is the run's driver, who is not compared with itself."""
        super().__init__(pygame.Rect(), "Driving style")
        self.drive = own_driving(run.journey, run.trace)
        self.style = style_of([self.drive])
        others = (each for each in kept_drivers() if self.drive.by_person or each.name != name)
        self.search = in_a_thread(most_alike, [self.drive], others)

    def place(self, rect: pygame.Rect, scale: float) -> StyleStrip:
        self.rect, self._scale = rect, scale
        inside = rect.inflate(-20 * scale, -10 * scale)
        self._head = cut_top(inside, round(20 * scale))
        self._tiles = dict(zip(TERMS, columns(inside, len(TERMS), 0), strict=True))
        return self

    @property
    def most_alike(self) -> str:
        alike = self.search.done() and self.search.result()
        return f"Most like {alike.name:.40}, {alike.gap_kmh:.1f} km/h apart" if alike else ""

    def explanations_at(self, point: tuple[int, int]) -> list[Explanation]:
        alike = self.search.done() and self.search.result()
        for name, tile in self._tiles.items():
            if tile.collidepoint(point):
                term = TERMS[name]
                theirs = f" For {alike.name}: {term.text(alike.style[name])}" if alike else ""
                return [Explanation(term.label, f"{term.meaning}.{theirs}")]
        text = (
            "Every kept driver drove this journey too. This one's speed along the line was the "
            "nearest, by the root mean square of the difference."
        )
        return [Explanation("Most alike", text)] * bool(alike and self._head.collidepoint(point))

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        scale, head = self._scale, self._head
        draw_panel(surface, self.rect, scale)
        title = "Driving style" + ", where a person drove" * self.drive.is_shared
        draw_text(surface, title, 12 * scale, bold=True, midleft=head.midleft)
        draw_text(surface, self.most_alike, 12 * scale, theme.ACCENT, midright=head.midright)
        for name, tile in self._tiles.items():
            term, (x, y) = TERMS[name], tile.center
            value = shortened(term.text(self.style[name]), 16 * scale, tile.width, True)
            draw_text(surface, value, 16 * scale, bold=True, center=(x, y - 7 * scale))
            draw_text(surface, term.label, 11 * scale, theme.MUTED, center=(x, y + 12 * scale))
