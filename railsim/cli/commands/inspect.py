"""`railsim inspect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from railsim.cli import options
from railsim.files.errors import UserError

if TYPE_CHECKING:
    from railsim.analysis.inspection import Inspection

MAX_ROUTES = 1000


def inspect(
    driver: Annotated[
        str,
        typer.Argument(
            metavar="DRIVER",
            help="A champion file, a bundled name, or published-002, -003 or -003b.",
        ),
    ],
    compare: Annotated[
        str | None, options.name_option("DRIVER", "Set a second brain beside it.")
    ] = None,
    diagram: Annotated[
        Path | None, options.path_option("FILE", "Draw the connectome, as .svg or .png.")
    ] = None,
    curves: Annotated[
        Path | None, options.path_option("FILE", "Draw the response curves, likewise.")
    ] = None,
    prune: Annotated[
        Path | None, options.path_option("FILE", "Save it without the parts that do nothing.")
    ] = None,
    experiment: options.ExperimentOption = None,
    routes: Annotated[
        int | None, typer.Option(min=1, max=MAX_ROUTES, help="Test routes to use. [default: 16]")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Explain a brain: its wiring, and what each part of it measurably does."""
    from railsim.analysis.comparison import Comparison
    from railsim.analysis.inspection import DEFAULT_ROUTES, Inspection
    from railsim.analysis.published import open_brain
    from railsim.cli.inspect_tables import print_comparison, print_inspection
    from railsim.cli.output import print_json
    from railsim.scenarios.experiments.experiment import load_experiment

    champion = open_brain(driver)
    other = None if compare is None else open_brain(compare)
    chosen = load_experiment(experiment) if experiment else champion.experiment
    inspection = Inspection(
        champion.model_copy(update={"experiment": chosen}), routes or DEFAULT_ROUTES
    )
    comparison = Comparison(inspection, other) if other else None
    if prune and prune.exists():
        raise UserError(f"--prune: {prune} already exists; choose a new name")
    notes = _save_pictures(inspection, diagram, curves) if diagram or curves else []
    if prune:
        from railsim.analysis.wiring.pruning import save_pruned

        notes.append(save_pruned(champion, prune))

    if as_json:
        beside = {"comparison": comparison.to_data()} if comparison else {}
        print_json(inspection.to_data() | beside)
        return
    if comparison:
        print_comparison(comparison)
    else:
        print_inspection(inspection)
    for note in notes:
        print(note)


def _save_pictures(inspection: Inspection, diagram: Path | None, curves: Path | None) -> list[str]:
    from railsim.analysis.brain_pictures import picture_format, save_curves, save_diagram

    paths = [path for path in (diagram, curves) if path]
    for path in paths:
        picture_format(path)
    if diagram == curves:
        raise UserError("--diagram and --curves need different files")
    if diagram:
        save_diagram(inspection.champion, diagram)
    if curves:
        save_curves(inspection.champion.name, inspection.curves, curves)
    return [f"Drew {path}" for path in paths]
