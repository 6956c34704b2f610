"""Threads that drive runs while the trainer's own thread breeds.

Driving is compiled code that does not hold Python's global lock, so threads use every core, share
one copy of the scenarios, and have nothing to start or send. All Python work stays on the trainer's
thread, in one order, which is why results do not depend on the number of workers.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from railsim.sim.batch import RunQueue
from railsim.sim.compiler.kernel import IS_PLAIN_PYTHON

HANDOVER_S = 5e-5
"""How long a helper waits for Python's lock on its way to the queue. Python's own 5 ms is a tenth
of a generation."""


class Crew:
    """The calling thread is one of the workers, and the others are its helpers."""

    def __init__(self, workers: int = 1) -> None:
        self._helpers = 0 if IS_PLAIN_PYTHON else workers - 1
        self._threads = ThreadPoolExecutor(max(1, self._helpers), "driver")
        self._driving: list[Future[None]] = []
        self._queue: RunQueue | None = None

    def begin(self, queue: RunQueue) -> None:
        """Turn to an empty queue."""
        if self._queue is None:
            queue.drive()  # compiles on this thread, where Ctrl-C can stop it
        self._queue = queue

    def wake(self) -> None:
        """Send any idle helpers to the queue."""
        assert self._queue
        for ended in [task for task in self._driving if task.done()]:
            self._driving.remove(ended)
            ended.result()
        while len(self._driving) < self._helpers:
            self._driving.append(self._threads.submit(self._queue.drive))

    def finish(self) -> None:
        """Join in, and return when every run in the queue has ended."""
        assert self._queue
        self.wake()
        self._queue.drive()
        while self._driving:
            self._driving.pop().result()

    def dismiss(self) -> None:
        if self._queue:
            self._queue.abandon()
        self._threads.shutdown()


@contextmanager
def open_crew(workers: int) -> Iterator[Crew]:
    crew, usual_handover_s = Crew(workers), sys.getswitchinterval()
    if workers > 1:
        sys.setswitchinterval(HANDOVER_S)
    try:
        yield crew
    finally:
        crew.dismiss()
        sys.setswitchinterval(usual_handover_s)
