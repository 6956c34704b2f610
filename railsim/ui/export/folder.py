"""Where the window puts screenshots and videos."""

from pathlib import Path

from railsim.files.writing import claim_dated
from railsim.paths import saves_dir


def new_export_path(name: str, suffix: str) -> Path:
    """A free name. No file is left at it, so a cancelled export leaves nothing behind."""
    path = claim_dated(saves_dir() / "exports", name, suffix)
    path.unlink()
    return path
