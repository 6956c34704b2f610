"""`railsim evolve`."""

import gc
import os
import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from railsim.cli import options
from railsim.files.errors import UserError
from railsim.scenarios import MAX_SEED

if TYPE_CHECKING:
    from railsim.evolution.trainer import Trainer


def evolve(
    experiment: options.ExperimentOption = None,
    tuned: Annotated[
        bool, typer.Option("--tuned", help="Use railsim's mutation, weight and species settings.")
    ] = False,
    seed: Annotated[int | None, typer.Option(min=0, max=MAX_SEED, help="[default: 0]")] = None,
    generations: Annotated[
        int | None, typer.Option(min=1, max=10**6, help="[default: the experiment's]")
    ] = None,
    workers: options.WorkersOption = None,
    out: Annotated[
        Path | None, options.path_option("DIR", "[default: a new folder among the saves]")
    ] = None,
    resume: Annotated[
        Path | None, options.path_option("DIR", "Finish an evolution, or add --generations to it.")
    ] = None,
    like: Annotated[
        list[Path] | None,
        options.path_option("DRIVE", "Evolve a twin, who drives like these recordings."),
    ] = None,
    more_likes: Annotated[  # what a shell makes of --like *.drive
        list[Path] | None, options.path_argument("[DRIVE]...", "More recordings, after --like.")
    ] = None,
    route: options.RouteOption = None,
    train: options.TrainOption = None,
    weather: options.WeatherOption = None,
    saves_dir: options.SavesDirOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Evolve drivers without a window."""
    started_s = time.perf_counter()
    gc.disable()  # the imports make many objects and no garbage, while the other cores wait
    from railsim.cli.output import interrupted, print_json, print_summary
    from railsim.evolution.runs.folder import EvolutionFolder
    from railsim.evolution.runs.planning import evolve_command, extend_evolution, plan_evolution
    from railsim.evolution.trainer import Trainer
    from railsim.processes.spawning import default_workers
    from railsim.scenarios.experiments.experiment import HUMAN_EXPERIMENT, railway_of
    from railsim.storage.champion import Champion

    gc.freeze()
    gc.enable()

    defining: dict[str, object] = {"experiment": experiment, "tuned": tuned or None, "seed": seed}
    defining |= {"route": route and route.name, "train": train, "weather": weather}
    if like:
        from railsim.cli.evolve_like import evolve_like

        if resume or tuned:
            raise UserError(f"--{'resume' if resume else 'tuned'} cannot be used with --like")
        given = defining | {"route": route, "generations": generations}
        evolve_like(like + (more_likes or []), given, out, workers or default_workers(), as_json)
        return
    if more_likes:
        raise UserError(f"unexpected argument '{more_likes[0]}'; a recording goes after --like")
    if resume:
        for name, value in (defining | {"out": out}).items():
            if value is not None:
                raise UserError(f"--{name} cannot be used with --resume, which keeps its own")
        folder = EvolutionFolder(resume)
        if generations and generations < (planned := folder.plan().generations):
            raise UserError(f"--generations can only add to the {planned} already planned")
        extend_evolution(folder, generations or 0)
    else:
        chosen = railway_of(experiment or HUMAN_EXPERIMENT, route, train, weather)
        chosen = chosen.tuned() if tuned else chosen
        command = evolve_command(defining | {"generations": generations})
        folder = plan_evolution(chosen, seed or 0, generations, out=out, command=command)

    trainer = Trainer(folder)
    how_to_resume = f"To carry on: railsim evolve --resume {_quoted(folder.path)}"
    try:
        _run_with_progress(trainer, workers or default_workers())
    except KeyboardInterrupt:
        raise interrupted(how_to_resume) from None
    except UserError as error:
        raise UserError(f"{error}\n{how_to_resume}") from None

    champion = Champion.load(folder.champion_path)
    if as_json:
        print_json(
            {
                "champion": str(folder.champion_path.absolute()),
                "generations": trainer.generation,
                "ticks": trainer.ticks,
                "wall_s": time.perf_counter() - started_s,
                "test": champion.test and champion.test.model_dump(),
            }
        )
    elif champion.test:
        print_summary(champion.name, champion.test)
        print(f"Champion: {folder.champion_path}")


def _quoted(path: Path) -> str:
    return f'"{path}"' if os.name == "nt" else shlex.quote(str(path))


def _run_with_progress(trainer: Trainer, workers: int) -> None:
    from rich import progress as bars

    from railsim.cli.output import console
    from railsim.evolution.trainer import Progress

    errors, total = console(stderr=True), trainer.plan.generations
    if trainer.notice:
        errors.print(trainer.notice)
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), "{task.description}")
    with bars.Progress(
        *columns, bars.TimeRemainingColumn(), "left", console=errors, disable=not errors.is_terminal
    ) as bar:
        task = bar.add_task("starting", total=total, completed=trainer.generation)

        def show(progress: Progress) -> bool:
            row = progress.row
            text = (
                f"best {row.best_fitness:.1f}  mean {row.mean_fitness:.1f}  species {row.species}"
            )
            bar.update(task, completed=row.generation, description=text)
            if not errors.is_terminal and row.generation % max(1, total // 20) == 0:
                errors.print(f"generation {row.generation}/{total}  {text}")
            return True

        trainer.run(workers, show)
