"""Somewhere to run independent tasks: this machine's processes, or a Dask cluster."""

import logging
import pkgutil
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any, NamedTuple

from railsim import __version__
from railsim.files.errors import UserError
from railsim.processes.spawning import process_pool

CONNECT_TIMEOUT_S = 10


class Workers(NamedTuple):
    executor: Executor
    present: Callable[[], int]  # how many there are now: a cluster's come and go


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    with process_pool(count) as pool:
        yield Workers(pool, lambda: count)


@contextmanager
def cluster_workers(scheduler: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which itself reruns the task of any that dies."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UserError("--scheduler needs Dask: pip install 'railsim[cluster]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # failures are told once, below
    try:
        client = Client(scheduler, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"--scheduler: cannot reach '{scheduler}': {error}") from None

    def present() -> int:
        if client.status != "running":
            raise CancelledError
        try:
            return len(client.nthreads())
        except OSError:
            raise CancelledError from None

    with client:
        _refuse_another_railsim(client)
        try:
            yield Workers(client.get_executor(pure=False), present)
        except KilledWorker:
            raise UserError("one task killed several workers, perhaps for lack of memory") from None
        except CancelledError:
            raise UserError(f"lost the Dask scheduler at '{scheduler}'") from None


def _refuse_another_railsim(client: Any) -> None:
    ask = pkgutil.resolve_name, "railsim:__version__"
    try:
        versions = {client.run_on_scheduler(*ask), *client.run(*ask).values()}
    except ImportError:
        versions = {"none"}
    if others := versions - {__version__}:
        raise UserError(
            f"--scheduler: the scheduler and every worker need railsim {__version__} installed, "
            f"but one has {min(others)}"
        )
