"""The faces of lineside boards."""

from functools import lru_cache

import numpy as np
import pygame

from railsim.sim.compiler.records import Table
from railsim.ui.text import font, shortened
from railsim.ui.views.canvas import circle

HEIGHT_PX = 192
WHITE, BLACK, RED, AMBER = (248, 248, 244), (18, 20, 24), (216, 36, 40), (250, 196, 24)
NAVY, BLUE = (22, 52, 108), (30, 96, 190)
LIME = (222, 248, 40)
BACK = (96, 104, 112)
MAX_NAME_PX = 1000


@lru_cache(maxsize=48)
def board_picture(design: str, text: str, shows_back: bool, halvings: int) -> Table:
    """Pixels of a board. The size nearest to that on screen is used, so that it cannot shimmer."""
    face = _face(design, text)
    if shows_back:
        face = face.copy()
        pygame.surfarray.pixels3d(face)[:] = BACK
    size = [max(2, side >> halvings) for side in face.size]
    return np.ascontiguousarray(
        pygame.surfarray.array2d(pygame.transform.smoothscale(face, size)).T, np.uint32
    )


@lru_cache(maxsize=12)
def _face(design: str, text: str) -> pygame.Surface:
    if design == "station":
        return _nameboard(text)
    if design.startswith("temporary"):
        return _temporary(design, text)
    border = {"limit": RED, "warning": AMBER, "stop": WHITE, "no aws": BLUE}[design]
    face = pygame.Surface((HEIGHT_PX, HEIGHT_PX), pygame.SRCALPHA)
    face.fill((*border, 0))
    middle = np.array([HEIGHT_PX / 2] * 2)
    if design == "limit":
        pygame.draw.aacircle(face, RED, middle.tolist(), 93)
        pygame.draw.aacircle(face, WHITE, middle.tolist(), 72)
        _write(face, text, 84, BLACK, (96, 95), 124)
    elif design == "warning":
        for colour, radius in ((AMBER, 108), (WHITE, 78)):
            corners = (circle(12)[3::4] * radius + (96, 68)).tolist()
            pygame.draw.polygon(face, colour, corners)
            pygame.draw.aalines(face, colour, True, corners)
        _write(face, text, 58, BLACK, (96, 60), 78)
    elif design == "stop":
        pygame.draw.rect(face, WHITE, (4, 4, 184, 184), border_radius=16)
        pygame.draw.rect(face, BLACK, (14, 14, 164, 164), border_radius=10)
        _write(face, "S", 104, WHITE, (96, 72), 140)
        _write(face, text, 44, WHITE, (96, 146), 140)
    else:
        pygame.draw.rect(face, BLUE, (4, 4, 184, 184), border_radius=12)
        for left, right in ((26, 166), (166, 26)):
            pygame.draw.line(face, WHITE, (left, 26), (right, 166), 30)
    return face


def _temporary(design: str, limit: str) -> pygame.Surface:
    """Yellow-green, like nothing permanent beside the line."""
    face = pygame.Surface((HEIGHT_PX, HEIGHT_PX), pygame.SRCALPHA)
    face.fill((*BLACK, 0))
    pygame.draw.rect(face, BLACK, (4, 4, 184, 184), border_radius=14)
    pygame.draw.rect(face, LIME, (12, 12, 168, 168), border_radius=8)
    if design == "temporary end":
        _write(face, "END", 70, BLACK, (96, 96), 150)
    elif design == "temporary warning":
        _write(face, limit, 100, BLACK, (96, 72), 150)
        _write(face, "AHEAD", 40, BLACK, (96, 148), 150)
    else:
        pygame.draw.aacircle(face, RED, (96, 96), 80)
        pygame.draw.aacircle(face, WHITE, (96, 96), 63)
        _write(face, limit, 76, BLACK, (96, 95), 110)
    return face


def _nameboard(name: str) -> pygame.Surface:
    name = shortened(name, 112, 1.4 * MAX_NAME_PX, bold=True)
    width = min(MAX_NAME_PX, font(112, True).size(name)[0] + 110)
    face = pygame.Surface((max(width, 3 * HEIGHT_PX), HEIGHT_PX), pygame.SRCALPHA)
    face.fill((*WHITE, 0))
    pygame.draw.rect(face, WHITE, face.get_rect().inflate(-8, -8), border_radius=20)
    pygame.draw.rect(face, NAVY, face.get_rect().inflate(-26, -26), border_radius=12)
    _write(face, name, 112, WHITE, face.get_rect().center, face.width - 90)
    return face


def _write(
    face: pygame.Surface,
    text: str,
    size_px: int,
    colour: tuple[int, int, int],
    centre: tuple[int, int],
    max_width_px: int,
) -> None:
    words = font(size_px, True).render(text, True, colour)
    if words.width > max_width_px:
        words = pygame.transform.smoothscale(words, (max_width_px, words.height))
    face.blit(words, words.get_rect(center=centre))
