"""`railsim study`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from railsim.cli import options
from railsim.files.errors import UserError
from railsim.scenarios import MAX_SEED

if TYPE_CHECKING:
    from railsim.analysis.study.plan import Arm, Settings
    from railsim.processes.cluster import Workers

MAX_SEEDS = 1000
SettingsChoice = Literal["own", "published", "tuned", "both"]


def study(
    out: Annotated[Path, options.path_option("DIR", "A new study, or one to add to.")],
    experiment: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME_OR_FILE", help="May be repeated. [default: those in DIR]"),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, max=MAX_SEEDS, help="How many for each experiment.")
    ] = None,
    first_seed: Annotated[int, typer.Option(min=0, max=MAX_SEED - MAX_SEEDS)] = 0,
    generations: Annotated[
        int | None, typer.Option(min=1, help="[default: each experiment's]")
    ] = None,
    settings: Annotated[
        SettingsChoice,
        typer.Option(case_sensitive=False, help="Mutation, weight and species settings."),
    ] = "own",
    tuned: Annotated[bool, typer.Option("--tuned", help="Short for --settings tuned.")] = False,
    workers: options.WorkersOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use a Dask cluster's workers.")
    ] = None,
    evolve: Annotated[bool, typer.Option(help="Do the missing evolutions.")] = True,
    report: Annotated[bool, typer.Option(help="Measure each finished evolution.")] = True,
    as_json: options.JsonOption = False,
) -> None:
    """Evolve experiments over many seeds, and test the papers' claims on the champions."""
    from railsim.analysis.study.plan import stored_arms
    from railsim.cli.output import interrupted, print_json
    from railsim.processes.cluster import cluster_workers, local_workers
    from railsim.processes.spawning import default_workers

    if tuned and settings not in ("own", "tuned"):
        raise UserError(f"--tuned cannot be used with --settings {settings}")
    if scheduler is not None and workers:
        raise UserError("--workers cannot be used with --scheduler: the cluster has its own")
    if first_seed and not seeds:
        raise UserError("--first-seed needs --seeds")
    if not evolve and (experiment or seeds or not report):
        raise UserError("--no-evolve reports on DIR as it is, so it takes no experiments or seeds")
    settings = "tuned" if tuned else settings
    numbers = range(first_seed, first_seed + seeds) if seeds else None
    if experiment:
        arms = _named_arms(experiment, settings, numbers)
    elif settings != "own":
        raise UserError("--settings and --tuned need --experiment")
    else:
        arms = [a.model_copy(update={"seeds": tuple(numbers or a.seeds)}) for a in stored_arms(out)]

    local = local_workers(workers or default_workers())
    try:
        with local if scheduler is None else cluster_workers(scheduler) as pool:
            evolved = _evolve(out, arms, generations, pool) if evolve else 0
            until = None if evolve else generations
            reported = _report(out, until, pool, as_json) if report else {}
    except KeyboardInterrupt:
        raise interrupted("Run the same command again to carry on.") from None
    if as_json:
        print_json({"evolved": evolved} | reported)


def _evolve(out: Path, arms: list[Arm], generations: int | None, pool: Workers) -> int:
    from railsim.analysis.study.evolving import evolve_missing
    from railsim.analysis.study.plan import add_arms
    from railsim.cli.output import tell
    from railsim.files.locking import locked

    with locked(out / ".lock", f"{out} is being evolved by another railsim"):
        return evolve_missing(out, add_arms(out, arms, generations), pool, tell)


def _report(out: Path, until: int | None, pool: Workers, as_json: bool) -> dict[str, object]:
    from railsim.analysis.study.csv_files import verdict_rows
    from railsim.analysis.study.plan import REPORT_NAME, stored_arms
    from railsim.analysis.study.report import write_report
    from railsim.analysis.study.tables import driving_grid
    from railsim.cli.output import print_table, tell

    tell("Measuring the champions")
    arms = [arm.until(min(until or arm.generations, arm.generations)) for arm in stored_arms(out)]
    results = write_report(out, arms, pool.executor)
    if not as_json:
        grid = driving_grid(results)
        print_table(grid.title, [[c.text for c in row[:5]] for row in grid.rows], grid.headings[:5])
        print(f"Report: {out / REPORT_NAME}")
    return {
        "report": str((out / REPORT_NAME).absolute()),
        "champions": sum(len(result.champions) for result in results),
        "really_drive": sum(len(result.drivers) for result in results),
        "verdicts": [row for result in results for row in verdict_rows(result)],
    }


def _named_arms(names: list[str], choice: SettingsChoice, seeds: range | None) -> list[Arm]:
    from railsim.analysis.study.plan import arm_of
    from railsim.cli.output import tell
    from railsim.scenarios.experiments.experiment import load_experiment
    from railsim.scenarios.lessons import lesson_railways

    if not seeds:
        raise UserError("--seeds is needed with --experiment")
    each: list[Settings] = ["published", "tuned"] if choice == "both" else [choice]
    experiments = [load_experiment(name) for name in names]
    for experiment in experiments:
        for notice in lesson_railways(experiment).notices:  # any refusal precedes any file
            tell(f"{experiment.name}: {notice}")
    return [arm_of(experiment, settings, seeds) for experiment in experiments for settings in each]
