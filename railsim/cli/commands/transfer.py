"""`railsim transfer`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from railsim.cli import options
from railsim.files.errors import UserError

if TYPE_CHECKING:
    from railsim.api.transfer import Cell

MAX_ROUTES = 10_000


def transfer(
    drivers: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DRIVER]...", help="Champion files or bundled names. [default: all bundled]"
        ),
    ] = None,
    experiment: Annotated[
        str, options.name_option("NAME_OR_FILE", "The experiment that the families vary.")
    ] = "railsim",
    route: Annotated[
        list[Path] | None,
        options.path_option("FILE_OR_DIR", "Add real lines. May be given several times."),
    ] = None,
    train: Annotated[
        str | None, options.name_option("NAME_OR_FILE", "The train on the real lines.")
    ] = None,
    routes: Annotated[int, typer.Option(min=1, max=MAX_ROUTES, help="Runs in each cell.")] = 50,
    seed: options.SeedOption = 0,
    as_json: options.JsonOption = False,
) -> None:
    """Try drivers on families of routes that they may never have trained on."""
    from railsim.api.transfer import transfer_cells
    from railsim.cli.output import console, print_json, print_table, with_progress
    from railsim.scenarios.experiments.experiment import load_experiment
    from railsim.scenarios.experiments.families import generated_families, real_families
    from railsim.storage import catalogue

    if train is not None and not route:
        raise UserError("--train sets the train on real lines, so it needs a --route")
    entrants = {name: catalogue.open_driver(name) for name in drivers or catalogue.driver_names()}
    base = load_experiment(experiment)
    families = generated_families(base) | real_families(base.overridden(train=train), route or [])
    work = transfer_cells(entrants, families, range(seed, seed + routes))
    cells = list(with_progress(work, "Driving", len(entrants) * len(families)))
    if as_json:
        print_json({"cells": [_as_data(cell) for cell in cells]})
        return
    rows = [
        (family, *(_as_text(cell) for cell in cells if cell.family == family))
        for family in families
    ]
    title = f"Clean runs and mean score, over {routes:,} test routes each"
    print_table(title, rows, ("Family", *entrants))
    for refusal in dict.fromkeys(cell.refusal for cell in cells if cell.refusal):
        console().print(f"Refused: {refusal}")


def _as_data(cell: Cell) -> dict[str, object]:
    return cell._asdict() | {"summary": cell.summary and cell.summary.model_dump()}


def _as_text(cell: Cell) -> str:
    if cell.summary is None:
        return "refused"
    clean_percent = int(100 * cell.summary.clean_share + 1e-9)  # 100% only if every run is clean
    return f"{clean_percent:3d}% {cell.summary.mean_score:5.1f}"
