"""How the bundled champion learned, told from earlier generations of its own evolution."""

import pygame

from railsim.analysis.story.lineage import Breakthrough, Lineage
from railsim.scenarios.bundled import bundled_files
from railsim.storage.catalogue import BEST_CHAMPION
from railsim.storage.champion import Champion
from railsim.ui import theme
from railsim.ui.playback.showcase import ACT_S, Showcase
from railsim.ui.text import draw_text, shortened
from railsim.ui.views import paint
from railsim.ui.views.showcase import ShowcaseView
from railsim.ui.widgets.layout import cut_top

GENERATIONS = ("novice", "learner", "improver", BEST_CHAMPION)
_RACE_SHARE = 0.32  # of the height, which is enough for so few lanes
_MOST_TELLING_FIRST = ("red", "stop", "horn", "coast", "limit", "mark", "time", "gentle", "start")


class LearningScene:
    """Each leap from one bundled generation to the next, before and after, over and over."""

    def __init__(self) -> None:
        files = bundled_files("champion")
        paths = [files[name] for name in GENERATIONS if name in files]
        lineage = Lineage(paths, Champion.load(paths[-1]).experiment)
        lineage.measure_all()
        self.leaps = _leaps_of(lineage)
        self.duration_s = ACT_S * sum(1 + (leap.before is not None) for leap in self.leaps)
        self.showcase = Showcase(lineage)
        self.view = ShowcaseView(self.showcase)
        self._told_count = 0
        self.update(0.0)

    def update(self, elapsed_s: float) -> None:
        self.showcase.update(elapsed_s)
        if not self.showcase.told:
            self.showcase.tell(self.leaps[self._told_count % len(self.leaps)], repeats=False)
            self._told_count += 1
            self.showcase.update(0.0)

    def draw(self, surface: pygame.Surface) -> None:
        """Fills the surface."""
        scale, rest = paint.scale_of(surface), surface.get_rect()
        surface.fill(theme.BACKGROUND)
        strip = cut_top(rest, round(44 * scale)).inflate(-2 * theme.GAP * scale, 0)
        self.view.arrange(rest, round(6 * scale), _RACE_SHARE)
        self.view.draw(surface)
        if shown := self.showcase.shown:
            title = f"Generation {shown.champion.generation or 0:,}"
            size = theme.HEADING_SIZE * scale
            place = draw_text(surface, title, size, bold=True, midleft=strip.midleft)
            caption = shortened(self.view.caption, 15 * scale, strip.right - place.right)
            start = place.move(16 * scale, 1).midright
            draw_text(surface, caption, 15 * scale, theme.MUTED, midleft=start)


def _leaps_of(lineage: Lineage) -> list[Breakthrough]:
    """Of the milestones that each later generation reaches, the one that shows best."""
    ranked = sorted(
        lineage.breakthroughs.values(),
        key=lambda each: _MOST_TELLING_FIRST.index(each.milestone.shown_by),
    )
    best = {each.after: each for each in reversed(ranked)}
    return [best[index] for index in sorted(best) if index] or list(best.values())
