"""`railsim study`."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from railsim.cli import options
from railsim.files.errors import UserError

if TYPE_CHECKING:
    from railsim.analysis.study.plan import Arm, Settings

MAX_SEEDS = 1000


class SettingsChoice(StrEnum):
    own = "own"
    published = "published"
    tuned = "tuned"
    both = "both"


def register(app: typer.Typer) -> None:
    app.command()(study)


def study(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new study, or one to add to.")],
    experiment: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME_OR_FILE", help="May be repeated. [default: those in DIR]"),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, max=MAX_SEEDS, help="How many for each experiment.")
    ] = None,
    first_seed: Annotated[int, typer.Option(min=0, max=options.MAX_SEED - MAX_SEEDS)] = 0,
    generations: Annotated[
        int | None, typer.Option(min=1, help="[default: each experiment's]")
    ] = None,
    settings: Annotated[
        SettingsChoice,
        typer.Option(case_sensitive=False, help="Mutation, weight and species settings."),
    ] = SettingsChoice.own,
    tuned: Annotated[bool, typer.Option("--tuned", help="Short for --settings tuned.")] = False,
    workers: options.WorkersOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use a Dask cluster's workers.")
    ] = None,
    evolve: Annotated[bool, typer.Option(help="Evolve the runs that are missing.")] = True,
    report: Annotated[bool, typer.Option(help="Measure every finished run in DIR.")] = True,
    as_json: options.JsonOption = False,
) -> None:
    """Evolve experiments over many seeds, and test the papers' claims on the champions."""
    from railsim.analysis.study.evolving import evolve_missing
    from railsim.analysis.study.plan import add_arms, stored_arms
    from railsim.cli.output import console, print_json
    from railsim.evolution.cluster import cluster_workers, local_workers
    from railsim.evolution.processes import default_workers
    from railsim.evolution.run_folder import RunFolder

    if tuned and settings not in (SettingsChoice.own, SettingsChoice.tuned):
        raise UserError(f"--tuned cannot be used with --settings {settings}")
    if scheduler is not None and workers:
        raise UserError("--workers cannot be used with --scheduler: the cluster has its own")
    settings = SettingsChoice.tuned if tuned else settings
    numbers = range(first_seed, first_seed + seeds) if seeds else None
    if first_seed and not seeds:
        raise UserError("--first-seed needs --seeds")
    if experiment:
        arms = _named_arms(experiment, settings, numbers)
    elif settings != SettingsChoice.own:
        raise UserError("--settings and --tuned need --experiment")
    else:
        arms = [a.model_copy(update={"seeds": tuple(numbers or a.seeds)}) for a in stored_arms(out)]

    def tell(text: str) -> None:
        console(stderr=True).print(text, soft_wrap=True)

    result: dict[str, object] = {"evolved": 0}
    with ExitStack() as stack:
        crew = stack.enter_context(
            local_workers(workers or default_workers())
            if scheduler is None
            else cluster_workers(scheduler)
        )
        if evolve:
            stack.enter_context(RunFolder(out).locked())
            result["evolved"] = evolve_missing(out, add_arms(out, arms, generations), crew, tell)
    if as_json:
        print_json(result)


def _named_arms(names: list[str], choice: SettingsChoice, seeds: range | None) -> list["Arm"]:
    from railsim.analysis.study.plan import arm_of
    from railsim.scenarios.experiment import load_experiment
    from railsim.storage.catalogue import open_journey

    if not seeds:
        raise UserError("--seeds is needed with --experiment")
    each: tuple[Settings, ...] = ("published", "tuned")
    if choice != SettingsChoice.both:
        each = (choice.value,)
    experiments = [load_experiment(name) for name in names]
    for experiment in experiments:
        open_journey(experiment, 0, "validation")  # an impossible line is refused before any file
    return [arm_of(experiment, settings, seeds) for experiment in experiments for settings in each]
