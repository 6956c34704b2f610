"""Cutting a brain or tiring its driver in mid-run, with the intact driver as the ghost."""

from dataclasses import dataclass, replace

from railsim.analysis.effects.interventions import tired_out, without_links
from railsim.analysis.wiring.anatomy import label_of
from railsim.driving.brain import Link
from railsim.driving.drivers import NetworkDriver
from railsim.driving.ghost import Ghost
from railsim.driving.incidents import Incident, incidents_of
from railsim.driving.run import Run
from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.replay import Replay


@dataclass(frozen=True)
class Operation:
    """All that has been done to the driver, as it stands from one tick on."""

    tick: int
    driver: NetworkDriver
    cut: frozenset[Link] = frozenset()
    is_tired: bool = False


@dataclass(frozen=True, eq=False)
class OperatedReplay(Replay):
    operations: tuple[Operation, ...] = ()  # in order of time, the first being the intact driver

    def moment(self, time_s: float) -> Moment:
        moment = super().moment(time_s)
        then = next(each for each in reversed(self.operations) if each.tick <= moment.tick)
        return replace(moment, driver=then.driver) if moment.driver else moment


class Surgery:
    def __init__(self, replay: Replay, driver: NetworkDriver) -> None:
        self._untouched, self.intact = replay, driver
        self._done: list[OperatedReplay] = []

    @property
    def replay(self) -> Replay:
        return self._done[-1] if self._done else self._untouched

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def latest(self) -> Operation:
        return self._operations[-1]

    @property
    def _operations(self) -> tuple[Operation, ...]:
        return self._done[-1].operations if self._done else (Operation(0, self.intact),)

    def links_at(self, part: str | Link) -> frozenset[Link]:
        """What a cut there takes: a link, all that a node sends, or all that an output is sent."""
        if isinstance(part, Link):
            return frozenset([part])
        brain = self.intact.brain
        end = "target" if part in brain.outputs else "source"
        return frozenset(link for link in brain.links if getattr(link, end) == part)

    def cut_or_mend(self, part: str | Link, tick: int) -> None:
        links, cut = self.links_at(part), self.latest.cut
        if links:
            self._operate(tick, cut - links if links <= cut else cut | links, self.latest.is_tired)

    def tire(self, tick: int) -> None:
        self._operate(tick, self.latest.cut, is_tired=True)

    def undo(self) -> None:
        del self._done[-1:]

    def what_was_done(self) -> str:
        cut, done = self.latest.cut, []
        if len(cut) == 1:
            done.append(f"{label_of(self.intact.brain, next(iter(cut)))} cut")
        elif cut:
            done.append(f"{len(cut)} links cut")
        done += ["a night without sleep"] * self.latest.is_tired
        text = ", and ".join(done) or "every cut mended"
        return text[0].upper() + text[1:]

    def intact_card(self) -> Scorecard:
        run = self._ghost_run()
        return scorecard_of(run.journey, run.trace)

    def first_trouble(self) -> Incident | None:
        """The first incident since the latest operation that the intact driver does not have."""
        ghost = self._ghost_run()

        def known_by(incident: Incident, run: Run) -> tuple[str, int]:
            return incident.kind, run.trace[incident.tick].signal_index

        usual = {known_by(each, ghost) for each in incidents_of(ghost.journey, ghost.trace)}
        later = (each for each in self.replay.incidents if each.tick > self.latest.tick)
        return next((each for each in later if known_by(each, self.replay.run) not in usual), None)

    def _ghost_run(self) -> Run:
        return self.replay.rival.run if self._done and self.replay.rival else self._untouched.run

    def _operate(self, tick: int, cut: frozenset[Link], is_tired: bool) -> None:
        """Operations made at a later time than `tick` are brought forward to it."""
        earlier = [self._operations[0], *(e for e in self._operations[1:] if e.tick <= tick)]
        was_tired, base = earlier[-1].is_tired, self._untouched
        run = Run(
            (self.replay if was_tired else base).run.journey, self.replay.run.trace[: tick + 1]
        )
        if is_tired and not was_tired:
            run = tired_out(run)
        driver = NetworkDriver(without_links(self.intact.brain, cut), self.intact.name)
        driver.finish(run)
        operations = (*earlier, Operation(tick, driver, cut, is_tired))
        self.intact.finish(ghost := base.run.branch(operations[1].tick))
        rival = Ghost(f"{base.name}, intact", ghost)
        blurb = "Operated on, against its intact self"
        self._done.append(
            OperatedReplay(base.name, blurb, base.experiment, run, driver, rival, None, operations)
        )
