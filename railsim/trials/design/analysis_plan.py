"""What a protocol declares, before any data exists, about how it will be analysed."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from railsim.files.checking import AnyCase, Checked, unknown
from railsim.trials.labels import OneOrMany, label_key
from railsim.trials.measures.run_measures import Measure, compared_in

_Column = Annotated[str, AnyCase]


class Exclusion(Checked):
    measure: _Column  # a column of runs.csv or participants.csv
    above: float | None = None
    below: float | None = None
    equals: bool | float | str | None = None
    drop: Annotated[Literal["drive", "participant"], AnyCase] = "drive"

    @model_validator(mode="after")
    def _has_a_test(self) -> Self:
        if self.above is None and self.below is None and self.equals is None:
            raise ValueError(f"say when '{self.measure}' excludes, with above, below or equals")
        if self.above is not None and self.below is not None and self.below > self.above:
            raise ValueError(f"every value of '{self.measure}' is either above or below")
        return self

    def __str__(self) -> str:
        tests = [f"{side} {at:g}" for side, at in self.limits.items()]
        tests += [] if self.equals is None else [f"is {self.equals}"]
        return f"{self.measure} {' or '.join(tests)}"

    @property
    def limits(self) -> dict[str, float]:
        return self.model_dump(include={"above", "below"}, exclude_none=True)

    def catches(self, row: Mapping[str, Any]) -> bool:
        """A value that was not measured excludes nobody."""
        if (value := row.get(self.measure)) is None:
            return False
        if isinstance(value, str):
            return label_key(value) == label_key(str(self.equals))
        is_above = self.above is not None and value > self.above
        return bool(
            is_above or (self.below is not None and value < self.below) or value == self.equals
        )


class AnalysisPlan(Checked):
    primary: _Column | None = None
    secondary: Annotated[tuple[_Column, ...], OneOrMany] | None = None  # none stands for all
    smallest_effect: float | None = Field(None, gt=0)  # in the primary outcome, for a sample size
    exclude: tuple[Exclusion, ...] = Field((), max_length=50)

    def check_names(self, of_drives: Sequence[Measure], of_people: Sequence[Measure]) -> None:
        outcomes = compared_in(of_drives)
        for name in filter(None, [self.primary, *(self.secondary or ())]):
            if name not in outcomes:
                raise ValueError(f"analysis: {unknown('outcome', name, outcomes)}")
        if self.smallest_effect and not self.primary:
            raise ValueError("analysis: smallest_effect needs a primary outcome")
        kinds = {measure.column: measure.kind for measure in (*of_drives, *of_people)}
        for rule in self.exclude:
            if rule.measure not in kinds:
                raise ValueError(f"analysis.exclude: {unknown('measure', rule.measure, kinds)}")
            is_text = kinds[rule.measure] is str
            if is_text != isinstance(rule.equals, str) or (is_text and rule.limits):
                wanted = "text, so use equals with text" if is_text else "not text"
                raise ValueError(f"analysis.exclude: '{rule.measure}' is {wanted}")

    def role_of(self, column: str) -> str | None:
        """None for a measure that is described but not tested."""
        if column == self.primary:
            return "primary"
        return "secondary" if self.secondary is None or column in self.secondary else None
