"""What `--stand-in` names. Only the command line can name code, so no shared file runs any."""

import inspect
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from railsim.api.controller import ControllerDriver
from railsim.driving.drivers import Driver
from railsim.files.checking import unknown
from railsim.files.errors import UserError
from railsim.paths import typed_path
from railsim.storage.catalogue import open_driver
from railsim.trials.design.design import Condition

_MODULE_NAME = "railsim_stand_in"


class StandIn(NamedTuple):
    name: str
    for_condition: Callable[[Condition], Driver]


def open_stand_in(text: str) -> StandIn:
    """A driver, or a controller as `FILE.py:NAME`. A file with only one needs no name."""
    file, _, name = text.rpartition(":") if ".py:" in text.lower() else (text, "", "")
    if not file.lower().endswith(".py"):
        driver = open_driver(text).driver
        return StandIn(driver.name, lambda condition: driver)
    path = typed_path(file)
    name, found = _controller_in(path, name)
    controller: Any = found() if inspect.isclass(found) else found
    return StandIn(
        f"{path.name:.100}:{name:.90}",
        lambda condition: ControllerDriver(
            controller, condition.experiment.network.sensor_ranges()
        ),
    )


def _controller_in(path: Path, name: str) -> tuple[str, Any]:
    if not path.is_file():
        raise UserError(f"--stand-in: there is no file {path}")
    sys.path.insert(0, str(path.resolve().parent))  # as for a script, which may import its siblings
    callables = {
        key: value
        for key, value in runpy.run_path(str(path), run_name=_MODULE_NAME).items()
        if callable(value) and not key.startswith("_")
    }
    own = [
        key for key, value in callables.items() if getattr(value, "__module__", "") == _MODULE_NAME
    ]
    if not name and len(own) != 1:
        choices = f"It has {', '.join(own)}." if own else "It has no function or class."
        raise UserError(f"--stand-in: name the controller, as in {path.name}:NAME. {choices}")
    if (name := name or own[0]) not in callables:
        raise UserError(f"--stand-in: {path}: {unknown('controller', name, own)}")
    return name, callables[name]
