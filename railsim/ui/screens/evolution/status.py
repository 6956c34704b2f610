"""How far an evolution has got, and how long it has left."""

from collections import deque

import pygame

from railsim.analysis.story.stages import Stages
from railsim.evolution.background import BackgroundEvolution
from railsim.ui import theme
from railsim.ui.text import draw_paragraph, draw_text, minutes_and_seconds, shortened
from railsim.ui.theme import Colour
from railsim.ui.widgets.cards import draw_progress
from railsim.ui.widgets.layout import cut_top

_PACE_OVER_GENERATIONS = 40


class Status:
    def __init__(self, evolution: BackgroundEvolution, stages: Stages) -> None:
        self._evolution, self._stages = evolution, stages
        self._samples: deque[tuple[float, int]] = deque(maxlen=_PACE_OVER_GENERATIONS)

    def update(self, now_s: float) -> None:
        evolution = self._evolution
        if evolution.is_paused or not (evolution.is_running and evolution.has_begun):
            self._samples.clear()
        elif not self._samples or self._samples[-1][1] != evolution.generation:
            self._samples.append((now_s, evolution.generation))

    def words(self) -> tuple[str, Colour]:
        evolution = self._evolution
        left = evolution.plan.generations - evolution.generation
        if evolution.error:
            return evolution.error, theme.DANGER
        if not evolution.is_running:
            state = (
                "Finished. Its champion is in the library." if left <= 0 else "Stopped and saved."
            )
            return state, theme.MUTED
        if evolution.is_stopping:
            return "Stopping when this generation is done…", theme.WARNING
        if evolution.is_paused:
            return "Paused.", theme.WARNING
        if not evolution.has_begun:
            return "Getting ready…", theme.MUTED
        if left <= 0:
            return "Testing the champion on new routes…", theme.GOOD
        if len(self._samples) < 5:
            return "Evolving.", theme.GOOD
        (first_s, first), (last_s, last) = self._samples[0], self._samples[-1]
        left_s = left * (last_s - first_s) / max(1, last - first)
        return f"Evolving, with about {minutes_and_seconds(left_s)} to go.", theme.GOOD

    def draw(self, surface: pygame.Surface, place: pygame.Rect, scale: float) -> None:
        evolution, rest, (text, colour) = self._evolution, place.copy(), self.words()
        plan, size = evolution.plan, 12 * scale
        name = shortened(f"{plan.experiment.name}, seed {plan.seed}", 15 * scale, rest.width, True)
        draw_text(
            surface, name, 15 * scale, bold=True, topleft=cut_top(rest, round(22 * scale)).topleft
        )
        count = f"Generation {evolution.generation:,} of {plan.generations:,}"
        draw_text(surface, count, 13 * scale, topleft=cut_top(rest, round(22 * scale)).topleft)
        bar = cut_top(rest, round(6 * scale), round(6 * scale))
        draw_progress(surface, bar, min(1.0, evolution.generation / plan.generations))
        if evolution.is_running and (stage := self._stages.title_at(evolution.generation + 1)):
            corner = cut_top(rest, round(20 * scale)).topleft
            draw_text(surface, stage, 13 * scale, theme.ACCENT, bold=True, topleft=corner)
        text = shortened(text, size, 0.8 * rest.width * max(1, rest.height // (1.25 * size)))
        draw_paragraph(surface, text, size, rest.width, colour, topleft=rest.topleft)
