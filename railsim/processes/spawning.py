"""Spawned worker processes that never outlive their parent."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

from railsim.files.errors import UserError

MAX_DEFAULT_WORKERS = 8


class _Child(SpawnProcess):
    def start(self) -> None:
        """Born deaf to Ctrl-C, which would otherwise print a traceback from its imports."""
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)  # children inherit this
            try:
                super().start()
            finally:
                ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        else:
            resource_tracker.ensure_running()  # starting it would lift the mask
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                super().start()
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Spawner(SpawnContext):
    Process = _Child


SPAWN = _Spawner()


class _PoolSpawner(SpawnContext):
    """Keeps its children, since a pool's own `kill_workers` does not wait for them to die."""

    def __init__(self) -> None:
        self.children: list[_Child] = []

    def Process(self, **settings: Any) -> _Child:  # type: ignore[override]
        self.children.append(child := _Child(**settings))
        return child


def default_workers() -> int:
    return min(os.process_cpu_count() or 1, MAX_DEFAULT_WORKERS)


def live_as_child() -> None:
    """Leave Ctrl-C to the parent, and exit as soon as the parent does, however it goes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def process_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    """Its workers are killed when the block ends. A death before then becomes a UserError."""
    pool = ProcessPoolExecutor(workers, spawner := _PoolSpawner(), live_as_child)
    try:
        yield pool
    except BrokenProcessPool:
        raise UserError("a worker process died, perhaps for lack of memory") from None
    finally:
        # Nobody will read what they are working on, and a tidy exit from Numba takes a while.
        for child in spawner.children:
            if child.is_alive():
                child.kill()
        pool.shutdown(cancel_futures=True)
