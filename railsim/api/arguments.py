"""Checks what a caller passes, so that a wrong type is refused and never quietly misread."""

import math
from numbers import Real
from os import PathLike

import numpy as np

from railsim.files.errors import UserError
from railsim.scenarios.bundled import typed_name
from railsim.scenarios.experiments.experiment import Experiment, load_experiment

NameOrPath = str | PathLike[str]


def whole_number(name: str, value: object, least: int = 0) -> int:
    """3.0 and NumPy's 3 are 3. A seed is written into text, where they would each differ."""
    if isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0:
        if (number := int(value)) >= least:  # type: ignore[call-overload]
            return int(number)
        raise UserError(f"{name} must be at least {least}, not {number}")
    raise UserError(f"{name} must be a whole number, not {value!r:.60}")


def seconds(name: str, value: object) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return float(value)
    raise UserError(f"{name} must be a number of seconds, not {value!r:.60}")


def yes_or_no(name: str, value: object) -> bool:
    """Any text would count as true, even "no"."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise UserError(f"{name} must be True or False, not {value!r:.60}")


def experiment_of(given: Experiment | NameOrPath | None) -> Experiment:
    if given is None:
        return load_experiment()
    if isinstance(given, Experiment):
        return given
    return load_experiment(typed_name("experiment", given))


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise UserError(f"{name} must be text, not {value!r:.60}")
    return value[:200]
