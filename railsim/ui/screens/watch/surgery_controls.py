"""Brain surgery on the watch screen: its clicks, its buttons, and a report of what follows."""

from collections.abc import Callable, Sequence

import pygame

from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.playback.playhead import Playhead
from railsim.ui.playback.surgery import Surgery
from railsim.ui.screen import Screen
from railsim.ui.screens.watch.timeline import LEAD_IN_S
from railsim.ui.text import draw_text, minutes_and_seconds, shortened
from railsim.ui.views.connectome import Contrast
from railsim.ui.views.panes import RunViews
from railsim.ui.widgets.base import Widget, draw_panel, is_click, is_key
from railsim.ui.widgets.cards import Line
from railsim.ui.widgets.layout import cut_bottom, cut_left, cut_right, cut_top


class SurgeryControls(Widget):
    """Made afresh at each build. Its rectangle is the report's, which it cuts off the cab."""

    def __init__(
        self,
        screen: Screen,
        surgery: Surgery,
        views: RunViews,
        playhead: Playhead,
        on_change: Callable[[], None],
    ) -> None:
        super().__init__(pygame.Rect(), "Surgery")
        self._surgery, self._views, self._playhead = surgery, views, playhead
        self._on_change, self._scale = on_change, screen.app.scale
        self._trouble = surgery.first_trouble() if surgery.can_undo else None
        self.lines = self._report() if surgery.can_undo else []
        views.connectome.contrast = Contrast(surgery.intact.brain, "cut") if self.lines else None
        if self.lines:
            self.rect = cut_top(views.panes["cab"], screen.px(46), screen.px(4))
        if pane := views.panes.get("connectome"):
            self._build_strip(screen, cut_bottom(pane, screen.px(28), screen.px(4)))

    def _build_strip(self, screen: Screen, row: pygame.Rect) -> None:
        px, form = screen.px, screen.form
        cut_right(row, px(theme.GAP))
        undo = form.button(cut_right(row, px(64), px(4)), "Undo", self._undo)
        tip = "From here on it is worn out, and has missed a night's sleep"
        tire = form.button(cut_right(row, px(112), px(4)), "Make it tired", self._tire, tip=tip)
        undo.is_enabled, tire.is_enabled = bool(self.lines), not self._surgery.latest.is_tired
        form.label(row.move(px(6), 0), "Click a link or node to cut it", 12, theme.MUTED)

    def handle(self, event: pygame.Event) -> bool:
        if is_key(event, pygame.K_z) and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self._undo()
        elif is_click(event, self.rect) and self._trouble:
            self._playhead.seek(self._surgery.replay.time_of(self._trouble.tick) - LEAD_IN_S)
        elif is_click(event, self._views.panes.get("connectome", pygame.Rect())):
            if part := self._views.connectome.part_at(event.pos):
                self._surgery.cut_or_mend(part, self._tick())
                self._on_change()
        else:
            return False
        return True

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        self._views.connectome.pointer = pointer
        if self.lines:
            is_offered = self._trouble and self.rect.collidepoint(pointer)
            draw_panel(surface, self.rect, self._scale, theme.RAISED if is_offered else theme.PANEL)
            upper = self.rect.inflate(-24 * self._scale, -8 * self._scale)
            lower = cut_bottom(upper, upper.height // 2)
            for row, (text, size, colour, bold) in zip(
                (upper, lower, lower), self.lines, strict=False
            ):
                text = shortened(text, size * self._scale, row.width, bold)
                place = draw_text(
                    surface, text, size * self._scale, colour, bold=bold, midleft=row.midleft
                )
                cut_left(row, place.width, round(12 * self._scale))

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        """The brain's own, with what a click would do."""
        view, surgery = self._views.connectome, self._surgery
        if "connectome" not in self._views.panes or not (part := view.part_at(point)):
            return ()
        links = surgery.links_at(part)
        offer = f" Click to {'mend' if links <= surgery.latest.cut else 'cut'} it." if links else ""
        return [Explanation(title, text + offer) for title, text in view.explanations_at(point)]

    def _report(self) -> list[Line]:
        surgery, replay = self._surgery, self._surgery.replay
        card, intact = replay.card, surgery.intact_card()
        scores = f"Scores {card.score:.1f}, and its ghost {intact.score:.1f}."
        lines = [Line(surgery.what_was_done(), 14, theme.WARNING, True), Line(scores, 13)]
        if trouble := self._trouble:
            clock = minutes_and_seconds(replay.time_of(trouble.tick))
            lines.append(Line(f"Go to {clock}: {trouble.text}", 13, theme.ACCENT))
        elif card.finished and intact.finished:
            later_s, more_kwh = (
                card.running_time_s - intact.running_time_s,
                card.energy_kwh - intact.energy_kwh,
            )
            gaps = f"No new incident: {later_s:+z.0f} s and {more_kwh:+z.0f} kWh"
            lines.append(Line(gaps.replace("-", "−"), 13, theme.MUTED))
        return lines

    def _tick(self) -> int:
        """With nothing left to drive, the run starts again."""
        if self._playhead.is_at_end:
            self._playhead.seek(0.0)
        return self._surgery.replay.moment(self._playhead.time_s).tick

    def _tire(self) -> None:
        self._surgery.tire(self._tick())
        self._on_change()

    def _undo(self) -> None:
        self._surgery.undo()
        self._on_change()
