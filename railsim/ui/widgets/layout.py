"""Laying out by cutting pieces off a rectangle. Each cut shrinks the rectangle it is given."""

import pygame


def cut_top(rect: pygame.Rect, height: int, gap: int = 0) -> pygame.Rect:
    piece = pygame.Rect(rect.left, rect.top, rect.width, height)
    rect.top += height + gap
    rect.height -= height + gap
    return piece


def cut_bottom(rect: pygame.Rect, height: int, gap: int = 0) -> pygame.Rect:
    piece = pygame.Rect(rect.left, rect.bottom - height, rect.width, height)
    rect.height -= height + gap
    return piece


def cut_left(rect: pygame.Rect, width: int, gap: int = 0) -> pygame.Rect:
    piece = pygame.Rect(rect.left, rect.top, width, rect.height)
    rect.left += width + gap
    rect.width -= width + gap
    return piece


def cut_right(rect: pygame.Rect, width: int, gap: int = 0) -> pygame.Rect:
    piece = pygame.Rect(rect.right - width, rect.top, width, rect.height)
    rect.width -= width + gap
    return piece


def columns(rect: pygame.Rect, count: int, gap: int) -> list[pygame.Rect]:
    """Equal pieces side by side. The rectangle is left whole."""
    rest, width = rect.copy(), (rect.width - gap * (count - 1)) // count
    return [cut_left(rest, width, gap) for _ in range(count)]


def centred(within: pygame.Rect, width: int, height: int) -> pygame.Rect:
    return pygame.Rect(0, 0, width, height).move_to(center=within.center)
