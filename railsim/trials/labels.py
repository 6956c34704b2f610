"""Text that people type: participants' ids, a protocol's names and leaderboard entries."""

import re
import secrets
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

MAX_LABEL_LENGTH = 40
_UNSHOWABLE = {"Cc", "Cs", "Zl", "Zp"}  # controls, broken characters and line breaks


def tidy_label(text: str) -> str:
    if any(unicodedata.category(character) in _UNSHOWABLE for character in text.strip()):
        raise ValueError("it must be one line of ordinary text")
    tidied = unicodedata.normalize("NFC", " ".join(text.split()))
    if not label_key(tidied):
        raise ValueError("it must not be blank")
    if len(tidied) > MAX_LABEL_LENGTH:
        raise ValueError(f"it is longer than the limit of {MAX_LABEL_LENGTH} characters")
    return tidied


def label_key(text: str) -> str:
    """Equal for labels that differ only in case, spacing or how their letters are encoded."""
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def refuse_repeats(kind: str, labels: Iterable[str]) -> None:
    taken = set()
    for label in labels:
        if (key := label_key(label)) in taken:
            raise ValueError(f"the {kind} name '{label}' is already taken")
        taken.add(key)


def _as_column_name(label: str) -> str:
    name = re.sub(r"[ -]", "_", label_key(label))
    if not name.isidentifier():
        raise ValueError(f"'{label}' names a column, so use a letter, then letters, digits and _")
    return name


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def new_key() -> str:
    """A name for a file that no other machine will choose. Typed text never names a file."""
    return f"k{secrets.token_hex(6)}"  # the letter stops spreadsheets from seeing a number


Label = Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(tidy_label)]
ColumnName = Annotated[Label, AfterValidator(_as_column_name)]
Prose = Annotated[str, Field(max_length=5000), AfterValidator(str.strip)]
OneOrMany = BeforeValidator(_as_list)
Key = Annotated[str, StringConstraints(pattern=r"^k[0-9a-f]{12}$")]
