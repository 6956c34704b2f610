"""Score, record and replay a driver from Python. See docs/api.md."""

from railsim.api.calls import (
    Evaluation,
    evaluate,
    export_brain,
    least_energy,
    load_experiment,
    load_recording,
    record,
    running_time,
)
from railsim.api.controller import Controller
from railsim.api.twins import driving_style, evolve_twin
from railsim.files.errors import UserError
from railsim.sim.state import Controls

__all__ = [
    "Controller",
    "Controls",
    "Evaluation",
    "UserError",
    "driving_style",
    "evaluate",
    "evolve_twin",
    "export_brain",
    "least_energy",
    "load_experiment",
    "load_recording",
    "record",
    "running_time",
]
