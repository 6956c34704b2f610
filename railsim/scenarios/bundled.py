"""Finds a file by its path, or by the name of one that comes with railsim."""

import os
from pathlib import Path

from railsim.files.checking import unknown
from railsim.files.errors import UserError
from railsim.paths import ASSETS_DIR, typed_path

REFERENCE_NAME = "reference"
BUNDLED_PREFIX = "bundled:"
_FOLDER_MARKS = {"champion": "champion.json", "protocol": "trial.json"}
"""The file by which an evolution's folder stands for a champion, and a trial's for a protocol."""


def bundled_files(kind: str) -> dict[str, Path]:
    """The files in `assets/<kind>s`, by name."""
    return {path.stem: path for path in sorted((ASSETS_DIR / f"{kind}s").glob("[!.]*.*"))}


def _as_name(name_or_path: object) -> str:
    """Only text is ever a name: a Path always means a file."""
    is_text = isinstance(name_or_path, str)
    return str(name_or_path).strip().lower().removeprefix(BUNDLED_PREFIX) if is_text else ""


def is_bundled(kind: str, name_or_path: str | Path) -> bool:
    return _as_name(name_or_path) in bundled_files(kind)


def is_reference(name_or_path: object) -> bool:
    return _as_name(name_or_path) == REFERENCE_NAME


def typed_name(kind: str, text: str | os.PathLike[str], folder: Path = Path()) -> str | Path:
    """A name or path as a user gave it, refused if it could be either."""
    if not isinstance(text, str):
        return typed_path(text)
    is_name = is_bundled(kind, text) or (
        kind == "champion" and (is_reference(text) or is_bundled("connectome", text))
    )
    if is_name and not text.lower().startswith(BUNDLED_PREFIX):
        path = folder / text
        is_own_folder = kind in _FOLDER_MARKS and (path / _FOLDER_MARKS[kind]).is_file()
        if is_own_folder or path.is_file():
            raise UserError(
                f"'{text}' comes with railsim, and is also the "
                f"{'folder' if is_own_folder else 'file'} {path.absolute()}; "
                f"write ./{text} for yours, or {BUNDLED_PREFIX}{text} for railsim's"
            )
    return text


def find_champion_file(name_or_path: str | Path, relative_to: Path = Path()) -> Path:
    """An evolution's folder stands for its champion."""
    path = find_file("champion", name_or_path, relative_to)
    return path / _FOLDER_MARKS["champion"] if path.is_dir() else path


def find_file(kind: str, name_or_path: str | Path, relative_to: Path = Path()) -> Path:
    bundled = bundled_files(kind)
    if (name := _as_name(name_or_path)) in bundled:
        return bundled[name]
    path = typed_path(name_or_path)
    if path.suffix or len(path.parts) > 1 or (relative_to / path).exists() or not bundled:
        return relative_to / path
    raise UserError(unknown(kind, str(name_or_path), bundled))
