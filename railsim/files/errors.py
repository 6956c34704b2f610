"""The error that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Bad input or a failing environment. Its message names the cause and is shown as it is."""


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Start the message of any UserError with the file or setting that led to it."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
