"""Starting an evolution, and giving an earlier one more generations."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from railsim.evolution.runs.folder import EvolutionFolder, EvolutionPlan
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.lessons import lesson_railways
from railsim.storage.catalogue import open_journey


def evolve_command(given: Mapping[str, object]) -> str:
    """What a champion records. Files go by name alone, since champions get shared."""
    words = ["railsim", "evolve"]
    for name, value in given.items():
        if value is not None:
            words += [f"--{name}"] if value is True else [f"--{name}", Path(str(value)).name]
    return shlex.join(words)


def plan_evolution(
    experiment: Experiment,
    seed: int,
    generations: int | None = None,
    *,
    out: Path | None = None,
    command: str = "",
) -> EvolutionFolder:
    """The folder of a new evolution, ready for a `Trainer`."""
    if generations:
        experiment = experiment.varied(evolution={"generations": generations})
    for railway in (experiment, *lesson_railways(experiment).experiments):
        open_journey(railway, 0)  # so that any refusal, also of a driver ahead, precedes any file
    return EvolutionFolder.create(
        EvolutionPlan(seed=seed, command=command, experiment=experiment), out
    )


def extend_evolution(folder: EvolutionFolder, generations: int) -> None:
    """Raise the generation at which an evolution ends."""
    if generations <= folder.plan().generations:
        return
    with folder.locked():
        plan = folder.plan()
        changes = {
            "experiment": plan.experiment.varied(evolution={"generations": generations}),
            "command": f"{plan.command}, continued to {generations} generations",
        }
        folder.save_plan(plan.model_copy(update=changes))
