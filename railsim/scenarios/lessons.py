"""The railways that an evolution trains on, each checked before any work is done."""

from functools import lru_cache
from typing import Any, NamedTuple

from railsim.files.errors import UserError, blaming
from railsim.scenarios.builder import refuse_unworkable
from railsim.scenarios.experiments.event_settings import event_names
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.planning.events import MisplacedEventError


class LessonRailways(NamedTuple):
    experiments: list[Experiment]  # one for each lesson
    notices: list[str]  # for the user: how any of them differs from what was asked for


def lesson_railways(experiment: Experiment) -> LessonRailways:
    """Refuses an experiment, or a lesson of it, that some seed could not be driven on.

    A lesson takes the experiment's line and time limit, which were not chosen with the lesson's
    train and length in mind. If those are all that is wrong, it goes without them.
    """
    _refuse_once(experiment.model_dump_json())
    railways = LessonRailways([], [])
    for index, lesson in enumerate(experiment.evolution.lessons):
        base = experiment
        if experiment.events and "events" not in lesson.changes:
            base, notices = _with_events_that_fit(experiment, lesson.changes)
            railways.notices.extend(f"Lesson {index + 1} {notice}" for notice in notices)
        railway = base.varied(**lesson.changes)
        try:
            _refuse_once(railway.model_dump_json())
        except UserError as error:
            own_limits: dict[str, Any] = {"line": None, "world": {"max_ticks": 0}}
            railway = base.varied(**own_limits).varied(**lesson.changes)
            with blaming(f"evolution.lessons.{index}"):
                _refuse_once(railway.model_dump_json())
            instead = "uses generated routes" if experiment.line else "has a longer time limit"
            railways.notices.append(f"Lesson {index + 1} {instead}, because {error}")
        railways.experiments.append(railway)
    return railways


def _with_events_that_fit(
    experiment: Experiment, changes: dict[str, Any]
) -> tuple[Experiment, list[str]]:
    """A lesson's route is often shorter than the one that the events were placed on."""
    named = zip(event_names(experiment.events), experiment.events, strict=True)
    events, notices = {name: event.model_dump() | {"name": name} for name, event in named}, []
    while True:
        fitted = experiment.varied(events=list(events.values()))
        try:
            refuse_unworkable(fitted.varied(**changes))
        except MisplacedEventError as error:
            del events[error.name]
            notices.append(f"goes without an event, because {error}")
            continue
        except UserError:
            pass  # another fault, which the caller meets in its turn
        return fitted, notices


@lru_cache(maxsize=16)
def _refuse_once(railway_json: str) -> None:
    """Planning a run and starting it both ask, and each check builds many journeys."""
    refuse_unworkable(Experiment.model_validate_json(railway_json))
