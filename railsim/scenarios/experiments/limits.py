"""A person's limits, which an experiment gives to its drivers and a champion keeps."""

from typing import Any

import numpy as np
from pydantic import Field

from railsim.files.checking import Checked
from railsim.sim.scenario import Scenario


class Limits(Checked):
    """Each is also a field of the step's `Setup`. The defaults are chosen, not measured."""

    look_every_s: float = Field(
        1.0, ge=0.1, le=60, description="Seconds between looks at the signal, at full attention"
    )
    misreading: float = Field(
        1.0, ge=0, le=100, description="Multiplies the chance that a look fails"
    )
    judging_error: float = Field(
        0.08, ge=0, le=0.5, description="The share by which a distance is typically misjudged"
    )
    reaction_s: float = Field(
        0.5, ge=0, le=10, description="Seconds from a decision to the hands, when alert"
    )
    slowing: float = Field(
        1.0, ge=0, le=10, description="The share that sleepiness and workload can add to that time"
    )
    stress_effect: float = Field(
        1.0, ge=0, le=10, description="Multiplies what stress does to attention"
    )
    notches: int = Field(10, ge=1, le=1000, description="The handle's notches each way")
    notches_per_s: float = Field(
        14.0, ge=0.1, le=1000, description="How fast the handle can move, as under a held key"
    )


def setup_fields(limits: Limits | None) -> dict[str, Any]:
    figures = limits.model_dump() if limits else dict.fromkeys(Limits.model_fields, 0)
    return figures | {"has_limits": limits is not None}


def with_limits(scenario: Scenario, limits: Limits | None) -> Scenario:
    setup: Any = np.array([scenario.setup])[0]
    for name, value in setup_fields(limits).items():
        setup[name] = value
    return scenario._replace(setup=setup)
