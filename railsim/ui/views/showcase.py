"""A showcase's cab, race and brain, which all follow the one champion on one journey."""

from collections.abc import Sequence

import pygame

from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.storage.champion import Champion
from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.playback.showcase import OnShow, Showcase
from railsim.ui.views import paint
from railsim.ui.views.cab import CabView
from railsim.ui.views.connectome import ConnectomeView, Contrast
from railsim.ui.views.race import RaceView
from railsim.ui.widgets.layout import cut_bottom, cut_right

_BRAIN_SHARE, _RACE_SHARE = 0.44, 0.45


class ShowcaseView:
    def __init__(self, showcase: Showcase) -> None:
        self.showcase = showcase
        self.cab, self.race, self.connectome = CabView(), RaceView(), ConnectomeView(True)
        self.caption = ""
        self._shown: OnShow | None = None

    def arrange(self, area: pygame.Rect, gap: int, race_share: float = _RACE_SHARE) -> None:
        self.cab_place = area.copy()
        self.brain_place = cut_right(self.cab_place, round(_BRAIN_SHARE * area.width), gap)
        self.race_place = cut_bottom(self.cab_place, round(race_share * area.height), gap)

    def draw(self, surface: pygame.Surface) -> None:
        showcase, self._offset = self.showcase, surface.get_abs_offset()
        if showcase.shown is not self._shown:
            self._meet(showcase.shown)
        if not (moment := showcase.moment):
            return
        self.cab.draw(surface.subsurface(self.cab_place), moment)
        self.connectome.draw(surface.subsurface(self.brain_place), moment)
        self.race.draw(surface.subsurface(self.race_place), showcase)
        if told := showcase.told:
            scale = paint.scale_of(surface)
            when, colour = (
                ("Before", theme.WARNING) if showcase.is_before else ("After", theme.GOOD)
            )
            when = "From the start" if told.before is None else when
            text = f"{when}: {told.milestone.title.lower()}"
            if showcase.is_before:
                text = f"Before it {told.milestone.title.lower()}"
            plate = paint.chip(text, round(14 * scale), theme.BACKGROUND, colour)
            surface.blit(plate, self.cab_place.move(8 * scale, 8 * scale))

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        if self._shown and self.cab_place.move(self._offset).collidepoint(point):
            return self.cab.explanations_at(point)
        return self.race.explanations_at(point) or self.connectome.explanations_at(point)

    def _meet(self, shown: OnShow | None) -> None:
        self._shown, self.connectome.contrast = shown, None
        if shown:
            self.caption = describe(scorecard_of(shown.run.journey, shown.run.trace))
            earlier = self.showcase.lineage.champion(shown.place - 1) if shown.place else None
            if isinstance(earlier, Champion):
                self.connectome.contrast = Contrast(earlier.brain)


def describe(card: Scorecard) -> str:
    """What a driver does on a journey. Deeds tell beginners apart, who all score 0."""
    if card.distance_m < 10:
        return "On this journey it never gets going."
    deeds = [f"makes {card.stops_made} of {_count(card.stops_total, 'stop')}"]
    faults = {
        f"passes {_count(card.signals_passed_at_danger, 'red')}": card.signals_passed_at_danger,
        f"misses {_count(card.aws_missed, 'horn')}": card.aws_missed,
        f"brakes in emergency {_count(card.emergency_brakes, 'time')}": card.emergency_brakes,
        f"speeds for {card.overspeed_s:.0f} s": card.overspeed_s > 10,
        "jabs the AWS button": card.false_presses > 10,
    }
    deeds += [words for words, is_true in faults.items() if is_true][:2]
    is_late, far = card.lateness_s >= 60, f"{card.distance_m / 1000:.1f} km"
    endings = {
        "arrived": f"is {card.lateness_s / 60:.0f} min late" if is_late else "is on time",
        "crashed": f"crashes after {far}",
    }
    ending = endings.get(card.outcome, f"gets {far}")
    score = f" It scores {card.score:.0f}." if card.score >= 0.5 else ""
    if card.clean:  # from then on, what improves is too small to see from the cab
        score = f" It uses {card.energy_kwh:,.0f} kWh and scores {card.score:.1f}."
    return f"Here it {', '.join(deeds)} and {ending}.{score}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
