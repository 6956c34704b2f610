"""The skills that the evolution has gained so far, each of which opens the moment that shows it."""

from collections.abc import Sequence

import pygame

from railsim.analysis.story.milestones import MILESTONES, Milestone
from railsim.evolution.runs.folder import generation_of
from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.playback.showcase import Showcase
from railsim.ui.text import blit_at, draw_text
from railsim.ui.views import paint
from railsim.ui.widgets.base import Widget, draw_panel, is_click, is_key
from railsim.ui.widgets.icons import icon


class MilestoneList(Widget):
    """Those reached come first, in their order. A tick says that the champion on show has one."""

    def __init__(self, rect: pygame.Rect, scale: float, showcase: Showcase) -> None:
        super().__init__(rect, "Milestones")
        self._scale, self._showcase = scale, showcase

    @property
    def places(self) -> dict[Milestone, pygame.Rect]:
        rect, reached = self.rect, self._showcase.lineage.breakthroughs
        height = rect.height // len(MILESTONES)
        return {
            milestone: rect.move_to(top=rect.top + row * height, height=height)
            for row, milestone in enumerate(dict.fromkeys([*reached, *MILESTONES]))
        }

    def handle(self, event: pygame.Event) -> bool:
        showcase = self._showcase
        reached = list(showcase.lineage.breakthroughs.values())
        if is_key(event, pygame.K_UP, pygame.K_DOWN) and reached:
            reached = reached if event.key == pygame.K_DOWN else reached[::-1]
            now = reached.index(showcase.told) if showcase.told in reached else -1
            showcase.tell(reached[(now + 1) % len(reached)])
            return True
        for breakthrough in reached:
            if is_click(event, self.places[breakthrough.milestone]):
                if breakthrough is showcase.told:
                    showcase.go_to(breakthrough.after)
                else:
                    showcase.tell(breakthrough)
                return True
        return False

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        scale, showcase, lineage = self._scale, self._showcase, self._showcase.lineage
        has = lineage.skills[showcase.index] if 0 <= showcase.index < len(lineage.skills) else ()
        for milestone, place in self.places.items():
            reached = lineage.breakthroughs.get(milestone)
            if reached and reached is showcase.told:
                draw_panel(surface, place, scale, theme.blend(theme.PANEL, theme.ACCENT, 0.25))
            elif reached and place.collidepoint(pointer):
                draw_panel(surface, place, scale, theme.RAISED)
            mark = place.move(17 * scale, 0).midleft
            fill, rim = (theme.GOOD, None) if milestone in has else (theme.PANEL, theme.LINE)
            blit_at(surface, paint.disc(round(18 * scale), fill, rim), center=mark)
            if milestone in has:
                blit_at(surface, icon("tick", round(14 * scale), theme.PANEL), center=mark)
            tone = theme.TEXT if reached else theme.blend(theme.PANEL, theme.MUTED, 0.7)
            start = place.move(35 * scale, 0).midleft
            draw_text(surface, milestone.title, 14 * scale, tone, midleft=start)
            when = "not yet" if lineage.is_measured else "…"
            if reached:
                when, tone = f"gen. {generation_of(lineage.paths[reached.after]):,}", theme.ACCENT
            draw_text(surface, when, 12 * scale, tone, midright=place.move(-8 * scale, 0).midright)

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        reached = self._showcase.lineage.breakthroughs
        return [
            Explanation(each.title, each.rule + " Click to see it happen." * (each in reached))
            for each, place in self.places.items()
            if place.collidepoint(point)
        ]
