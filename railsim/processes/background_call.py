"""One call, made in a process or a thread of its own so that the window never waits for it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from railsim.processes.spawning import process_pool


def in_a_thread[Result](function: Callable[..., Result], *arguments: Any) -> Future[Result]:
    future = (worker := ThreadPoolExecutor(1)).submit(function, *arguments)
    worker.shutdown(wait=False)
    return future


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
