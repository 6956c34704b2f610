"""The short challenge's leaderboard. Each result is a file, so two windows cannot lose one."""

import hashlib
from contextlib import suppress

from pydantic import AwareDatetime, Field

from railsim.driving.scorecard import Scorecard
from railsim.files.checking import check
from railsim.files.errors import UserError
from railsim.files.versioned import Document
from railsim.files.writing import writing_to
from railsim.paths import saves_dir
from railsim.scenarios import GENERATOR_VERSION
from railsim.scenarios.experiments.experiment import Experiment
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


def ranking(card: Scorecard) -> tuple[float, float]:
    """Sorts the best first. Scores that look equal are split by running time."""
    return -round(card.score, 1), card.running_time_s


class Leaderboard:
    """Another route, railway or physics has a board of its own, since its scores do not compare."""

    def __init__(self, experiment: Experiment, seed: int) -> None:
        railway = experiment.model_dump_json(exclude=_NOT_THE_RAILWAY)
        challenge = f"{railway} {seed} {PHYSICS_VERSION} {GENERATOR_VERSION}"
        digest = hashlib.sha256(challenge.encode()).hexdigest()[:12]
        self.path = saves_dir() / "leaderboard" / digest

    def results(self) -> list[Result]:
        """The best first. One damaged file does not hide the rest."""
        found = []
        for path in self.path.glob("k*.json"):
            with suppress(UserError):
                found.append(Result.load(path))
        return sorted(found, key=lambda result: (*ranking(result.scorecard), result.driven))

    def add(self, name: str, card: Scorecard) -> Result:
        result = check(Result, {"name": name, "scorecard": card}, "")
        result.save(self.path / f"{result.key}.json")
        return result

    def remove(self, result: Result) -> None:
        with writing_to(path := self.path / f"{result.key}.json"):
            path.unlink(missing_ok=True)
