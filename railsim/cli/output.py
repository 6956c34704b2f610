"""What commands print. Results go to standard output, and progress to standard error."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track
from rich.table import Table

Item = TypeVar("Item")


def console(*, stderr: bool = False) -> Console:
    """Users' names and paths are printed as they are, never read as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, allow_nan=False))


def print_table(title: str, rows: Iterable[Sequence[str]], headings: Sequence[str] = ()) -> None:
    table = Table(*headings, title=title, show_header=bool(headings), title_justify="left")
    for row in rows:
        table.add_row(*row)
    console().print(table)


def with_progress(items: Iterable[Item], description: str, total: int) -> Iterable[Item]:
    errors = console(stderr=True)
    return track(
        items, description, total, console=errors, transient=True, disable=not errors.is_terminal
    )
