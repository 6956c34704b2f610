"""The command line. Each module in `commands` adds one command, and defers its heavy imports."""

import atexit
import gc
import io
import pkgutil
import sys

import typer

from railsim.cli import commands
from railsim.cli.commands import trial, window
from railsim.cli.typed_paths import with_paths_settled
from railsim.files.errors import UserError, cause_of
from railsim.files.text import printable

BAD_INPUT_STATUS = 2


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(window.window)
    for _, name, _ in pkgutil.iter_modules(commands.__path__):
        if name not in ("trial", "window"):
            app.command()(pkgutil.resolve_name(f"{commands.__name__}.{name}:{name}"))
    for command in (window.drive, window.replay):
        app.command()(command)
    app.add_typer(trial.app, name="trial", no_args_is_help=True)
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
