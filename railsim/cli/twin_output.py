"""What commands print of driving styles and twins."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from rich import progress as bars

from railsim.cli.output import console, interrupted, print_table
from railsim.twins.style import TERMS, Style


@contextmanager
def progress_bar(title: str, if_interrupted: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done."""
    errors = console(stderr=True)
    columns = (title, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn())
    try:
        with bars.Progress(*columns, console=errors, disable=not errors.is_terminal) as bar:
            task = bar.add_task(title, total=1)
            yield lambda share: bar.update(task, completed=share)
    except KeyboardInterrupt:
        raise interrupted(if_interrupted) from None


def print_styles(title: str, styles: Mapping[str, Style]) -> None:
    rows = [
        (term.label, *(term.text(style[name]) for style in styles.values()))
        for name, term in TERMS.items()
    ]
    print_table(title, rows, ("", *styles))
