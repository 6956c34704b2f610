from types import SimpleNamespace

import pygame
import pytest

from railsim.ui.glossary import explain, terms_in
from railsim.ui.widgets.explainer import Explainer


def moved(buttons=(0, 0, 0)):
    return pygame.Event(pygame.MOUSEMOTION, pos=(0, 0), buttons=buttons)


def test_terms_are_found_in_any_case_and_the_longest_wins():
    found = terms_in("Passed 2 reds, a double yellow and a RED; emergency brakes: tired")
    assert [each.title for each in found] == ["Red", "Double yellow", "Emergency brake"]


@pytest.mark.parametrize("point", [(2, 2), (638, 2), (2, 358), (638, 358)])
def test_a_card_shows_while_the_pointer_rests_and_stays_in_the_window(point):
    window, surface = SimpleNamespace(scale=1.0, now_s=0.0), pygame.Surface((640, 360))
    explainer = Explainer(window)
    explainer.add(pygame.Rect(point, (1, 1)), explain("AWS"))

    def inked_after(wait_s, pointer=point):
        window.now_s += wait_s
        surface.fill("black")
        explainer.draw(surface, pointer)
        surface.set_colorkey("black")
        return surface.get_bounding_rect()

    assert not inked_after(1)  # the pointer was there before the screen was
    explainer.handle(moved())
    assert not inked_after(0.1)
    card = inked_after(1)
    assert card.width > 250 and surface.get_rect().inflate(-8, -8).contains(card)
    assert not card.collidepoint(point) and not inked_after(0, (300, 200))
    assert not inked_after(60)
    explainer.handle(moved(buttons=(1, 0, 0)))
    assert not inked_after(1)
