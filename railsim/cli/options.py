"""Options that several commands share. `typed_paths` goes by their metavars."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from railsim.files.errors import UserError
from railsim.paths import SAVES_VARIABLE, typed_path
from railsim.scenarios import MAX_SEED


def _use_saves_dir(folder: Path | None) -> Path | None:
    if folder:
        os.environ[SAVES_VARIABLE] = str(folder)
    return folder


def _refuse_blank(name: str | None) -> str | None:
    if name is not None and not name.strip():  # as an unset shell variable leaves it
        raise typer.BadParameter("it is blank")
    return name


def _as_path(text: str) -> Path:
    _refuse_blank(text)
    return typed_path(text)  # a shell leaves the ~ of --out=~/runs as it is


def path_option(metavar: str, help_text: str, **settings: Any) -> Any:
    return typer.Option(metavar=metavar, help=help_text, parser=_as_path, **settings)


def path_argument(metavar: str, help_text: str) -> Any:
    return typer.Argument(metavar=metavar, help=help_text, parser=_as_path)


def name_option(metavar: str, help_text: str) -> Any:
    """For a bundled name or a file."""
    return typer.Option(metavar=metavar, help=help_text, callback=_refuse_blank)


def refuse_existing(out: Path, overwrite: bool) -> None:
    if out.exists() and not overwrite:
        raise UserError(f"{out} exists already; choose another --out, or add --overwrite")


def _check_weather(weather: str | None) -> str | None:
    if weather is not None and weather.strip().lower() not in ("clear", "rain", "fog", "mixed"):
        raise typer.BadParameter(f"'{weather}' is not clear, rain, fog or mixed")
    return weather


DriverArgument = Annotated[
    str,
    typer.Argument(
        metavar="DRIVER",
        help="A champion file, an evolution's folder, 'reference' or a bundled name.",
    ),
]
ExperimentOption = Annotated[
    str | None, name_option("NAME_OR_FILE", "A bundled experiment or a TOML file.")
]
SeedOption = Annotated[int, typer.Option("--seed", min=0, max=MAX_SEED, help="Which test route.")]
RoutesOption = Annotated[int, typer.Option(min=1, max=100_000, help="How many to drive.")]
RouteOption = Annotated[
    Path | None, path_option("FILE", "A TTOBench route instead of generated ones.")
]
TrainOption = Annotated[str | None, name_option("NAME_OR_FILE", "A bundled train or a train file.")]
BehindOption = Annotated[str | None, name_option("DRIVER", "Who drives the train ahead.")]
WeatherOption = Annotated[
    str | None,
    typer.Option("--weather", metavar="clear|rain|fog|mixed", callback=_check_weather),
]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", min=1, max=61, help="Cores to use. [default: up to 8]"),
]
LslOption = Annotated[
    Literal["machine", "network"] | None,
    typer.Option(
        "--lsl", help="Send trials over Lab Streaming Layer, announced to this machine or network."
    ),
]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace the file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
SavesDirOption = Annotated[
    Path | None, path_option("DIR", "Where saves go.", callback=_use_saves_dir)
]
