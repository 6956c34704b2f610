"""The error that users see."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class UserError(Exception):
    """Bad input or a failing environment. Its message names the cause and is shown as it is."""


def cause_of(error: OSError, path: str | os.PathLike[str]) -> str:
    """Windows says only that access is denied when another program holds a file open."""
    cause = error.strerror or str(error)
    if isinstance(error, PermissionError) and Path(path).is_file():
        holder = "a spreadsheet" if str(path).lower().endswith(".csv") else "another program"
        return f"{cause.rstrip('.')}; if {holder} has it open, close it there and try again"
    return cause


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Start the message of any UserError with the file or setting that led to it."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
