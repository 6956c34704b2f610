"""Keeps a second process away from files that one is working on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from railsim.files.errors import UserError
from railsim.files.writing import writing_to


@contextmanager
def locked(lock_file: Path, busy_message: str, wait_s: float = 0) -> Iterator[None]:
    """The system releases the lock however this process ends."""
    lock = filelock.FileLock(lock_file, timeout=wait_s)
    with writing_to(lock_file.absolute()):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UserError(busy_message) from None
    try:
        yield
    finally:
        lock.release()
