"""What a network can do each tick: its levers and buttons."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.records import Table
from railsim.sim.driver.sensors import SENSOR_COUNT
from railsim.sim.state import Controls

PRESSED_ABOVE = 0.5


class Output(IntEnum):
    """Its value is its row in a network. It sets a field of `Controls`, which a trace keeps."""

    label: str
    control: str
    column: str
    meaning: str

    def __new__(cls, label: str, control: str, column: str, meaning: str) -> Output:
        output = int.__new__(cls, SENSOR_COUNT + len(cls.__members__))
        output._value_ = int(output)
        vars(output).update(label=label, control=control, column=column, meaning=meaning)
        return output

    throttle = "Throttle", "throttle", "throttle", "How hard the motors pull, less any brake"
    brake = "Brake", "brake", "brake", "How hard the service brake is on, less any throttle"
    emergency_brake = (
        "Emergency brake",
        "emergency",
        "emergency_pressed",
        "A button that brakes hard until the train stands",
    )
    acknowledge_aws = (
        "AWS button",
        "acknowledge",
        "acknowledge_pressed",
        "A fresh press answers the horn",
    )
    attention = (
        "Attention",
        "attention",
        "attention",
        "The effort given to reading signals. More than 0.7 is tiring",
    )


_IS_BUTTON = {output.control: Controls.__annotations__[output.control] is bool for output in Output}


def controls_from(levels: Sequence[Any]) -> Controls:
    """From a level for each output, in order."""
    pairs = zip(_IS_BUTTON.items(), levels, strict=True)
    return Controls(
        **{name: x > PRESSED_ABOVE if is_button else x for (name, is_button), x in pairs}
    )


@kernel
def controls_of(values: Table, read: Callable[[Table, int], float]) -> Controls:
    """`read` gives a row's value in every lane, or in the first."""
    return Controls(
        read(values, Output.throttle.value),
        read(values, Output.brake.value),
        read(values, Output.emergency_brake.value) > PRESSED_ABOVE,
        read(values, Output.acknowledge_aws.value) > PRESSED_ABOVE,
        read(values, Output.attention.value),
        False,
    )
