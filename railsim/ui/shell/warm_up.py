"""Runs every kernel that the window needs once, so that no frame has to wait for the compiler.

The imports are in the functions, so that the loading screen can be shown before any of them.
"""

import importlib
from collections.abc import Iterator
from concurrent.futures import wait
from typing import NamedTuple

from railsim.processes.spawning import default_workers, process_pool


class Step(NamedTuple):
    text: str
    start: float  # shares of the whole
    end: float


READY = Step("Ready", 1.0, 1.0)


def warm_up() -> Iterator[Step]:
    """Announces each step before taking it. The window may open at READY.

    On the first launch a second process fills the cache too. It does the scenery and then, while
    the window is already open, what only driving by hand needs.
    """
    yield Step("Starting", 0.0, 0.1)
    from railsim.sim.compiler.kernel import KERNEL_CACHE_DIR

    if KERNEL_CACHE_DIR.exists() or default_workers() == 1:
        yield from _watching()
        _scenery()
        _driving()
        yield READY
        return
    with process_pool(1) as pool:
        scenery, driving = pool.submit(_scenery), pool.submit(_driving)
        yield from _watching()
        wait([scenery])
        _scenery()
        yield READY
        wait([driving])


def _watching() -> Iterator[Step]:
    importlib.import_module("railsim.ui.shell.app")
    from railsim.driving.run import Run
    from railsim.scenarios.experiments.courses import CHALLENGE
    from railsim.storage.catalogue import BEST_CHAMPION, open_driver
    from railsim.ui.playback.replay import course_journey

    yield Step("Laying the track", 0.1, 0.4)
    run = Run(course_journey(CHALLENGE))
    run.journey.aspects(run.state)
    yield Step("Waking the driver", 0.4, 0.85)
    open_driver(BEST_CHAMPION).driver.finish(run)
    yield Step("Painting the scenery", 0.85, 1.0)


def _scenery() -> None:
    from railsim.ui.views.raster.warm_up import compile_painters

    compile_painters()


def _driving() -> None:
    from railsim.driving.run import Run
    from railsim.scenarios.experiments.courses import CHALLENGE
    from railsim.scenarios.least_energy import least_energy_of
    from railsim.sim.state import Controls
    from railsim.ui.playback.replay import course_journey

    Run(journey := course_journey(CHALLENGE)).advance(Controls())
    least_energy_of(journey)
