"""Writes files whole or not at all, and claims names that nothing else has."""

import itertools
import os
import re
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from railsim.files.errors import UserError, cause_of

FLUSH_EVERY_S = 1.0
_SECTOR_BYTES = 512
_SCRATCH_SUFFIX = ".railsim-tmp"
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_REPLACE_WAITS_S = (0.01, 0.03, 0.1, 0.3, 1.0)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Make the file's folder, and turn a full disk or a read-only folder into a UserError."""
    try:
        if path.parent.is_file():
            raise UserError(f"cannot write in {path.parent}: it is a file, not a folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise UserError(f"cannot write {path}: {cause_of(error, path)}") from None


def write_atomically(path: Path, content: bytes | str) -> None:
    scratch = path.parent / f".{uuid.uuid4().hex}{_SCRATCH_SUFFIX}"
    try:
        with writing_to(path):
            with scratch.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            _replace(scratch, path)
    except BaseException:
        with suppress(OSError):
            scratch.unlink()
        with suppress(OSError):
            if not path.stat().st_size and path.is_file():  # claimed, and now never to be filled
                path.unlink()
        raise


def _replace(scratch: Path, path: Path) -> None:
    """Windows refuses while anything has the file open, as the window or a virus scanner may."""
    for wait_s in _REPLACE_WAITS_S:
        with suppress(PermissionError):
            scratch.replace(path)
            return
        time.sleep(wait_s)
    scratch.replace(path)


def refuse_to_replace(folder: Path, names: Iterable[str], newcomer: str) -> None:
    """For a folder that is about to be taken over, in which these names will be rewritten."""
    if clash := next((name for name in names if (folder / name).exists()), None):
        raise UserError(f"{folder} already has a {clash}, which {newcomer} would replace")


def remove_scratch_files(folder: Path) -> None:
    """Those that a kill left. Only for a folder in which nothing else is being written."""
    for scratch in folder.glob(f".*{_SCRATCH_SUFFIX}"):
        with suppress(OSError):
            scratch.unlink()


class Appender:
    """A growing file. What a full disk refuses is kept, and goes in with the next append.

    A kill loses nothing that was appended, and a power cut only the last second or so. Waiting for
    the disk can take longer than a frame, so a thread does that.
    """

    def __init__(self, path: Path, start: bytes) -> None:
        write_atomically(path, start)
        self._path = path
        self._size = len(start)
        self._unwritten = bytearray()
        self._is_flush_due = False
        self._flush_errors: list[OSError] = []

    def append(self, content: bytes) -> None:
        self._unwritten += content
        with writing_to(self._path):
            with self._path.open("r+b") as file:
                file.seek(self._size)  # over any part of a failed write
                file.write(self._unwritten)
            self._size += len(self._unwritten)
            self._unwritten.clear()
            if not self._is_flush_due:
                self._is_flush_due = True
                threading.Thread(target=self._flush_soon, name="flush").start()
            if self._flush_errors:
                raise self._flush_errors.pop()

    def _flush_soon(self) -> None:
        threading.main_thread().join(FLUSH_EVERY_S)  # sooner, if the program is ending
        self._is_flush_due = False
        # The folder holds the file's name. Windows cannot open one, and has no need to.
        for path, mode in ((self._path, os.O_RDWR), (self._path.parent, os.O_RDONLY)):
            with suppress(OSError):  # a finished file may have been moved or deleted by now
                descriptor = os.open(path, mode)
                try:
                    os.fsync(descriptor)
                except OSError as error:
                    if path is self._path:
                        self._flush_errors.append(error)
                finally:
                    os.close(descriptor)


def before_power_cut(content: bytes) -> bytes:
    """What an `Appender` wrote, up to the zeros that stand for blocks which never got to disk."""
    kept = content.partition(bytes(_SECTOR_BYTES))[0]
    return kept.rstrip(b"\0") if kept.endswith(bytes(4)) else kept  # a whole gzip may end in three


def file_stem(name: str) -> str:
    """A user's text as part of a file name that any system takes."""
    stem = re.sub(r"[^\w-]+", "-", name)[:48].strip("-") or "unnamed"
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def claim_dated(folder: Path, name: str, suffix: str) -> Path:
    """A new file whose name starts with the time, so that a folder lists in order."""
    return claim(folder / f"{datetime.now():%Y%m%d-%H%M%S}-{file_stem(name)}{suffix}")


def claim(wanted: Path, *, folder: bool = False) -> Path:
    """Create an empty file or folder at `wanted`, numbered if need be. Safe between processes."""
    stem, suffix = (wanted.name, "") if folder else (wanted.stem, wanted.suffix)
    with writing_to(wanted):
        for number in itertools.count(1):
            path = wanted if number == 1 else wanted.with_name(f"{stem}-{number}{suffix}")
            with suppress(FileExistsError):
                path.mkdir() if folder else path.touch(exist_ok=False)
                break
    return path
