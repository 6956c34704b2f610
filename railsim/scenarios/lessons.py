"""The railways that an evolution trains on, each checked before any work is done."""

from typing import Any, NamedTuple

from railsim.files.errors import UserError, blaming
from railsim.scenarios.builder import refuse_unworkable
from railsim.scenarios.experiments.experiment import Experiment


class LessonRailways(NamedTuple):
    experiments: list[Experiment]  # one for each lesson
    notices: list[str]  # for the user: how any of them differs from what was asked for


def lesson_railways(experiment: Experiment) -> LessonRailways:
    """Refuses an experiment, or a lesson of it, that some seed could not be driven on.

    A lesson takes the experiment's line and time limit, which were not chosen with the lesson's
    train and length in mind. If those are all that is wrong, it goes without them.
    """
    refuse_unworkable(experiment)
    railways = LessonRailways([], [])
    for index, lesson in enumerate(experiment.evolution.lessons):
        railway = experiment.varied(**lesson.changes)
        try:
            refuse_unworkable(railway)
        except UserError as error:
            own_limits: dict[str, Any] = {"line": None, "world": {"max_ticks": 0}}
            railway = experiment.varied(**own_limits).varied(**lesson.changes)
            with blaming(f"evolution.lessons.{index}"):
                refuse_unworkable(railway)
            instead = "uses generated routes" if experiment.line else "has a longer time limit"
            railways.notices.append(f"Lesson {index + 1} {instead}, because {error}")
        railways.experiments.append(railway)
    return railways
