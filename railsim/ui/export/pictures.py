"""Screenshots, and where the window puts them and its videos."""

import io
from pathlib import Path

import pygame

from railsim.files.errors import UserError
from railsim.files.writing import claim_dated, write_atomically
from railsim.paths import saves_dir

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")


def save_screenshot(surface: pygame.Surface, path: Path) -> None:
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise UserError(f"{path}: a picture's name must end in .png or .jpg")
    content = io.BytesIO()
    pygame.image.save(surface, content, path.suffix.lower())
    write_atomically(path, content.getvalue())


def new_export_path(name: str, suffix: str) -> Path:
    """A free name. No file is left at it, so a cancelled export leaves nothing behind."""
    path = claim_dated(saves_dir() / "exports", name, suffix)
    path.unlink()
    return path
