"""Shows progress while the simulation is imported and, on the first launch, compiled."""

import math
import os
import threading
import time
from concurrent.futures import Future, wait

import pygame

from railsim.ui import theme
from railsim.ui.logo import LOGO_WIDTH, draw_logo
from railsim.ui.shell.warm_up import READY, Step, warm_up
from railsim.ui.text import draw_text
from railsim.ui.widgets.cards import draw_progress
from railsim.ui.widgets.layout import centred

TERMINATE = pygame.event.custom_type()
"""The system asks the program to end. Unlike QUIT, no visitor at a stand can cause it."""
REDRAW_S = 0.1
EXPLAIN_AFTER_S = 3.0
TYPICAL_STEP_S = 4.0


def load_with_progress(window: pygame.Window) -> None:
    steps = [(Step("", 0.0, 0.0), time.monotonic())]
    outcome: Future[None] = Future()

    def load() -> None:
        try:
            for step in warm_up():
                steps.append((step, time.monotonic()))
                if step is READY:
                    outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=load, daemon=True).start()
    while not outcome.done():
        if pygame.event.peek((pygame.QUIT, TERMINATE)):
            os._exit(0)  # the compiler cannot be interrupted, and there is nothing to save yet
        (step, began_s), now_s = steps[-1], time.monotonic()
        creep = 1 - math.exp((began_s - now_s) / TYPICAL_STEP_S)
        share = step.start + (step.end - step.start) * creep
        draw_loading(window.get_surface(), step.text, share, now_s - steps[0][1] > EXPLAIN_AFTER_S)
        window.flip()
        wait([outcome], REDRAW_S)
    outcome.result()


def draw_loading(surface: pygame.Surface, text: str, share: float, is_slow: bool) -> None:
    scale = theme.scale_for(surface.size)
    surface.fill(theme.BACKGROUND)
    bar = centred(surface.get_rect(), round(380 * scale), round(6 * scale)).move(0, 30 * scale)
    draw_logo(surface, bar.move(-1.25 * LOGO_WIDTH * scale, -120 * scale).center, 2.5 * scale)
    lines = {-50: ("Train drivers that evolve", theme.HEADING_SIZE), 28: (text, theme.BODY_SIZE)}
    if is_slow:
        lines[70] = "The first launch compiles the railway. Later ones are quick.", theme.SMALL_SIZE
    for below, (words, size) in lines.items():
        draw_text(
            surface, words, size * scale, theme.MUTED, center=bar.move(0, below * scale).center
        )
    draw_progress(surface, bar, share)
