"""Kinds of railway to try a driver on, whatever it was trained on."""

from pathlib import Path
from typing import Any

from railsim.files.errors import UserError
from railsim.scenarios.experiments.experiment import Experiment, load_experiment

_CHANGES: dict[str, dict[str, Any]] = {
    "stopping": {},
    "metro": {
        "route": {
            "length_km": 20,
            "stations": 18,
            "limits_kmh": [40, 50, 60, 70, 80],
            "zone_km": [0.1, 1.5],
            "max_gradient_permil": 30,
        }
    },
    "main line": {
        "train": "express",
        "route": {
            "length_km": 120,
            "stations": 3,
            "limits_kmh": [80, 120, 160, 200],
            "zone_km": [6, 20],
            "max_gradient_permil": 12,
        },
    },
    "mountain": {
        "train": "railcar",
        "route": {
            "length_km": 30,
            "stations": 5,
            "limits_kmh": [30, 40, 60, 80],
            "zone_km": [1, 4],
            "max_gradient_permil": 40,
        },
    },
}


def generated_families(base: Experiment) -> dict[str, Experiment]:
    base = base.varied(line=None, world={"max_ticks": 0})
    families = {name: base.varied(**changes) for name, changes in _CHANGES.items()}
    night = load_experiment("night-shift").varied(
        driver={"limits": base.driver.limits},
        signalling={"terminus_limit_kmh": base.signalling.terminus_limit_kmh},
    )
    return families | {"night shift": night}


def real_families(base: Experiment, paths: list[Path]) -> dict[str, Experiment]:
    """The railway on each route file, or on each in a folder, by the file's name."""
    families: dict[str, Experiment] = {}
    for path in paths:
        files = sorted(path.glob("[!.]*.[jJ][sS][oO][nN]")) if path.is_dir() else [path]
        if not files:
            raise UserError(f"{path}: the folder holds no .json route files")
        for file in files:
            is_taken = file.stem in families or file.stem in _CHANGES
            families[str(file) if is_taken else file.stem] = base.overridden(route=file)
    return families


def as_used_to(family: Experiment, own: Experiment) -> Experiment:
    """The family at a driver's own tick, horn and cost of attention: only the railway is new."""
    return family.varied(
        world={"tick_s": own.world.tick_s, "aws_window_s": own.world.aws_window_s},
        driver={"attention_costs": own.driver.attention_costs},
    )
