"""What calibration has learned about a joystick, a throttle quadrant or a train controller."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from railsim.files.checking import Checked

LeverName = Literal["handle", "throttle", "brake"]
_Unit = Annotated[float, Field(ge=-1, le=1)]


class Notch(Checked):
    level: _Unit  # a combined handle's brake notches are negative
    is_emergency: bool = False
    readings: tuple[_Unit, ...] = Field(max_length=64)  # one for each of its lever's inputs


class Lever(Checked):
    """Most levers move one axis. Some train controllers give each notch a pattern of buttons."""

    works: LeverName
    inputs: tuple[str, ...] = Field(min_length=1, max_length=64)  # such as "axis 1" or "button 4"
    notches: tuple[Notch, ...] = Field(min_length=2, max_length=64)

    @model_validator(mode="after")
    def _check_notches(self) -> Self:
        if any(len(notch.readings) != len(self.inputs) for notch in self.notches):
            raise ValueError("each notch needs one reading for each input")
        if self.works != "handle" and any(notch.level < 0 for notch in self.notches):
            raise ValueError("only a combined handle has levels below 0")
        return self


class Calibration(Checked):
    name: str = Field(max_length=200)
    levers: tuple[Lever, ...] = Field((), max_length=2)
    buttons: dict[str, Annotated[int, Field(ge=0, lt=512)]] = Field(default_factory=dict)
    """SDL's number for the button, by action."""
