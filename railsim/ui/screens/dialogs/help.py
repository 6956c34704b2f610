"""What the screen underneath is for, its keys, and what the signals mean."""

import pygame

from railsim.sim.scenario import Aspect
from railsim.ui import theme
from railsim.ui.input.actions import Action
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Dialog
from railsim.ui.text import draw_paragraph, draw_text, shortened
from railsim.ui.views.aspects import DARK, NAMES, aspect_badge
from railsim.ui.widgets.base import is_key
from railsim.ui.widgets.layout import cut_bottom, cut_left, cut_right, cut_top

_MEANINGS = {
    Aspect.GREEN: "clear, and a bell rings",
    Aspect.DOUBLE_YELLOW: "expect a yellow next",
    Aspect.YELLOW: "expect a red next",
    Aspect.RED: "stop within 100 m of it, and wait",
    DARK: "a failed lamp, to be treated as red",
}
_ABOUT = "railsim is a railway on which train drivers evolve. Watch one, breed one, or race one."


class HelpDialog(Dialog):
    def __init__(self, app: Context, subject: Screen) -> None:
        super().__init__(app)
        self.text = subject.about or _ABOUT
        window_keys = *app.keymap.shortcuts(Action.MUTE, Action.SCREENSHOT), ("F11", "Full screen")
        self.keys = [*subject.shortcuts(), *(() if app.is_stand else window_keys), ("Esc", "Back")]

    def build(self) -> None:
        self._inside = self.open_box("Help", 900, 440)

    def handle(self, event: pygame.Event) -> bool:
        if is_closed := is_key(event, pygame.K_F1):
            self.back()
        return is_closed

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        px, left = self.px, self._inside.copy()
        keys = cut_right(left, px(430), px(36))
        draw_paragraph(surface, self.text, px(theme.BODY_SIZE), left.width, topleft=left.topleft)
        for aspect, meaning in reversed(_MEANINGS.items()):
            row = cut_bottom(left, px(30), px(6))
            surface.blit(aspect_badge(aspect, row.height), cut_left(row, row.height, px(10)))
            name = f"{NAMES[aspect]}: "
            after = draw_text(surface, name, px(14), bold=True, midleft=row.midleft)
            draw_text(surface, meaning, px(14), theme.MUTED, midleft=after.midright)
        height = min(px(29), keys.height // len(self.keys))
        for key, meaning in self.keys:
            row = cut_top(keys, height)
            cell = cut_left(row, px(170), px(10))
            key = shortened(key, px(14), cell.width, True)
            draw_text(surface, key, px(14), theme.ACCENT, bold=True, midleft=cell.midleft)
            draw_text(surface, shortened(meaning, px(14), row.width), px(14), midleft=row.midleft)
