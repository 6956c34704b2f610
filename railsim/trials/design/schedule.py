"""The steps that one participant goes through."""

from typing import Literal, NamedTuple

from railsim.trials.design.design import Course, Design
from railsim.trials.design.questionnaires import Question, Questionnaire


class Step(NamedTuple):
    kind: Literal["drive", "kss", "tlx", "break", "question"]
    course: Course | None  # the drive, or the one just before; none before and after them all
    place: int  # among the drives that count, from 1; 0 before them
    questionnaire: Questionnaire | None = None
    question: Question | None = None

    @property
    def course_number(self) -> int | None:
        return self.course.number if self.course else None

    @property
    def key(self) -> str:
        """What names it in a participant's folder."""
        asked = [each.name for each in (self.questionnaire, self.question) if each]
        return step_key(self.kind, self.course_number, *asked)


def step_key(kind: str, course: int | None, *asked: str) -> str:
    return " ".join([kind, str(course), *asked])


def steps_for(design: Design, order: int) -> list[Step]:
    def questions(when: str, course: Course | None, place: int) -> list[Step]:
        return [
            Step("question", course, place, questionnaire, question)
            for questionnaire in design.asked(when)
            for question in questionnaire.questions
        ]

    steps = questions("before", None, 0)
    steps.sort(key=lambda step: not (step.question and step.question.type == "consent"))
    steps += [Step("kss", None, 0)] * design.baseline_kss
    courses = design.courses_in_order(order)
    for place, course in enumerate(courses, 0 if design.practice else 1):
        steps.append(Step("drive", course, place))
        steps += [Step(scale, course, place) for scale in course.condition.ratings]
        if course.is_practice:
            continue
        steps += questions("between", course, place)
        if design.breaks and course is not courses[-1] and place % design.breaks.every_drives == 0:
            steps.append(Step("break", course, place))
    return steps + questions("after", None, design.drive_count)
