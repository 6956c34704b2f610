"""Where bundled assets, saves and compiled code live."""

import os
from pathlib import Path

import platformdirs

from railsim.files.errors import UserError

PACKAGE_DIR = Path(__file__).resolve().parent
SAVES_VARIABLE = "RAILSIM_SAVES"

_IS_INSTALLED = (PACKAGE_DIR / "assets").is_dir()
ASSETS_DIR = (PACKAGE_DIR if _IS_INSTALLED else PACKAGE_DIR.parent) / "assets"


def typed_path(typed: str | os.PathLike[str]) -> Path:
    """With a home folder's `~` expanded. Windows would take `~draft.toml` for a user's home too."""
    try:
        path = Path(typed)
    except TypeError:
        raise UserError(f"expected a name or a path, not {typed!r:.60}") from None
    first = path.parts[0] if path.parts else ""
    home = Path(os.path.expanduser(first))  # noqa: PTH111 - Path's method raises for no such user
    is_home = first == "~" or (first.startswith("~") and len(path.parts) > 1 and home.is_dir())
    return home.joinpath(*path.parts[1:]) if is_home else path


def saves_dir() -> Path:
    """The saves folder. `--saves-dir` sets the variable, so child processes agree."""
    if chosen := os.environ.get(SAVES_VARIABLE):
        return typed_path(chosen).absolute()
    checkout_saves = PACKAGE_DIR.parent / "saves"
    if not _IS_INSTALLED and os.access(checkout_saves, os.W_OK):
        return checkout_saves
    return platformdirs.user_data_path("railsim", appauthor=False)


def cache_dir() -> Path:
    return platformdirs.user_cache_path("railsim", appauthor=False)
