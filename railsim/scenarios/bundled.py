"""Finds a file by its path, or by the name of one that comes with railsim."""

from pathlib import Path

from railsim.files.checking import unknown
from railsim.files.errors import UserError
from railsim.paths import ASSETS_DIR, typed_path


def bundled_files(kind: str) -> dict[str, Path]:
    """The files in `assets/<kind>s`, by name."""
    return {path.stem: path for path in sorted((ASSETS_DIR / f"{kind}s").glob("[!.]*.*"))}


def is_bundled(kind: str, name_or_path: str | Path) -> bool:
    """Only text is ever a name: a Path always means a file."""
    return isinstance(name_or_path, str) and name_or_path.strip().lower() in bundled_files(kind)


def find_file(kind: str, name_or_path: str | Path, relative_to: Path = Path()) -> Path:
    bundled = bundled_files(kind)
    if isinstance(name_or_path, str) and (name := name_or_path.strip().lower()) in bundled:
        return bundled[name]
    path = typed_path(name_or_path)
    if path.suffix or len(path.parts) > 1 or (relative_to / path).exists() or not bundled:
        return relative_to / path
    raise UserError(unknown(kind, str(name_or_path), bundled))
