"""Reads JSON and TOML files, within a size limit."""

import json
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from railsim.files.errors import UserError

MAX_DOCUMENT_MB = 16


@contextmanager
def opened(path: Path, limit_mb: int = MAX_DOCUMENT_MB) -> Iterator[BinaryIO]:
    """An ordinary file with something in it. Any failure to read it becomes a UserError."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise UserError(f"{path}: not a file")
        if size > limit_mb * 2**20:
            raise UserError(f"{path}: larger than the limit of {limit_mb} MB")
        if not size:
            raise UserError(f"{path}: the file is empty")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


def read_bytes(path: Path, limit_mb: int = MAX_DOCUMENT_MB) -> bytes:
    with opened(path, limit_mb) as file:
        return file.read()


def parse_json(content: bytes, source: object) -> dict[str, Any]:
    return _parse(json.loads, "JSON", content, source)


def read_json(path: Path, limit_mb: int = MAX_DOCUMENT_MB) -> dict[str, Any]:
    return parse_json(read_bytes(path, limit_mb), path)


def read_toml(path: Path) -> dict[str, Any]:
    return _parse(tomllib.loads, "TOML", read_bytes(path, limit_mb=1), path)


def _parse(
    loads: Callable[[str], Any], language: str, content: bytes, source: object
) -> dict[str, Any]:
    try:
        data = loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UserError(f"{source}: not UTF-8 text; if it is text, save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{source}: not valid {language}, or cut short: {error}") from None
    if not isinstance(data, dict):
        raise UserError(f"{source}: expected a {language} object of keys and values")
    return data
