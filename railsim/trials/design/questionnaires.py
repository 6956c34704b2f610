"""A protocol's own questionnaires, and how their answers are scored."""

import math
import statistics
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from railsim.files.checking import AnyCase, Checked
from railsim.trials.labels import ColumnName, Prose, label_key, refuse_repeats
from railsim.trials.measures.run_measures import Compared, Measure, Range, from_elsewhere

MAX_OPTIONS = 11
MAX_QUESTION_LENGTH = 400
MAX_ANSWER_LENGTH = 1000

Value = bool | float | str | tuple[str, ...] | None
"""An answer. An optional question that was passed over has none."""
_Caption = Annotated[
    str, Field(coerce_numbers_to_str=True, max_length=100), AfterValidator(str.strip)
]
_Number = Annotated[float, Field(ge=-1e9, le=1e9)]
_KEYS_BY_TYPE = {
    "consent": set(),
    "scale": {"optional", "min", "max", "labels", "reverse", "subscale"},
    "choice": {"optional", "options", "multiple", "scores", "subscale"},
    "number": {"optional", "min", "max"},
    "text": {"optional"},
}


def _as_time(value: Any) -> Any:
    is_each = isinstance(value, str) and label_key(value).replace("-", " ") == "after each drive"
    return "between" if is_each else value


class Question(Checked):
    name: ColumnName
    type: Annotated[Literal["consent", "scale", "choice", "number", "text"], AnyCase]
    text: Annotated[Prose, Field(min_length=1)]
    optional: bool = False
    min: _Number | None = None
    max: _Number | None = None
    labels: tuple[_Caption, ...] = ()  # for a scale's two ends, or for each of its points
    reverse: bool = False
    options: tuple[_Caption, ...] = Field((), max_length=MAX_OPTIONS)
    multiple: bool = False
    scores: tuple[_Number, ...] = ()  # one for each option
    subscale: ColumnName | None = None

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys() - {"name", "type", "text"}
        if stray := sorted(given - _KEYS_BY_TYPE[self.type]):
            raise ValueError(f"a {self.type} question has no '{stray[0]}'")
        if not self.text:
            raise ValueError("its text is blank")
        if self.type != "consent" and len(self.text) > MAX_QUESTION_LENGTH:
            raise ValueError(f"its text is over the limit of {MAX_QUESTION_LENGTH} characters")
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError(f"min ({self.min:g}) must be less than max ({self.max:g})")
        if self.type == "scale":
            self._check_scale()
        if self.type == "choice":
            self._check_choice()
        return self

    def _check_scale(self) -> None:
        if self.min is None or self.max is None or self.min % 1 or self.max % 1:
            raise ValueError("a scale needs whole numbers for min and max, such as 1 and 7")
        if (count := len(self.points)) > MAX_OPTIONS:
            raise ValueError(f"a scale has at most {MAX_OPTIONS} points; use a number question")
        if len(self.labels) not in (0, 2, count):
            raise ValueError(f"give 2 labels for its ends or {count}, not {len(self.labels)}")

    def _check_choice(self) -> None:
        if len(self.options) < 2 or not all(self.options):
            raise ValueError("a choice needs at least 2 options, none of them blank")
        refuse_repeats("option", self.options)
        if self.scores and (self.multiple or len(self.scores) != len(self.options)):
            raise ValueError("scores need a single choice, and one score for each option")
        if self.subscale and not self.scores:
            raise ValueError("it needs scores to count towards a subscale")

    @property
    def points(self) -> range:
        return range(int(self.min or 0), int(self.max or 0) + 1)

    @property
    def score_range(self) -> tuple[float, float] | None:
        """None if the question is not scored."""
        possible = self.points if self.type == "scale" else self.scores
        return (min(possible), max(possible)) if possible else None

    def accepts(self, value: Value) -> bool:
        if value is None:
            return self.optional
        if self.type == "choice" and self.multiple:
            return isinstance(value, tuple) and bool(value) and set(value) <= set(self.options)
        if self.type == "number":
            low = -math.inf if self.min is None else self.min
            high = math.inf if self.max is None else self.max
            return isinstance(value, int | float) and math.isfinite(value) and low <= value <= high
        if self.type == "text":
            return isinstance(value, str) and 0 < len(value.strip()) <= MAX_ANSWER_LENGTH
        return (
            value in {"consent": (True,), "scale": self.points, "choice": self.options}[self.type]
        )

    def score(self, value: Value) -> float | None:
        if value is None or not self.score_range:
            return None
        if isinstance(value, int | float):
            return sum(self.score_range) - value if self.reverse else value
        return self.scores[self.options.index(value)]


class Questionnaire(Checked):
    name: ColumnName
    when: Annotated[Literal["before", "between", "after"], AnyCase, BeforeValidator(_as_time)]
    title: _Caption = ""
    instructions: Prose = ""
    score: Annotated[Literal["sum", "mean"], AnyCase] | None = None
    questions: tuple[Question, ...] = Field(min_length=1, max_length=100)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        refuse_repeats("question", [question.name for question in self.questions])
        for question in self.questions:
            if question.type == "consent" and self.when != "before":
                raise ValueError(f"question '{question.name}': consent needs when = \"before\"")
            if not self.score and (question.reverse or question.subscale or question.scores):
                raise ValueError(
                    f"question '{question.name}' is set up for scoring, so give the questionnaire "
                    'score = "sum" or "mean"'
                )
        if self.score and not any(question.score_range for question in self.questions):
            raise ValueError("it has a score, but no scale and no choice with scores")
        return self

    def column(self, part: str) -> str:
        return f"{self.name}_{part}"

    def scored_questions(self) -> dict[str, list[Question]]:
        """By column: the whole questionnaire, then each subscale."""
        found: dict[str, list[Question]] = {}
        for question in self.questions if self.score else ():
            if question.score_range:
                found.setdefault(self.name, []).append(question)
            if question.subscale:
                found.setdefault(self.column(question.subscale), []).append(question)
        return found

    def scores(self, answers: Mapping[str, Value]) -> dict[str, float | None]:
        """A score is left empty unless all its questions were answered."""
        return {
            column: self._total([each.score(answers.get(each.name)) for each in questions])
            for column, questions in self.scored_questions().items()
        }

    def score_measures(self) -> list[Measure]:
        measures = []
        for column, questions in self.scored_questions().items():
            ends = zip(*(each.score_range or (0, 0) for each in questions), strict=True)
            low, high = (self._total(list(end)) or 0.0 for end in ends)
            names = ", ".join(question.name for question in questions)
            meaning = f"The {self.score} of the scores of {names}, from {low:g} to {high:g}"
            title = column.replace("_", " ").capitalize()
            compared = Compared(title, 2, Range(low, high), is_shared=False)
            measures.append(Measure(column, float, meaning, from_elsewhere, compared))
        return measures

    def answer_measures(self) -> list[Measure]:
        kinds = {"consent": bool, "scale": float, "number": float}
        return [
            Measure(self.column(each.name), kinds.get(each.type, str), each.text, from_elsewhere)
            for each in self.questions
        ]

    def _total(self, scores: list[float | None]) -> float | None:
        known = [score for score in scores if score is not None]
        if len(known) < len(scores):
            return None
        return math.fsum(known) if self.score == "sum" else statistics.fmean(known)
