"""Screenshots and videos."""

import io
import math
import uuid
from collections.abc import Callable, Generator
from contextlib import suppress
from pathlib import Path

import pygame

from railsim.files.errors import UserError
from railsim.files.writing import write_atomically, writing_to

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
VIDEO_SUFFIX = ".mp4"

DrawAt = Callable[[pygame.Surface, float], None]
"""Draws the run as it is at a time, in seconds."""


def save_screenshot(surface: pygame.Surface, path: Path) -> None:
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise UserError(f"{path}: a picture's name must end in .png or .jpg")
    content = io.BytesIO()
    pygame.image.save(surface, content, path.suffix.lower())
    write_atomically(path, content.getvalue())


class VideoExport:
    """An MP4 written a few frames at a time. The file appears only once it is complete."""

    def __init__(
        self,
        path: Path,
        draw: DrawAt,
        span_s: tuple[float, float],
        size: tuple[int, int] = (1280, 720),
        *,
        rate: float = 1.0,
        frames_per_s: int = 30,
    ) -> None:
        self.path = path
        self._draw = draw
        self._start_s, self._step_s = span_s[0], rate / frames_per_s
        self.frame_count = max(1, math.ceil((span_s[1] - span_s[0]) / self._step_s - 1e-9))
        self._frames_written = 0
        self._frame = pygame.Surface((size[0] // 2 * 2, size[1] // 2 * 2), depth=32)  # for H.264
        self._scratch = path.parent / f".{uuid.uuid4().hex}{VIDEO_SUFFIX}"
        self._encoder = _open_encoder(self._scratch, self._frame.size, frames_per_s)
        with writing_to(path):
            self._scratch.touch()

    @property
    def progress(self) -> float:
        return self._frames_written / self.frame_count

    @property
    def is_done(self) -> bool:
        return self._frames_written == self.frame_count

    def advance(self, frames: int = 1) -> None:
        try:
            with writing_to(self.path):
                for _ in range(min(frames, self.frame_count - self._frames_written)):
                    self._write_frame()
        except BaseException:
            self.cancel()
            raise

    def cancel(self) -> None:
        """Give up, leaving no file. It does nothing to a finished video."""
        self._encoder.close()
        with suppress(OSError):
            self._scratch.unlink()

    def _write_frame(self) -> None:
        if not self._frames_written:
            next(self._encoder)
        self._draw(self._frame, self._start_s + self._frames_written * self._step_s)
        self._encoder.send(pygame.image.tobytes(self._frame, "RGB"))
        self._frames_written += 1
        if self.is_done:
            self._encoder.close()
            self._scratch.replace(self.path)


def _open_encoder(
    path: Path, size: tuple[int, int], frames_per_s: int
) -> Generator[None, bytes, None]:
    try:
        from imageio_ffmpeg import write_frames
    except ImportError:
        raise UserError("saving a video needs an extra: pip install imageio-ffmpeg") from None
    encoder: Generator[None, bytes, None] = write_frames(
        str(path.absolute()),
        size,
        fps=frames_per_s,
        codec="libx264",
        quality=None,
        macro_block_size=2,
        ffmpeg_log_level="error",
        output_params=["-preset", "veryfast", "-crf", "21", "-movflags", "+faststart"],
    )
    return encoder
