"""Spawned worker processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from railsim.files.errors import UserError

SPAWN = multiprocessing.get_context("spawn")
MAX_DEFAULT_WORKERS = 8


def default_workers() -> int:
    return min(os.cpu_count() or 1, MAX_DEFAULT_WORKERS)


def live_as_child() -> None:
    """Leave Ctrl-C to the parent, and exit as soon as the parent does, however it goes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _start_worker(prepare: Callable[[], None] | None) -> None:
    live_as_child()
    if prepare:
        prepare()


@contextmanager
def process_pool(
    workers: int, prepare: Callable[[], None] | None = None
) -> Iterator[ProcessPoolExecutor]:
    """A pool whose workers each call `prepare` first. A worker's death becomes a UserError."""
    pool = ProcessPoolExecutor(workers, SPAWN, _start_worker, (prepare,))
    try:
        yield pool
    except BrokenProcessPool:
        raise UserError("a worker process died, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
