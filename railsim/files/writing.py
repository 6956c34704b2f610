"""Writes files whole or not at all, and claims names that nothing else has."""

import itertools
import os
import re
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from railsim.files.errors import UserError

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
        raise UserError(f"cannot write {path}: {error.strerror or error}") from None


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
    """A growing file. What a full disk refuses is kept, and goes in with the next append."""

    def __init__(self, path: Path, start: bytes) -> None:
        write_atomically(path, start)
        self._path = path
        self._size = len(start)
        self._unwritten = bytearray()

    def append(self, content: bytes) -> None:
        self._unwritten += content
        with writing_to(self._path), self._path.open("r+b") as file:
            file.seek(self._size)  # over any part of a failed write
            file.write(self._unwritten)
        self._size += len(self._unwritten)
        self._unwritten.clear()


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
