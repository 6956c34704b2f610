"""`railsim`, `railsim drive` and `railsim replay`: the commands that open the window."""

from typing import TYPE_CHECKING, Annotated

import typer

from railsim import __version__
from railsim.cli import options
from railsim.files.errors import UserError

if TYPE_CHECKING:
    from railsim.ui.shell.app import App


def register(app: typer.Typer) -> None:
    app.callback(invoke_without_command=True)(window)
    app.command()(drive)
    app.command()(replay)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"railsim {__version__}")
        raise typer.Exit


def window(
    context: typer.Context,
    stand: Annotated[
        bool,
        typer.Option(
            "--stand", "--attract", help="Loop for visitors, until Ctrl+Shift+Q is pressed."
        ),
    ] = False,
    saves_dir: options.SavesDirOption = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A railway on which train drivers evolve. With no command, it opens the window."""
    if context.invoked_subcommand:
        if lsl:
            raise UserError("--lsl goes with the window itself, or after `trial run`")
        return
    from railsim.ui.shell.window import open_window

    def start(app: "App") -> None:
        app.show("Watch")
        if stand:
            app.start_stand()

    open_window(start)


def replay(
    subject: Annotated[
        str,
        typer.Argument(
            metavar="FILE_OR_DRIVER", help="A recording, a champion file or a bundled name."
        ),
    ],
    experiment: options.ExperimentOption = None,
    seed: options.SeedOption = 0,
    weather: options.WeatherOption = None,
    route: options.RouteOption = None,
    train: options.TrainOption = None,
    behind: options.BehindOption = None,
    saves_dir: options.SavesDirOption = None,
) -> None:
    """Watch a driver, or play a recorded drive."""
    from railsim.ui.playback.replay import RunChoice
    from railsim.ui.shell.window import open_window

    choice = RunChoice(subject, seed, experiment, weather, route, train, behind)
    if recorded := choice.recorded():
        open_window(lambda app: app.show("Watch").show(recorded))
    else:
        choice.read_files()
        open_window(lambda app: app.show("Watch").choose(choice))
