"""Turns a study's evolutions into its report, CSV files and Markdown tables."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

from railsim.analysis.effects.driving_test import DRIVING_RULE
from railsim.analysis.effects.habits import HABITS
from railsim.analysis.pages import TEMPLATES_DIR, write_page
from railsim.analysis.probes import PROBES
from railsim.analysis.study import scenario_counts, verdicts
from railsim.analysis.study.charts import behaviour_chart, learning_chart
from railsim.analysis.study.csv_files import write_csv_files
from railsim.analysis.study.measuring import TEST_ROUTES, ArmResult, measure_arms
from railsim.analysis.study.plan import REPORT_NAME, TABLES_NAME, Arm
from railsim.analysis.study.tables import (
    claim_grids,
    comparison_grid,
    driving_grid,
    habit_grid,
    papers_grid,
)
from railsim.files.errors import UserError
from railsim.files.writing import write_atomically
from railsim.scenarios import GENERATOR_VERSION
from railsim.sim import PHYSICS_VERSION


def write_report(study_dir: Path, arms: Sequence[Arm], executor: Executor) -> list[ArmResult]:
    results = measure_arms(study_dir, arms, executor)
    if not results:
        raise UserError(f"{study_dir}: no evolution has finished, so there is nothing to report")
    comparisons = scenario_counts.compare_counts(results, executor)
    write_csv_files(study_dir, results, comparisons)

    driving, cross = driving_grid(results), papers_grid(results)
    claims, gaps = list(claim_grids(results)), [comparison_grid(each) for each in comparisons]
    habits = habit_grid(results)
    grids = (driving, *claims, habits, cross, *gaps)
    write_atomically(study_dir / TABLES_NAME, "\n".join(grid.markdown() for grid in grids))

    by_experiment: dict[str, list[ArmResult]] = {}
    for result in results:
        by_experiment.setdefault(result.arm.experiment.name, []).append(result)
    runs = [run for result in results for run in result.runs]
    write_page(
        study_dir / REPORT_NAME,
        TEMPLATES_DIR / "study.html",
        names=list(by_experiment),
        runs=len(runs),
        unfinished=sum(len(arm.seeds) for arm in arms) - len(runs),
        outdated=sum(
            (plan.physics_version, plan.generator_version) != (PHYSICS_VERSION, GENERATOR_VERSION)
            for plan in (run.folder.plan() for run in runs)
        ),
        drivers=sum(len(result.drivers) for result in results),
        ticks=sum(run.log[-1].ticks for run in runs),
        unevolved=sum(len(each.unevolved) for result in results for each in result.champions),
        test_routes=TEST_ROUTES,
        driving_rule=DRIVING_RULE,
        claim_rules=verdicts.RULES,
        comparison_rules=scenario_counts.RULES,
        driving=driving,
        claims=claims,
        habits=habits,
        habit_methods=HABITS.values(),
        cross=cross,
        gaps=gaps,
        probes=PROBES.values(),
        behaviours=behaviour_chart(by_experiment),
        curves={name: learning_chart(name, each) for name, each in by_experiment.items()},
    )
    return results
