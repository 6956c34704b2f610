"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from railsim.paths import SAVES_VARIABLE

MAX_SEED = 2**31 - 1


def _use_saves_dir(folder: Path | None) -> Path | None:
    if folder:
        os.environ[SAVES_VARIABLE] = str(folder)
    return folder


def _refuse_blank(name: str | None) -> str | None:
    if name is not None and not name.strip():  # as an unset shell variable leaves it
        raise typer.BadParameter("it is blank")
    return name


def _check_weather(weather: str | None) -> str | None:
    if weather is not None and weather.strip().lower() not in ("clear", "rain", "fog", "mixed"):
        raise typer.BadParameter(f"'{weather}' is not clear, rain, fog or mixed")
    return weather


DriverArgument = Annotated[
    str,
    typer.Argument(
        metavar="DRIVER", help="A champion file, 'champion', 'reference' or another bundled name."
    ),
]
ExperimentOption = Annotated[
    str | None,
    typer.Option(
        "--experiment",
        metavar="NAME_OR_FILE",
        help="A bundled experiment or a TOML file.",
        callback=_refuse_blank,
    ),
]
SeedOption = Annotated[int, typer.Option("--seed", min=0, max=MAX_SEED, help="Which test route.")]
RouteOption = Annotated[
    Path | None,
    typer.Option("--route", metavar="FILE", help="A TTOBench route instead of generated ones."),
]
TrainOption = Annotated[
    str | None,
    typer.Option("--train", metavar="NAME_OR_FILE", help="A bundled train or a train file."),
]
WeatherOption = Annotated[
    str | None,
    typer.Option("--weather", metavar="clear|rain|fog|mixed", callback=_check_weather),
]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", min=1, max=61, help="Processes to use. [default: one a core]"),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
SavesDirOption = Annotated[
    Path | None,
    typer.Option("--saves-dir", metavar="DIR", callback=_use_saves_dir, help="Where saves go."),
]
