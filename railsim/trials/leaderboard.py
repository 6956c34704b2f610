"""The challenge's leaderboard. Each result is a file, so two windows cannot lose one."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import AwareDatetime, Field

from railsim.driving.scorecard import Scorecard
from railsim.files.checking import check
from railsim.files.errors import UserError
from railsim.files.versioned import Document
from railsim.files.writing import writing_to
from railsim.paths import saves_dir
from railsim.scenarios import GENERATOR_VERSION
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.sim import PHYSICS_VERSION
from railsim.trials.journal import precise_now
from railsim.trials.labels import Key, Label, new_key

_NOT_THE_RAILWAY = {"name", "description", "network", "evolution"}


class Result(Document):
    KIND = "leaderboard-result"

    name: Label
    key: Key = Field(default_factory=new_key)
    driven: AwareDatetime = Field(default_factory=precise_now)
    scorecard: Scorecard


def failure_of(card: Scorecard) -> str:
    """Why a run takes no place, or nothing if it does."""
    if card.crashes:
        return "Crashed"
    if card.signals_passed_at_danger:
        return "Passed a red"
    if not card.finished:
        return "Did not arrive"
    return "Missed a station" if card.stops_made < card.stops_total else ""


def ranking(card: Scorecard) -> tuple[bool, float]:
    """Sorts the best first, and failures last."""
    return bool(failure_of(card)), -card.score


class Leaderboard(NamedTuple):
    """Results compare only on one journey, under one physics and one way of scoring."""

    path: Path
    score_version: int

    @classmethod
    def of(cls, experiment: Experiment, journey: Journey) -> Leaderboard:
        railway = experiment.model_dump_json(exclude=_NOT_THE_RAILWAY)
        challenge = f"{railway} {journey.seed} {PHYSICS_VERSION} {GENERATOR_VERSION}"
        digest = hashlib.sha256(challenge.encode()).hexdigest()[:12]
        return cls(saves_dir() / "leaderboard" / digest, int(journey.scenario.setup.score_version))

    def results(self) -> list[Result]:
        """The best first. Of two equal scores, the earlier keeps its place."""
        found = (result for board, result in _read(self.path, "k*.json") if board == self)
        return sorted(found, key=lambda result: (*ranking(result.scorecard), result.driven))

    def others(self) -> dict[Leaderboard, Result]:
        """The boards of other rules, each with its latest result, and the latest first."""
        found = sorted(_read(self.path.parent, "*/k*.json", self), key=lambda pair: pair[1].driven)
        latest = dict(found)
        return {board: latest[board] for board, _ in reversed(found)}

    def add(self, name: str, card: Scorecard) -> Result:
        result = check(Result, {"name": name, "scorecard": card}, "")
        result.save(self.path / f"{result.key}.json")
        return result

    def remove(self, result: Result) -> None:
        with writing_to(path := self.path / f"{result.key}.json"):
            path.unlink(missing_ok=True)


def _read(
    folder: Path, pattern: str, but: Leaderboard | None = None
) -> Iterator[tuple[Leaderboard, Result]]:
    """One damaged file does not hide the rest."""
    for path in folder.glob(pattern):
        with suppress(UserError):
            result = Result.load(path)
            if (board := Leaderboard(path.parent, result.scorecard.score_version)) != but:
                yield board, result
