"""Train files."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from railsim.files.checking import Checked, check
from railsim.files.reading import read_toml
from railsim.scenarios.bundled import find_file

MAX_SPEED_KMH = 400

_Speed = Annotated[float, Field(ge=0, le=2 * MAX_SPEED_KMH)]
_Force = Annotated[float, Field(ge=0, le=10_000)]


class Train(Checked):
    name: str = Field("Train", max_length=200)
    length_m: float = Field(gt=0, le=2000)
    mass_t: float = Field(ge=1, le=50_000)
    rotating_mass_factor: float = Field(1.0, ge=1, le=2)
    max_speed_kmh: float = Field(ge=10, le=MAX_SPEED_KMH)
    service_brake_mps2: float = Field(ge=0.05, le=3)
    emergency_brake_factor: float = Field(4 / 3, ge=1, le=5)
    build_up_s: float = Field(1.5, ge=0.1, le=3)
    davis_a_n: float = Field(ge=0, le=1e7)
    davis_b_n_per_mps: float = Field(ge=0, le=1e6)
    davis_c_n_per_mps2: float = Field(ge=0, le=1e4)
    tractive_effort_kmh_kn: tuple[tuple[_Speed, _Force], ...] = Field(min_length=1, max_length=2000)

    @field_validator("tractive_effort_kmh_kn")
    @classmethod
    def _speeds_rise(cls, curve: tuple[tuple[float, float], ...]) -> object:
        for (before_kmh, _), (after_kmh, _) in pairwise(curve):
            if after_kmh <= before_kmh:
                raise ValueError(f"speeds must rise, but {after_kmh:g} follows {before_kmh:g}")
        return curve


def load_train(name_or_path: str | Path, relative_to: Path = Path()) -> Train:
    path = find_file("train", name_or_path, relative_to)
    return check(Train, read_toml(path), path)
