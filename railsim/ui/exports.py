"""Where the window puts screenshots and videos."""

from datetime import datetime
from pathlib import Path

from railsim.files.writing import claim, file_stem
from railsim.paths import saves_dir


def new_export_path(name: str, suffix: str) -> Path:
    """A free name. No file is left at it, so a cancelled export leaves nothing behind."""
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-{file_stem(name)}"
    path = claim(saves_dir() / "exports" / f"{stem}{suffix}")
    path.unlink()
    return path
