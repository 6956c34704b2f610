"""One call, made in a process of its own so that the window never waits for it."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from railsim.processes.spawning import process_pool


class BackgroundCall[Result]:
    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        self._pool = ExitStack()
        self._task = self._pool.enter_context(process_pool(1)).submit(function, *arguments)

    @property
    def is_done(self) -> bool:
        return self._task.done()

    def result(self) -> Result:
        """Ends the process, and gives what the call returned or raises what it raised."""
        with self._pool:
            return self._task.result()

    def abandon(self) -> None:
        self._pool.close()
