"""railsim's mark: a signal head."""

import pygame

from railsim.ui import theme
from railsim.ui.text import draw_text

LOGO_WIDTH = 88


def draw_logo(surface: pygame.Surface, midleft: tuple[int, int], scale: float) -> None:
    head = pygame.Rect(0, 0, 14 * scale, 32 * scale).move_to(midleft=midleft)
    _draw_head(surface, head)
    draw_text(surface, "railsim", 21 * scale, bold=True, midleft=head.move(8 * scale, 0).midright)


def window_icon() -> pygame.Surface:
    icon = pygame.Surface((128, 128), pygame.SRCALPHA)
    _draw_head(icon, icon.get_rect().inflate(-72, 0))
    return icon


def _draw_head(surface: pygame.Surface, head: pygame.Rect) -> None:
    pygame.draw.rect(surface, theme.LINE, head, border_radius=head.width)
    for step, colour in enumerate((theme.GOOD, theme.WARNING, theme.DANGER), -1):
        centre = head.centerx - 0.5, head.centery - 0.5 + step * head.height * 0.29
        pygame.draw.aacircle(surface, colour, centre, head.width * 0.24)
