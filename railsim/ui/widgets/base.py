"""What every widget has in common."""

from functools import lru_cache

import pygame

from railsim.ui import theme
from railsim.ui.theme import Colour

_ARROWS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, -1), "DOWN": (0, 1)}


class Widget:
    """Subclass it and give it to `Form.add` for a control of your own."""

    def __init__(self, rect: pygame.Rect, name: str, tip: str = "") -> None:
        self.rect = pygame.Rect(rect)
        self.name = name  # how tests find it
        self.tip = tip

    def handle(self, event: pygame.Event) -> bool:
        """Return whether the event was used up."""
        return False

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        raise NotImplementedError


def is_click(event: pygame.Event, rect: pygame.Rect) -> bool:
    is_left_press = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
    return bool(is_left_press and rect.collidepoint(event.pos))


def is_key(event: pygame.Event, *keys: int) -> bool:
    return event.type == pygame.KEYDOWN and event.key in keys


def is_pad_button(event: pygame.Event, button: int) -> bool:
    return bool(event.type == pygame.CONTROLLERBUTTONDOWN and event.button == button)


def arrow_of(event: pygame.Event) -> tuple[int, int]:
    """How far right and down an arrow key or the D-pad points."""
    for name, step in _ARROWS.items():
        is_pad = is_pad_button(event, getattr(pygame, f"CONTROLLER_BUTTON_DPAD_{name}"))
        if is_pad or is_key(event, getattr(pygame, f"K_{name}")):
            return step
    return 0, 0


def is_enter(event: pygame.Event) -> bool:
    is_pad_a = is_pad_button(event, pygame.CONTROLLER_BUTTON_A)
    return is_pad_a or is_key(event, pygame.K_RETURN, pygame.K_KP_ENTER)


class Drag:
    """Follows the pointer from a press inside a rectangle until the release."""

    def __init__(self) -> None:
        self.is_held = False

    def follow(self, event: pygame.Event, rect: pygame.Rect) -> bool:
        """Return whether the event has moved the thing being dragged to `event.pos`."""
        if is_click(event, rect):
            self.is_held = True
            return True
        if event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self.is_held = False
        return self.is_held and event.type == pygame.MOUSEMOTION


def share_along(rect: pygame.Rect, x: float) -> float:
    return pygame.math.clamp((x - rect.left) / max(1, rect.width), 0.0, 1.0)


def draw_panel(
    surface: pygame.Surface,
    rect: pygame.Rect,
    scale: float,
    fill: Colour = theme.PANEL,
    edge: Colour | None = None,
) -> None:
    radius = round(theme.RADIUS * scale)
    pygame.draw.rect(surface, fill, rect, border_radius=radius)
    if edge:
        pygame.draw.rect(surface, edge, rect, max(1, round(scale)), border_radius=radius)


def dim(surface: pygame.Surface) -> None:
    surface.blit(_shade(surface.size), special_flags=pygame.BLEND_RGB_MULT)


@lru_cache(maxsize=1)
def _shade(size: tuple[int, int]) -> pygame.Surface:
    shade = pygame.Surface(size)
    shade.fill((90, 90, 100))
    return shade
