"""Checks data against a model, and says what is wrong in one sentence."""

import difflib
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from railsim.files.errors import UserError

Model = TypeVar("Model", bound=BaseModel)


def _fold_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_fold_case)
"""Annotates a name that people may type in any letter case."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message for a name that is not among the known ones, offering the nearest."""
    choices = list(known)
    if nearest := difflib.get_close_matches(name.lower(), choices, n=1):
        return f"unknown {kind} '{name}'; did you mean '{nearest[0]}'?"
    return f"unknown {kind} '{name}'; choose from {', '.join(choices)}"


class Checked(BaseModel):
    """Immutable data with finite numbers and no unknown keys."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise ValueError(unknown("key", str(key), known))
        return data


def check(model: type[Model], data: Any, source: object) -> Model:
    """`data` as a `model`, or a UserError that names `source` and the first fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part) for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] != "value_error" and isinstance(fault["input"], str | int | float):
            cause += f" (found {fault['input']!r:.40})"
        raise UserError(": ".join(filter(None, [str(source), place, cause]))) from None
