"""The command line. Each module in `commands` adds one command, and defers its heavy imports."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys

import typer

from railsim.cli import commands
from railsim.cli.typed_paths import with_paths_settled
from railsim.files.errors import UserError, cause_of
from railsim.files.text import printable

BAD_INPUT_STATUS = 2


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # consoles that lack some letters
    atexit.register(gc.freeze)  # or exiting spends 0.2 s collecting the compiler's objects
    try:
        command = typer.main.get_command(build_app())
        words = with_paths_settled(command, sys.argv[1:] if arguments is None else arguments)
        command(list(words), prog_name="railsim")  # given no words, Typer rewrites them on Windows
    except (UserError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {cause_of(error, error.filename)}"
        print(f"Error: {printable(message)}", file=sys.stderr)
        sys.exit(BAD_INPUT_STATUS)
