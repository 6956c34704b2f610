"""Checks data against a model, and says what is wrong in one sentence."""

import difflib
from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from railsim.files.errors import UserError
from railsim.files.text import one_line, printable

MAX_CHOICES_SHOWN = 30
_NAME_KEYS = ("name", "driver", "id")
_NUMBERS = (int, float, int | None, float | None)
_UNION_TAGS = ("bool", "int", "float", "str", "list[bool]", "[key]")  # pydantic's, not the file's
_IN_PLAIN_WORDS = {
    "missing": "this is missing",
    "tuple_type": "expected a list",
    "list_type": "expected a list",
    "dict_type": "expected a table of keys and values",
    "model_type": "expected a table of keys and values",
    "too_long": "has more than the limit of {max_length:,} entries",
    "too_short": "has too few entries; it needs {min_length}",
}


def _fold_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_fold_case)
"""Annotates a name that people may type in any letter case."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message for a name that is not among the known ones, offering the nearest."""
    choices, name = list(known), name[:200]
    if nearest := difflib.get_close_matches(name.lower(), choices, n=1):
        return f"unknown {kind} '{name}'; did you mean '{nearest[0]}'?"
    return f"unknown {kind} '{name}'; choose from {', '.join(choices[:MAX_CHOICES_SHOWN])}"


def _stop_at_first_fault(schema: Any) -> None:
    """PYDANTIC INTERNALS. Only one fault is ever shown, and a million would take seconds."""
    if isinstance(schema, dict) and schema.get("type") in ("list", "tuple", "dict"):
        schema["fail_fast"] = True
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            _stop_at_first_fault(part)


class Checked(BaseModel):
    """Immutable data with finite numbers, printable text and no unknown keys."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, serialize_by_alias=True)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any, /) -> Any:
        schema = handler(source)
        _stop_at_first_fault(handler.resolve_ref_schema(schema))
        return schema

    @model_validator(mode="before")
    @classmethod
    def _refuse_what_would_be_misread(cls, data: Any) -> Any:
        if isinstance(data, dict):
            types = _types_by_key(cls)
            for key, value in data.items():
                if key not in types:
                    raise ValueError(_unknown_key(str(key), data, types))
                if isinstance(value, bool) and types[key] in _NUMBERS:
                    raise ValueError(f"{key} must be a number, not {str(value).lower()}")
                if isinstance(value, str) and not value.isprintable():  # typed, or a file's name
                    data = data | {key: (one_line if key in _NAME_KEYS else printable)(value)}
        return data


@cache
def _types_by_key(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _unknown_key(key: str, data: dict[str, Any], known: Iterable[str]) -> str:
    if key == "format" and isinstance(label := data[key], str) and label.startswith("railsim-"):
        return f"this is a {label.removeprefix('railsim-'):.40} file, which does not belong here"
    return unknown("key", key, known)


def check[Model: BaseModel](model: type[Model], data: Any, source: object) -> Model:
    """`data` as a `model`, or a UserError that names `source` and the first fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        parts = (f"{part!s:.60}" for part in fault["loc"])
        place = ".".join(part for part in parts if part not in _UNION_TAGS)
        raise UserError(": ".join(filter(None, [str(source), place, _cause(fault)]))) from None


def _cause(fault: ErrorDetails) -> str:
    kind, found = fault["type"], fault["input"]
    if kind == "value_error":
        return fault["msg"].removeprefix("Value error, ")
    cause = fault["msg"]
    if kind in _IN_PLAIN_WORDS:
        cause = _IN_PLAIN_WORDS[kind].format(**fault.get("ctx", {}))
    return f"{cause} (found {found!r:.40})" if isinstance(found, str | int | float) else cause
