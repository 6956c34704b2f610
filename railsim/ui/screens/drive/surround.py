"""What surrounds the cab while a person drives: panes, key hints, the time gap, the pause menu."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import pygame

from railsim.ui import theme
from railsim.ui.input.actions import Action
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.playhead import RATE_NAMES
from railsim.ui.text import draw_text, shortened
from railsim.ui.views.panes import GAP, SIDE_WIDTH, Panes
from railsim.ui.widgets.base import dim, draw_panel
from railsim.ui.widgets.cards import Line, draw_card, draw_key
from railsim.ui.widgets.layout import centred, cut_bottom, cut_right, cut_top

if TYPE_CHECKING:
    from railsim.ui.screens.drive.cab_screen import DriveScreen

BAR_HEIGHT, STRIP_HEIGHT = 46, 150
LEVEL_S = 0.05
_HINTS = {
    Action.POWER: "Power",
    Action.THROTTLE_UP: "Power",
    Action.THROTTLE_DOWN: "Less",
    Action.BRAKE: "Brake",
    Action.BRAKE_ON: "Brake on",
    Action.BRAKE_OFF: "Off",
    Action.COAST: "Coast",
    Action.ACKNOWLEDGE: "Acknowledge",
    Action.EMERGENCY: "Emergency",
}


def panes(
    area: pygame.Rect, px: Callable[[float], int], shows_track: bool, shows_gauges: bool
) -> Panes:
    found, gap = {}, px(GAP)
    if shows_track or shows_gauges:
        strip = cut_bottom(area, px(STRIP_HEIGHT), gap)
        if shows_track and shows_gauges:
            found["mind"] = cut_right(strip, px(SIDE_WIDTH), gap)
        found["track" if shows_track else "mind"] = strip
    return found | {"cab": area}


def draw_hints(surface: pygame.Surface, screen: "DriveScreen") -> None:
    keymap, scale, bar = screen.app.keymap, screen.app.scale, screen.bar
    hints = [(keymap.label(action), text) for action, text in _HINTS.items() if keymap.keys[action]]
    hints.append(("F1", "Help"))
    if screen.options.allows_time_acceleration:
        keys = f"{keymap.label(Action.SLOWER)}  {keymap.label(Action.FASTER)}"
        hints.append((keys, f"Time {RATE_NAMES[screen.rate]}"))
    left = bar.left
    for name, meaning in hints:
        if left < bar.right - screen.px(130):
            left = draw_key(surface, name, meaning, scale, (left, bar.centery))
    if not screen.app.sound.is_available or screen.app.settings.is_muted:
        words = shortened(
            "No sound: watch for the horn", theme.SMALL_SIZE * scale, bar.right - left
        )
        if not words.endswith("…"):
            draw_text(
                surface, words, theme.SMALL_SIZE * scale, theme.WARNING, midright=bar.midright
            )


def draw_title_and_gap(surface: pygame.Surface, screen: "DriveScreen", moment: Moment) -> None:
    corners, scale = (
        screen.views.panes["cab"].inflate(-screen.px(20), -screen.px(20)),
        screen.app.scale,
    )
    if title := screen.options.title:
        draw_card(surface, [Line(title, bold=True)], 320, scale, topleft=corners.topleft)
    if not (ghost := screen.options.ghost):
        return
    lead_s = ghost.lead_s(moment.time_s, moment.position_m, moment.speed_mps)
    if lead_s is None:
        gap, colour = "Out of the race", theme.GOOD
    elif abs(lead_s) < LEVEL_S:
        gap, colour = "Level", theme.TEXT
    elif lead_s > 0:
        gap, colour = f"{lead_s:.1f} s ahead of you", theme.WARNING
    else:
        gap, colour = f"{-lead_s:.1f} s behind you", theme.GOOD
    name = shortened(f"Ghost of {ghost.name}", theme.SMALL_SIZE, 480)  # two lines at most
    hidden = "Hidden: it has seen a signal that you have not" if moment.ghost_m is None else ""
    lines = [
        Line(name, theme.SMALL_SIZE, theme.RIVAL),
        Line(gap, theme.HEADING_SIZE, colour, True),
        Line(hidden, theme.SMALL_SIZE, theme.MUTED),
    ]
    draw_card(surface, lines, 320, scale, topright=corners.topright)


def build_pause_menu(
    screen: "DriveScreen", reason: str, choices: Mapping[str, Callable[[], object]]
) -> pygame.Rect:
    px, form = screen.px, screen.form
    box = centred(screen.area, px(340), px(106 + 48 * len(choices)))
    inside = box.inflate(-px(48), -px(44))
    form.label(cut_top(inside, px(34)), "Paused", theme.TITLE_SIZE, bold=True)
    reason = reason or f"Esc or {screen.app.keymap.label(Action.PAUSE)} resumes"
    form.label(cut_top(inside, px(24), px(12)), reason, colour=theme.MUTED)
    for index, (text, on_press) in enumerate(choices.items()):
        form.button(cut_top(inside, px(40), px(8)), text, on_press, "plain" if index else "primary")
    return box


def draw_pause_menu(surface: pygame.Surface, box: pygame.Rect, scale: float) -> None:
    dim(surface)
    draw_panel(surface, box, scale, edge=theme.LINE)
