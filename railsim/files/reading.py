"""Reads JSON and TOML files, within a size limit."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from railsim.files.errors import UserError, cause_of
from railsim.files.text import printable

MAX_DOCUMENT_MB = 16
MAX_TOML_MB = 1
MAX_DEPTH = 32
_TOO_DEEP = f"nested more deeply than the limit of {MAX_DEPTH} levels"
_MAY_HOLD_TEXT = frozenset((str, list, dict))
_DEEP_TOML_KEY = re.compile(rb"""(?:\.[ \t]*+[\w"'-]++[ \t]*+){%d}""" % MAX_DEPTH)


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
        raise UserError(f"{path}: {cause_of(error, path)}") from None


def read_bytes(path: Path, limit_mb: int = MAX_DOCUMENT_MB) -> bytes:
    with opened(path, limit_mb) as file:
        return file.read()


def parse_json(content: bytes, source: object) -> dict[str, Any]:
    return _parse(lambda: json.loads(content, object_pairs_hook=_each_key_once), "JSON", source)


def read_json(path: Path, limit_mb: int = MAX_DOCUMENT_MB) -> dict[str, Any]:
    return parse_json(read_bytes(path, limit_mb), path)


def read_toml(path: Path) -> dict[str, Any]:
    content = read_bytes(path, MAX_TOML_MB)
    if _DEEP_TOML_KEY.search(content):  # tomllib's memory grows with the square of a key's depth
        raise UserError(f"{path}: {_TOO_DEEP}")
    return _parse(lambda: tomllib.loads(content.decode("utf-8-sig")), "TOML", path)


def _parse(load: Callable[[], Any], language: str, source: object) -> dict[str, Any]:
    try:
        data = load()
        if isinstance(data, dict):
            return dict(_made_printable(data, MAX_DEPTH))
    except UnicodeDecodeError:
        raise UserError(f"{source}: not UTF-8 text; if it is text, save it as UTF-8") from None
    except RecursionError:
        raise UserError(f"{source}: {_TOO_DEEP}") from None
    except ValueError as error:
        raise UserError(f"{source}: not valid {language}, or cut short: {error}") from None
    raise UserError(f"{source}: expected a {language} object of keys and values")


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise ValueError(f"the key '{key:.60}' is given twice")
    return data


def _made_printable(value: Any, levels_left: int) -> Any:
    """Any text in a file, even a key, may end up on a terminal or in a picture."""
    if type(value) is str:
        return printable(value)
    if not levels_left:
        raise RecursionError
    items = value.values() if type(value) is dict else value
    made = [_made_printable(x, levels_left - 1) if type(x) in _MAY_HOLD_TEXT else x for x in items]
    if type(value) is dict:
        return _each_key_once(list(zip(map(printable, value), made, strict=True)))
    return made
