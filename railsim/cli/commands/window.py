"""`railsim`, `railsim drive` and `railsim replay`: the commands that open the window."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from railsim import __version__
from railsim.cli import options
from railsim.files.errors import UserError

if TYPE_CHECKING:
    from railsim.ui.shell.app import App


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
    lsl: options.LslOption = None,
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

    def start(app: App) -> None:
        app.show("Watch")
        if stand:
            app.start_stand()

    open_window(start, lsl)


def drive(
    against: Annotated[
        str | None,
        options.name_option("DRIVER", "Whom to race, instead of the champion or a course's rival."),
    ] = None,
    experiment: options.ExperimentOption = None,
    seed: options.SeedOption = 0,
    weather: options.WeatherOption = None,
    route: options.RouteOption = None,
    train: options.TrainOption = None,
    behind: options.BehindOption = None,
    tutorial: Annotated[
        bool, typer.Option("--tutorial", "--lesson", help="A guided drive.")
    ] = False,
    challenge: Annotated[bool, typer.Option("--challenge", help="The short challenge.")] = False,
    course: Annotated[
        str | None, options.name_option("COURSE", "A rung of the ladder, by number or by name.")
    ] = None,
    saves_dir: options.SavesDirOption = None,
) -> None:
    """Drive a train yourself."""
    from railsim.scenarios.experiments.courses import find_course
    from railsim.storage.catalogue import BEST_CHAMPION
    from railsim.ui.playback.replay import RunChoice
    from railsim.ui.shell.window import open_window

    names = (
        ([] if course is None else [course]) + ["tutorial"] * tutorial + ["challenge"] * challenge
    )
    choice = RunChoice(BEST_CHAMPION, seed, experiment, weather, route, train, behind)
    if len(names) + (choice != RunChoice()) > 1:
        raise UserError(
            "--tutorial, --challenge and --course each have a fixed run, and take only --against"
        )
    chosen = find_course(names[0]) if names else None
    choice = choice if against is None else replace(choice, driver=against)
    choice.read_files()

    def start(app: App) -> None:
        menu = app.show("Drive")
        menu.choose_rival(against) if chosen else menu.choose(choice)
        menu.start(chosen)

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
