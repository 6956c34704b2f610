"""What the screen shows before the first evolution: evolution in three pictures."""

from collections.abc import Callable
from random import Random

import pygame

from railsim.ui import theme
from railsim.ui.text import blit_at, draw_paragraph, draw_text
from railsim.ui.views import paint
from railsim.ui.views.connectome.diagram import EXCITES, INHIBITS
from railsim.ui.views.race import species_colour
from railsim.ui.views.track.trains import car_sprite
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.layout import centred, columns, cut_bottom, cut_top

_SUMMARY = "Nobody teaches these drivers. They are bred, by a method called NEAT."
_STARTING = "Getting the first generation ready. The first time, the simulator is compiled too."
_INVITATION = (
    "Press Start. Evolution goes on while you use the other screens, and is saved as it goes."
)


def paint_introduction(
    image: pygame.Surface, scale: float, population: int, is_starting: bool
) -> None:
    image.fill(theme.BACKGROUND)
    draw_panel(image, image.get_rect(), scale)
    rest = centred(image.get_rect(), round(image.width - 64 * scale), round(520 * scale))
    rest.y -= round(26 * scale)  # for the button beneath
    title = "Breed a train driver"
    head = cut_top(rest, round(100 * scale))
    below = draw_text(image, title, theme.TITLE_SIZE * scale, bold=True, midtop=head.midtop)
    draw_text(image, _SUMMARY, 16 * scale, theme.MUTED, midtop=below.move(0, 8 * scale).midbottom)
    foot = cut_bottom(rest, round(44 * scale))
    draw_text(
        image,
        _STARTING if is_starting else _INVITATION,
        15 * scale,
        theme.ACCENT,
        midbottom=foot.midbottom,
    )
    steps: list[tuple[str, str, Callable[[pygame.Surface, pygame.Rect, float], None]]] = [
        (
            "1  Start at random",
            f"{population} tiny brains are wired by chance, from what a driver senses to the "
            "throttle, the brake and the buttons.",
            _paint_random_brains,
        ),
        (
            "2  Let them drive",
            "Each drives the same routes. Stopping at stations on time earns fitness. Speeding "
            "and passing red signals lose it.",
            _paint_trains,
        ),
        (
            "3  Breed the best",
            "The fittest have children, with small changes and now and then a new link or node. "
            "That is one generation.",
            _paint_grown_brain,
        ),
    ]
    for card, (heading, text, picture) in zip(
        columns(rest, 3, round(16 * scale)), steps, strict=True
    ):
        draw_panel(image, card, scale, theme.BACKGROUND)
        inside = card.inflate(-40 * scale, -40 * scale)
        picture(image, cut_top(inside, round(200 * scale), round(22 * scale)), scale)
        corner = cut_top(inside, round(32 * scale)).topleft
        draw_text(image, heading, theme.HEADING_SIZE * scale, bold=True, topleft=corner)
        draw_paragraph(image, text, 14 * scale, inside.width, theme.MUTED, topleft=inside.topleft)


def _paint_random_brains(image: pygame.Surface, place: pygame.Rect, scale: float) -> None:
    rest, gap = place.copy(), round(24 * scale)
    for row in range(3):
        for column, cell in enumerate(
            columns(cut_top(rest, (place.h - 2 * gap) // 3, gap), 3, gap)
        ):
            _paint_brain(image, cell, (4, 3), Random(3 * row + column), 0.6 * scale)


def _paint_grown_brain(image: pygame.Surface, place: pygame.Rect, scale: float) -> None:
    _paint_brain(image, place, (7, 3, 2, 4), Random(4), 1.3 * scale)


def _paint_brain(
    image: pygame.Surface, place: pygame.Rect, layers: tuple[int, ...], random: Random, scale: float
) -> None:
    step = place.width / (len(layers) - 1)
    nodes = [
        [(place.left + step * depth, place.top + place.h * (n + 0.5) / count) for n in range(count)]
        for depth, count in enumerate(layers)
    ]
    for depth, layer in enumerate(nodes[:-1]):
        for source in layer:
            for onward in {depth + 1, random.randrange(depth + 1, len(layers))}:
                colour = theme.blend(theme.BACKGROUND, random.choice((EXCITES, INHIBITS)), 0.75)
                target, width = random.choice(nodes[onward]), round(random.uniform(1, 2) * scale)
                pygame.draw.aaline(image, colour, source, target, max(1, width))
    for node in (node for layer in nodes for node in layer):
        blit_at(image, paint.disc(round(12 * scale), theme.RAISED, theme.TEXT), center=node)


def _paint_trains(image: pygame.Surface, place: pygame.Rect, scale: float) -> None:
    for lane, share in enumerate((0.45, 0.95, 0.28, 0.7, 0.55, 0.82)):
        y = place.top + place.height * (lane + 0.8) / 6
        image.fill(theme.LINE, (place.left, y, place.width, 2 * scale))
        car = car_sprite((round(58 * scale), round(18 * scale)), species_colour(lane // 2))
        blit_at(image, car, bottomright=(place.left + share * place.width, y))
