"""The steps that one participant goes through."""

from typing import Literal, NamedTuple

from railsim.trials.design.design import Course, Design


class Step(NamedTuple):
    kind: Literal["drive", "kss", "tlx", "break"]
    course: Course | None  # the drive, or the one just before; none for the baseline rating
    place: int  # among the drives that count, from 1; 0 before them

    @property
    def course_number(self) -> int | None:
        return self.course.number if self.course else None


def steps_for(design: Design, order: int) -> list[Step]:
    steps = [Step("kss", None, 0)] if design.baseline_kss else []
    courses = design.courses_in_order(order)
    for place, course in enumerate(courses, 0 if design.practice else 1):
        steps.append(Step("drive", course, place))
        steps += [Step(scale, course, place) for scale in course.condition.ratings]
        is_between = not course.is_practice and course is not courses[-1]
        if design.breaks and is_between and place % design.breaks.every_drives == 0:
            steps.append(Step("break", course, place))
    return steps
