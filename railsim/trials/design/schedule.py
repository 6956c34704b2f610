"""The steps that one participant goes through."""

from typing import Literal, NamedTuple

from railsim.trials.design.design import Design, PlannedDrive
from railsim.trials.design.questionnaires import Question, Questionnaire


class Step(NamedTuple):
    kind: Literal["drive", "kss", "tlx", "break", "question"]
    drive: PlannedDrive | None  # the drive, or the one just before; none before and after them all
    place: int  # among the drives that count, from 1; 0 before them
    questionnaire: Questionnaire | None = None
    question: Question | None = None

    @property
    def drive_number(self) -> int | None:
        return self.drive.number if self.drive else None

    @property
    def key(self) -> str:
        """What names it in a participant's folder."""
        asked = [each.name for each in (self.questionnaire, self.question) if each]
        return step_key(self.kind, self.drive_number, *asked)


def step_key(kind: str, drive: int | None, *asked: str) -> str:
    return " ".join([kind, str(drive), *asked])


def steps_for(design: Design, order: int) -> list[Step]:
    def questions(when: str, drive: PlannedDrive | None, place: int) -> list[Step]:
        return [
            Step("question", drive, place, questionnaire, question)
            for questionnaire in design.asked(when)
            for question in questionnaire.questions
        ]

    steps = questions("before", None, 0)
    steps.sort(key=lambda step: not (step.question and step.question.type == "consent"))
    steps += [Step("kss", None, 0)] * design.baseline_kss
    drives = design.drives_in_order(order)
    for place, drive in enumerate(drives, 0 if design.practice else 1):
        steps.append(Step("drive", drive, place))
        steps += [Step(scale, drive, place) for scale in drive.condition.ratings]
        if drive.is_practice:
            continue
        steps += questions("between", drive, place)
        if design.breaks and drive is not drives[-1] and place % design.breaks.every_drives == 0:
            steps.append(Step("break", drive, place))
    return steps + questions("after", None, design.drive_count)
