"""One file of the library, and its figures."""

import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from railsim.driving.scorecard import Scorecard
from railsim.files.errors import UserError
from railsim.files.reading import read_bytes, read_json
from railsim.paths import saves_dir
from railsim.sim.scenario import SCORE_VERSION, Rules
from railsim.storage.catalogue import BEST_CHAMPION
from railsim.storage.champion import Champion
from railsim.storage.recording import (
    RECORDING_SUFFIX,
    Recording,
    load_recording,
    load_recording_header,
)


class Home(Enum):
    BUNDLED = "bundled"
    SAVED = "saved"
    EVOLUTION = "evolution"  # in the folder of one


@dataclass(eq=False)
class Entry:
    """A champion's figures are means over its test routes. Unknown figures are None."""

    path: Path
    home: Home
    name: str
    experiment: str = ""
    created: datetime | None = None
    generation: int | None = None
    score: float | None = None
    score_version: int = SCORE_VERSION
    clean_share: float | None = None
    stops_share: float | None = None
    is_twin: bool = False
    problem: str = ""  # why it cannot be opened
    is_checked: bool = False

    @property
    def is_drive(self) -> bool:
        return self.path.name.lower().endswith(RECORDING_SUFFIX)

    @property
    def created_s(self) -> float:
        return self.created.timestamp() if self.created else -math.inf

    @property
    def evolution_folder(self) -> Path | None:
        if self.home is not Home.EVOLUTION:
            return None
        return self.path.parent if self.path.name == "champion.json" else self.path.parent.parent

    def load(self) -> Champion | Recording:
        return load_recording(self.path) if self.is_drive else Champion.load(self.path)

    def take_figures(self, card: Scorecard) -> None:
        self.score, self.clean_share = card.score, float(card.clean)
        self.score_version = card.score_version
        self.stops_share = card.stops_made / max(1, card.stops_total)


def usual_order(entry: Entry) -> tuple[int, float, Path]:
    """The champion, the other bundled drivers, then the newest. No two files ever tie."""
    if entry.home is Home.BUNDLED:
        return int(entry.path.stem != BEST_CHAMPION), 0.0, entry.path.with_suffix("")
    return 2, -entry.created_s, entry.path


class _Named(BaseModel):
    name: str


class _Figures(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    mean_score: float
    clean_share: float
    stops_share: float
    score_version: int | None = None


class _World(BaseModel):
    rules: str = "railsim"


class _Experiment(_Named):
    world: _World = _World()


class _Glance(_Named):
    """The little of a champion that a list shows. Checking the rest takes far longer."""

    format: Literal["railsim-champion"]
    created: AwareDatetime | None = None
    generation: int | None = None
    test: _Figures | None = None
    twin: dict[str, object] | None = None
    physics_version: int = 1
    experiment: _Experiment

    @property
    def score_version(self) -> int:
        """An older champion does not say how its test was scored, but only 0.1.0 had physics 1."""
        if self.test and self.test.score_version is not None:
            return self.test.score_version
        if self.experiment.world.rules == "rail-002":
            return Rules.RAIL_002
        return Rules.FIRST_RELEASE if self.physics_version == 1 else Rules.WITH_ECONOMY


def champions_dir() -> Path:
    return saves_dir() / "champions"


def read_entry(path: Path, home: Home) -> Entry | None:
    """None for another of railsim's documents, such as its settings."""
    entry = Entry(path, home, path.name)
    try:
        if entry.is_drive:
            header = load_recording_header(path)
            entry.name, entry.created = header.name, header.created
            entry.experiment = header.experiment.name
            if header.scorecard:
                entry.take_figures(header.scorecard)
            return entry
        if (glance := _glance_at(path)) is None:
            return None
    except UserError as error:
        entry.problem, entry.is_checked = str(error), True
        return entry
    entry.name, entry.created, entry.generation = glance.name, glance.created, glance.generation
    entry.experiment, entry.is_twin = glance.experiment.name, bool(glance.twin)
    if test := glance.test:
        entry.score, entry.clean_share = test.mean_score, test.clean_share
        entry.stops_share, entry.score_version = test.stops_share, glance.score_version
    return entry


def _glance_at(path: Path) -> _Glance | None:
    with suppress(ValidationError):
        return _Glance.model_validate_json(read_bytes(path))
    data = read_json(path)  # only a full reading can say what is wrong, if anything is
    kind = str(data.get("format"))
    if kind.startswith("railsim-") and kind != f"railsim-{Champion.KIND}":
        return None
    return _Glance.model_validate(Champion.from_data(data, path).to_data())


def check_fully(entry: Entry) -> Champion | Recording | None:
    """What the file holds, or None with the entry's `problem` set."""
    entry.is_checked = True
    try:
        content = entry.load()
    except UserError as error:
        entry.problem = str(error)
        return None
    entry.problem = ""
    if isinstance(content, Recording) and content.was_interrupted:
        entry.take_figures(content.scorecard())
    return content
