"""An evolution's champions, one at a time, all driving the same journey."""

from bisect import bisect_left
from pathlib import Path

from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.evolution.background import BackgroundEvolution
from railsim.evolution.runs.folder import generation_of
from railsim.files.errors import UserError
from railsim.storage.catalogue import open_journey
from railsim.storage.champion import Champion
from railsim.ui.playback.moment import Moment

SHOWCASE_SEED = 0
RATE = 4.0
_REST_S = 2.0


class Showcase:
    def __init__(self, evolution: BackgroundEvolution) -> None:
        self.evolution = evolution
        self.chosen: int | None = None  # none follows the newest
        self.path: Path | None = None
        self.champion: Champion | None = None
        self.caption = "This evolution's folder holds none."
        self.shown_for_s = 0.0
        self._journey = open_journey(evolution.plan.experiment, SHOWCASE_SEED)
        self.time_s = 0.0

    @property
    def index(self) -> int:
        return len(self.evolution.champions) - 1 if self.chosen is None else self.chosen

    @property
    def moment(self) -> Moment | None:
        if self.champion is None:
            return None
        time_s = min(self.time_s, self._trace[-1].time_s)
        return Moment(self._journey, self._trace, time_s, self._driver)

    def go_to(self, index: int) -> None:
        """Reaching the newest champion goes back to following each new one."""
        self.chosen = None if index >= len(self.evolution.champions) - 1 else max(0, index)

    def go_to_generation(self, generation: float) -> None:
        gaps = [abs(generation_of(path) - generation) for path in self.evolution.champions]
        if gaps:
            self.go_to(gaps.index(min(gaps)))

    def update(self, elapsed_s: float) -> None:
        self.shown_for_s += elapsed_s
        if self.evolution.champions and self.evolution.champions[self.index] != self.path:
            self._switch_to(self.evolution.champions[self.index])
        if self.champion:
            self.time_s += RATE * elapsed_s
            if self.time_s > self._trace[-1].time_s + RATE * _REST_S:
                self.time_s = 0.0

    def _switch_to(self, path: Path) -> None:
        """The new driver takes up where the last one had got to, if it gets that far itself."""
        position_m = moment.position_m if (moment := self.moment) else 0.0
        self.path, self.champion, self.shown_for_s = path, None, 0.0
        try:
            champion = Champion.load(path)
        except UserError as error:
            self.caption = str(error)
            return
        self.champion, self._driver = champion, champion.driver()
        self._trace = trace = self._driver.drive(self._journey).trace
        tick = bisect_left(trace["position_m"], position_m)
        self.time_s = trace[tick].time_s if tick < len(trace) - 1 else 0.0
        self.caption = describe(scorecard_of(self._journey, trace))


def describe(card: Scorecard) -> str:
    """What a driver does on a journey, in a sentence."""
    if card.distance_m < 10:
        return "On this route it never gets going."
    deeds = [f"makes {card.stops_made} of {_count(card.stops_total, 'stop')}"]
    faults = {
        f"passes {_count(card.signals_passed_at_danger, 'red')}": card.signals_passed_at_danger,
        f"misses {_count(card.aws_missed, 'horn')}": card.aws_missed,
        f"brakes in emergency {_count(card.emergency_brakes, 'time')}": card.emergency_brakes,
        "speeds": card.overspeed_s > 10,
        "jabs the AWS button": card.false_presses > 10,
    }
    deeds += [words for words, is_true in faults.items() if is_true][:2]
    endings = {
        "arrived": f"is {card.lateness_s / 60:.0f} min late"
        if card.lateness_s >= 60
        else "is on time",
        "crashed": "crashes",
    }
    ending = endings.get(card.outcome, f"gets {card.distance_m / 1000:.1f} km")
    return f"It scores {card.score:.0f} here: it {', '.join(deeds)} and {ending}."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
