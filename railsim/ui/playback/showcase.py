"""Which of an evolution's champions is on show, at which spot, and who approaches it alongside."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from railsim.analysis.story.lineage import Breakthrough, Lineage
from railsim.analysis.story.passages import Passage, Spot, highlights_of, passage_of
from railsim.driving.drivers import NetworkDriver
from railsim.driving.run import Run
from railsim.storage.champion import Champion
from railsim.ui.playback.moment import Moment

PLAYING_S, RESTING_S = 8.0, 2.0
ACT_S = PLAYING_S + RESTING_S
"""One approach takes this long to show, however long it took to drive."""
MOST_LANES = 8
_LINING_UP_S = 0.25
_SHORTEST_S, _LONGEST_WAIT_S = 10.0, 75.0  # of driving; others are waited for only so long


class Entry(NamedTuple):
    """Someone to show in a lane."""

    label: str
    driver: NetworkDriver
    place: int | None = None  # among the champions
    species: int | None = None


class Lane(NamedTuple):
    entry: Entry
    passage: Passage


class OnShow(NamedTuple):
    place: int
    champion: Champion
    driver: NetworkDriver
    run: Run


class Showcase:
    """Plays one act after another. An act is everyone's approach to one spot of one journey."""

    def __init__(self, lineage: Lineage) -> None:
        self.lineage = lineage
        self.chosen: int | None = None  # none follows the newest champion
        self.told: Breakthrough | None = None  # shown before and after, in turn
        self.is_before = False
        self.rivals_of: Callable[[Champion], Sequence[Entry]] = lambda _: ()  # else generations
        self.shown: OnShow | None = None
        self.error = ""
        self.lanes: list[Lane] = []
        self.line_ups = 0
        self.spot = Spot("start", 0.0, "")
        self.played_s = 0.0
        self._seed = lineage.seeds[0]
        self._cast: tuple[int, int] | None = None
        self._waiting: list[Entry | int] = []  # for a lane; a number is a champion's index
        self._driving: tuple[Entry, Future[Run]] | None = None
        self._drive_of = lru_cache(2 * MOST_LANES)(self._start_drive)  # one run serves many spots

    @property
    def index(self) -> int:
        if self.told:
            return self.told.after if not self.is_before else self.told.before or 0
        return len(self.lineage.paths) - 1 if self.chosen is None else self.chosen

    @property
    def is_lining_up(self) -> bool:
        return bool(self._waiting or self._driving)

    @property
    def driven_s(self) -> float:
        """How long ago each train entered the spot's span."""
        return self._rate * self.played_s

    @property
    def _rate(self) -> float:
        """Quick enough for those on show to settle the matter, and any others who do so soon."""
        told = (self.told.before, self.told.after) if self.told else ()
        waits_s = (
            passage.settled_s if entry.place in told else min(passage.settled_s, _LONGEST_WAIT_S)
            for entry, passage in self.lanes
        )
        return max(_SHORTEST_S, self._passage.settled_s, *waits_s) / PLAYING_S

    @property
    def moment(self) -> Moment | None:
        """Once the matter is settled the cab goes on in real time, to let it sink in."""
        if not (shown := self.shown):
            return None
        trace, times_s = shown.run.trace, self._passage.times_s
        # If it never gets to the spot, the cab shows what became of it.
        first_s, last_s = times_s[[0, -1]] if len(times_s) else self._last_moves_s
        beyond_s = max(0.0, first_s + self.driven_s - last_s) / self._rate
        time_s = min(min(first_s + self.driven_s, last_s) + beyond_s, trace[-1].time_s)
        return Moment(shown.run.journey, trace, float(time_s), shown.driver)

    def go_to(self, index: int) -> None:
        """Reaching the newest champion goes back to following each new one."""
        index = max(0, index)
        self.chosen = index if index < len(self.lineage.paths) - 1 else None
        self.told = None
        self.played_s = 0.0

    def tell(self, breakthrough: Breakthrough, repeats: bool = True) -> None:
        """Unless it `repeats`, the showcase then goes back to what it was doing."""
        self.told, self.is_before = breakthrough, breakthrough.before is not None
        self.chosen = breakthrough.after if repeats else self.chosen
        self._repeats = repeats
        self._seed, self.spot, self.played_s = breakthrough.seed, breakthrough.spot, 0.0
        self._cast = None

    def skip(self, step: int = 1) -> None:
        """On to the next spot at which something happens to the champion, or back."""
        if self.told:
            self.go_to(self.index)
        if self.shown:
            spots = highlights_of(self.shown.run)
            ahead = [s for s in spots[::step] if (s.position_m - self.spot.position_m) * step > 0]
            self.spot, self.played_s = (ahead or spots[::step])[0], 0.0
            self.line_up()

    def line_up(self) -> None:
        """Start filling the lanes afresh."""
        self.lanes, self._waiting, self._driving = [], [], None
        self.line_ups += 1
        if not (shown := self.shown):
            return
        self._passage = passage_of(shown.run, self.spot)
        if rivals := self.rivals_of(shown.champion):
            self.lanes = [Lane(Entry("Champion", shown.driver, shown.place), self._passage)]
            self._waiting = list(rivals)
        else:
            self._waiting = list(self._generations())

    def update(self, elapsed_s: float) -> None:
        self.played_s += elapsed_s
        if self.played_s >= ACT_S:
            self._end_act()
        if self.lineage.paths and self._cast != (self.index, self._seed):
            self._put_on_show()
        elif self.is_lining_up:
            self._fill_a_lane()
        else:
            self.lineage.measure_some()

    def _fill_a_lane(self) -> None:
        """Runs are driven between frames, unless the act is being held up."""
        if self._driving and (self._driving[1].done() or self.played_s > _LINING_UP_S):
            (entry, drive), self._driving = self._driving, None
            self.lanes.append(Lane(entry, passage_of(drive.result(), self.spot)))
        if self._waiting and not self._driving:
            waiting = self._waiting.pop(0)
            self._driving = self._drive_of(waiting, self._seed)

    def _end_act(self) -> None:
        self.played_s = 0.0
        if not self.told:
            self.skip()
        elif self.is_before or self._repeats:
            self.is_before = not self.is_before and self.told.before is not None
        else:
            self.told = None

    def _put_on_show(self) -> None:
        is_same_journey = self._cast is not None and self._cast[1] == self._seed
        index, seed = self._cast = self.index, self._seed
        champion, self.shown, self.error = self.lineage.champion(index), None, ""
        if isinstance(champion, Champion):
            driver = champion.driver()
            self.shown = OnShow(
                index, champion, driver, run := driver.drive(self.lineage.journey(seed))
            )
            halted_s = float(run.trace[int(run.trace["position_m"].argmax())].time_s)
            self._last_moves_s = max(0.0, halted_s - _LONGEST_WAIT_S / 2), halted_s
            self._passage = passage_of(run, self.spot)
            if not (self.told or (self.spot.title and len(self._passage.times_s))):
                spots = highlights_of(run)
                self.spot, self.played_s = spots[-1 if self.spot.title else 0], 0.0
            elif self.told and is_same_journey and not self.rivals_of(champion):
                return  # before and after share their lanes
        else:
            self.error = str(champion)
        self.line_up()

    def _generations(self) -> list[int]:
        """Those on show, the first, the newest, those who gained a skill, then others between."""
        last = len(self.lineage.paths) - 1
        told = [self.told.before or 0, self.told.after] if self.told else [self.index]
        pioneers = [each.after for each in self.lineage.breakthroughs.values()]
        between = np.linspace(0, last, MOST_LANES).round().astype(int).tolist()
        wanted = dict.fromkeys([*told, 0, last, *pioneers, *between])
        return sorted(islice(wanted, MOST_LANES))

    def _start_drive(self, who: Entry | int, seed: int) -> tuple[Entry, Future[Run]] | None:
        entry = self._entry(who) if isinstance(who, int) else who
        return (entry, self.lineage.start_drive(entry.driver, seed)) if entry else None

    def _entry(self, index: int) -> Entry | None:
        if not isinstance(champion := self.lineage.champion(index), Champion):
            return None
        return Entry(f"Gen. {champion.generation or 0:,}", champion.driver(), index)
