"""Screenshots and videos."""

import io
import math
import subprocess
import uuid
from collections.abc import Callable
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
        even_size = size[0] // 2 * 2, size[1] // 2 * 2  # as H.264 needs
        self._frame = pygame.Surface(even_size, 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))
        self._scratch = path.parent / f".{uuid.uuid4().hex}{VIDEO_SUFFIX}"
        command = _encoding_command(self._scratch, self._frame.size, frames_per_s)
        with writing_to(path):
            self._scratch.touch()
        self._encoder = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)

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
        if self._encoder.returncode is None:
            self._encoder.kill()
            self._encoder.communicate()
        with suppress(OSError):
            self._scratch.unlink()

    def _write_frame(self) -> None:
        assert self._encoder.stdin
        self._draw(self._frame, self._start_s + self._frames_written * self._step_s)
        try:
            self._encoder.stdin.write(self._frame.get_buffer().raw)
        except OSError:
            self._wait_for_encoder()  # it has stopped, and knows why
            raise
        self._frames_written += 1
        if self.is_done:
            self._wait_for_encoder()
            self._scratch.replace(self.path)

    def _wait_for_encoder(self) -> None:
        _, complaint = self._encoder.communicate()
        if status := self._encoder.returncode:
            reason = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise OSError(reason or f"the video encoder stopped with status {status}")


def _encoding_command(path: Path, size: tuple[int, int], frames_per_s: int) -> list[str]:
    """imageio-ffmpeg's own writer ignores the exit status, so a full disk would go unnoticed."""
    try:
        from imageio_ffmpeg import get_ffmpeg_exe

        program = get_ffmpeg_exe()
    except (ImportError, RuntimeError):
        raise UserError("saving a video needs an extra: pip install imageio-ffmpeg") from None
    source = f"-f rawvideo -pix_fmt bgr0 -s {size[0]}x{size[1]} -r {frames_per_s} -i -"
    encoding = "-c:v libx264 -preset veryfast -crf 21 -pix_fmt yuv420p -movflags +faststart"
    return [program, "-y", "-v", "error", *source.split(), *encoding.split(), str(path.absolute())]
