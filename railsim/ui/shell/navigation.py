"""The bar along the top of the window."""

from collections.abc import Callable
from functools import partial

import pygame

from railsim.ui import theme
from railsim.ui.logo import draw_logo
from railsim.ui.screen import Context, Screen
from railsim.ui.shell.stack import TABS
from railsim.ui.text import draw_text, font
from railsim.ui.widgets.layout import cut_left, cut_right

NAVIGATION_HEIGHT = 48


class NavigationBar(Screen):
    def __init__(self, app: Context, open_help: Callable[[], object]) -> None:
        super().__init__(app)
        self._open_help = open_help
        self._tabs: dict[str, pygame.Rect] = {}

    def toggle_mute(self) -> None:
        self.app.change_settings(is_muted=not self.app.settings.is_muted)

    def toggle_full_screen(self) -> None:
        self.app.change_settings(is_full_screen=not self.app.settings.is_full_screen)

    def build(self) -> None:
        px, app = self.px, self.app
        self.area = pygame.Rect(0, 0, app.size[0], px(NAVIGATION_HEIGHT))
        row = self.area.inflate(-px(2 * theme.GAP), -px(14))
        self._logo = cut_left(row, px(112))
        for title in TABS:
            width = font(px(theme.BODY_SIZE), True).size(title)[0] + px(28)
            self._tabs[title] = cut_left(row, width, px(2))
            self.form.button(self._tabs[title], title, partial(app.show, title), "quiet")
        for icon, tip, action in (
            ("full_screen", "Full screen (F11)", self.toggle_full_screen),
            ("settings", "Settings", app.open_settings),
            ("help", "Help (F1)", self._open_help),
            ("sound", "Sound on or off", self.toggle_mute),
        ):
            place = cut_right(row, row.height, px(2))
            self._mute = self.form.button(place, "", action, "quiet", icon=icon, tip=tip)
        self._status_at = row.move(-px(theme.GAP), 0).midright

    def draw(self, surface: pygame.Surface) -> None:
        px = self.px
        surface.fill(theme.PANEL, self.area)
        surface.fill(theme.LINE, (0, self.area.bottom - 1, self.area.width, 1))
        draw_logo(surface, self._logo.midleft, self.app.scale)
        tab = self._tabs[self.app.tab].inflate(-px(16), 0)
        surface.fill(theme.ACCENT, (tab.left, self.area.bottom - px(3), tab.width, px(3)))
        self._mute.icon = "muted" if self.app.settings.is_muted else "sound"
        if (evolution := self.app.evolution) and evolution.is_running:
            doing = "Evolution paused" if evolution.is_paused else "Evolving"
            words = f"{doing} · generation {evolution.generation}"
            size_px = px(theme.SMALL_SIZE)
            place = draw_text(surface, words, size_px, theme.MUTED, midright=self._status_at)
            colour = theme.WARNING if evolution.is_paused else theme.GOOD
            pygame.draw.aacircle(surface, colour, place.move(-px(10), 0).midleft, px(3))
