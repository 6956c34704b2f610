"""Screenshots."""

import io
from pathlib import Path

import pygame

from railsim.files.errors import UserError
from railsim.files.writing import write_atomically

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")


def save_screenshot(surface: pygame.Surface, path: Path) -> None:
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise UserError(f"{path}: a picture's name must end in .png or .jpg")
    content = io.BytesIO()
    pygame.image.save(surface, content, path.suffix.lower())
    write_atomically(path, content.getvalue())
