"""Small pictures for buttons, drawn from outlines on a grid of 24 by 24."""

from functools import lru_cache
from itertools import pairwise

import pygame

from railsim.ui.theme import Colour

_Points = list[tuple[float, float]]
_GRID, _OVERSAMPLING, _STROKE = 24, 4, 2.0
_SPEAKER: _Points = [(3, 9), (7, 9), (12, 4), (12, 20), (7, 15), (3, 15)]


def _box(left: float, top: float, right: float, bottom: float) -> _Points:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def _arc(x: float, y: float, radius: float, start: int = 0, end: int = 360) -> _Points:
    spokes = (pygame.Vector2(radius, 0).rotate(angle) for angle in range(start, end + 1, 10))
    return [(x + spoke.x, y + spoke.y) for spoke in spokes]


_STAR: _Points = [
    _arc(12, 13, 5 if step % 2 else 12, *[36 * step - 90] * 2)[0] for step in range(10)
]
# Filled shapes, then strokes.
_ICONS: dict[str, tuple[list[_Points], list[_Points]]] = {
    "play": ([[(7, 4), (20, 12), (7, 20)]], []),
    "pause": ([_box(6, 5, 10, 19), _box(14, 5, 18, 19)], []),
    "stop": ([_box(6, 6, 18, 18)], []),
    "previous": ([_box(5, 6, 7.5, 18), [(19, 6), (19, 18), (8, 12)]], []),
    "next": ([_box(16.5, 6, 19, 18), [(5, 6), (5, 18), (16, 12)]], []),
    "left": ([], [[(15, 5), (8, 12), (15, 19)]]),
    "right": ([], [[(9, 5), (16, 12), (9, 19)]]),
    "down": ([], [[(7, 10), (12, 15), (17, 10)]]),
    "up": ([], [[(7, 14), (12, 9), (17, 14)]]),
    "close": ([], [[(6, 6), (18, 18)], [(18, 6), (6, 18)]]),
    "tick": ([], [[(5, 12), (10, 17), (19, 7)]]),
    "star": ([_STAR], []),
    "sound": ([_SPEAKER], [_arc(12, 12, 4.5, -50, 50), _arc(12, 12, 9, -50, 50)]),
    "muted": ([_SPEAKER], [[(16, 9), (22, 15)], [(22, 9), (16, 15)]]),
    "camera": ([_box(8, 4, 16, 7)], [_box(3, 7, 21, 19), _arc(12, 13, 3)]),
    "video": ([[(16, 12), (22, 7), (22, 17)]], [_box(3, 7, 16, 17)]),
    "folder": ([], [[(3, 5), (9, 5), (11, 8), (21, 8), (21, 19), (3, 19), (3, 5)]]),
    "help": ([_arc(12, 19.5, 1.5)], [[*_arc(12, 8.5, 4.5, 180, 420), (12, 13.5), (12, 15)]]),
    "settings": (
        [_arc(9, 7, 3), _arc(15, 17, 3)],
        [[(3, 7), (21, 7)], [(3, 17), (21, 17)]],
    ),
    "full_screen": (
        [],
        [
            [(4, 9), (4, 4), (9, 4)],
            [(15, 4), (20, 4), (20, 9)],
            [(20, 15), (20, 20), (15, 20)],
            [(9, 20), (4, 20), (4, 15)],
        ],
    ),
}


@lru_cache(maxsize=128)
def icon(name: str, size_px: int, colour: Colour) -> pygame.Surface:
    unit = size_px * _OVERSAMPLING / _GRID
    canvas = pygame.Surface((size_px * _OVERSAMPLING,) * 2, pygame.SRCALPHA)
    canvas.fill((*colour, 0))
    shapes, strokes = _ICONS[name]
    for shape in shapes:
        pygame.draw.polygon(canvas, colour, [(x * unit, y * unit) for x, y in shape])
    for stroke in strokes:
        points = [pygame.Vector2(point) * unit for point in stroke]
        for start, end in pairwise(points):
            steps = int(start.distance_to(end)) + 1
            for step in range(steps + 1):  # a round pen gives round ends and joints
                pygame.draw.circle(
                    canvas, colour, start.lerp(end, step / steps), _STROKE * unit / 2
                )
    return pygame.transform.smoothscale(canvas, (size_px, size_px))
