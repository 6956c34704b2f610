"""Evolves whatever a study still lacks."""

from collections.abc import Callable, Sequence
from pathlib import Path

from railsim.analysis.study.plan import Arm
from railsim.evolution.many_evolutions import STINT_S, evolve_in_stints, generations_done
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.evolution.runs.planning import extend_evolution, plan_evolution
from railsim.processes.cluster import Workers


def evolve_missing(
    study_dir: Path,
    arms: Sequence[Arm],
    workers: Workers,
    tell: Callable[[str], None],
    stint_s: float = STINT_S,
) -> int:
    """Returns how many were unfinished. They go seed by seed, so a study cut short is balanced."""
    runs = sorted(((seed, arm) for arm in arms for seed in arm.seeds), key=lambda run: run[0])
    missing: dict[EvolutionFolder, tuple[int, Arm]] = {}
    for seed, arm in runs:
        folder = arm.run_folder(study_dir, seed)
        if generations_done(folder) < arm.generations:
            if (folder.path / "run.json").exists():
                extend_evolution(folder, arm.generations)
            else:
                plan_evolution(arm.experiment, seed, out=folder.path, command=arm.command(seed))
            missing[folder] = seed, arm
    finished = len(runs) - len(missing)
    tell(f"{len(missing)} of {len(runs)} evolutions to do; workers: {workers.present()}")
    for folder, generation in evolve_in_stints(missing, workers, stint_s):
        seed, arm = missing[folder]
        finished += generation >= arm.generations
        tell(
            f"[{finished}/{len(runs)}] {arm.label} seed {seed}: "
            f"generation {generation}/{arm.generations}"
        )
    return len(missing)
