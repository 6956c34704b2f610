"""Where bundled assets, saves and compiled code live."""

import os
from pathlib import Path

import platformdirs

PACKAGE_DIR = Path(__file__).resolve().parent
SAVES_VARIABLE = "RAILSIM_SAVES"

_IS_INSTALLED = (PACKAGE_DIR / "assets").is_dir()
ASSETS_DIR = (PACKAGE_DIR if _IS_INSTALLED else PACKAGE_DIR.parent) / "assets"


def typed_path(path: str | Path) -> Path:
    """With `~` expanded. Path's own method raises on a name such as `~draft.toml`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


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
