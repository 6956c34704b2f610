"""What commands print. Results go to standard output, and progress to standard error."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Table

from railsim.files.text import printable

if TYPE_CHECKING:
    from railsim.driving.scorecard import Summary

INTERRUPTED_STATUS = 130


def console(*, stderr: bool = False) -> Console:
    """Users' names and paths are printed as they are, never read as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def tell(text: str) -> None:
    """A line of progress or a warning."""
    console(stderr=True).print(printable(text), soft_wrap=True)


def interrupted(advice: str) -> typer.Exit:
    tell(f"Interrupted. {advice}")
    return typer.Exit(INTERRUPTED_STATUS)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, allow_nan=False))


def print_table(title: str, rows: Iterable[Sequence[str]], headings: Sequence[str] = ()) -> None:
    table = Table(*map(printable, headings), show_header=bool(headings))
    for row in rows:
        table.add_row(*map(printable, row))
    # A table's own title would wrap at the table's width.
    console().print(printable(title), style="bold", soft_wrap=True)
    console().print(table)


def print_summary(title: str, summary: Summary, more: Iterable[Sequence[str]] = ()) -> None:
    error_m = summary.median_stop_error_m
    rows = [
        ("Test routes", f"{summary.routes:,}"),
        ("Mean score", f"{summary.mean_score:.1f}"),
        ("Clean runs", f"{summary.clean_share:.2%}"),
        ("Runs with a red passed, crash or missed AWS", f"{summary.unsafe_runs:,}"),
        ("Signals passed at danger", f"{summary.signals_passed_at_danger:,}"),
        ("Stops made", f"{summary.stops_share:.2%}"),
        ("Median stop error", "none made" if error_m is None else f"{error_m:.2f} m"),
        ("Mean overspeed", f"{summary.mean_overspeed_s:.1f} s"),
        ("Mean running time", f"{summary.mean_running_time_s / 60:.2f} min"),
        ("Mean lateness at the end", f"{summary.mean_lateness_s / 60:+.1f} min"),
        ("Mean attention", f"{summary.mean_attention:.2f}"),
    ]
    print_table(title, [*rows, *more])


def with_progress[Item](items: Iterable[Item], description: str, total: int) -> Iterable[Item]:
    errors = console(stderr=True)
    return track(
        items, description, total, console=errors, transient=True, disable=not errors.is_terminal
    )
