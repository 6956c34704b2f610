"""A run as an MP4 with sound, made by ffmpeg."""

import math
import shutil
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import pygame

from railsim.files.errors import UserError
from railsim.files.writing import writing_to
from railsim.ui.audio.soundtrack import RATE_HZ, Soundtrack
from railsim.ui.export.offscreen import DrawAt
from railsim.ui.playback.moment import Moment

VIDEO_SUFFIX = ".mp4"
FRAMES_PER_S = 30

# Players take untagged HD video for BT.709, whereas ffmpeg converts to BT.601 unless told.
_PICTURES = (
    "-f rawvideo -pix_fmt bgr0 -s {}x{} -r {} -i - -vf scale=out_color_matrix=bt709:out_range=tv,"
    "format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv "
    "-c:v libx264 -preset veryfast -crf 21 -f nut -"
)
_SOUND = f"-f f32le -ar {RATE_HZ} -ac 1 -i - -c:a aac -b:a 96k -f adts -"


class VideoExport:
    """Written a few frames at a time. The file appears only once it is complete."""

    def __init__(
        self,
        path: Path,
        draw: DrawAt,
        moment_at: Callable[[float], Moment],
        span_s: tuple[float, float],
        size: tuple[int, int],
        rate: float = 1.0,
    ) -> None:
        self.path = path
        self._draw, self._moment_at = draw, moment_at
        self._start_s, self._step_s = span_s[0], rate / FRAMES_PER_S
        self.frame_count = max(1, math.ceil((span_s[1] - span_s[0]) / self._step_s - 1e-9))
        self._frames_written = 0
        even_size = size[0] // 2 * 2, size[1] // 2 * 2  # as H.264 needs
        self._frame = pygame.Surface(even_size, 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))
        self._soundtrack = Soundtrack(rate)
        self._ffmpeg, self._open = _ffmpeg(), ExitStack()
        with writing_to(path):
            self._pictures = self._encoder(_PICTURES.format(*even_size, FRAMES_PER_S))
            self._sound = self._encoder(_SOUND)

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
        self._open.close()

    def _encoder(self, options: str) -> _Encoder:
        encoder = _Encoder([*self._ffmpeg, *options.split()], self.path.parent)
        self._open.callback(encoder.close)
        return encoder

    def _write_frame(self) -> None:
        time_s = self._start_s + self._frames_written * self._step_s
        self._draw(self._frame, time_s)
        self._pictures.feed(self._frame.get_buffer().raw)
        samples = self._soundtrack.next_samples(self._moment_at(time_s), RATE_HZ // FRAMES_PER_S)
        self._sound.feed(samples.astype("<f4").tobytes())
        self._frames_written += 1
        if self.is_done:
            self._join_streams()

    def _join_streams(self) -> None:
        """Only this last step needs named files, and it merely copies."""
        self._pictures.finish()
        self._sound.finish()
        with self._open, TemporaryDirectory(prefix="unfinished-", dir=self.path.parent) as folder:
            with Path(folder, "sound.aac").open("wb") as sound:
                shutil.copyfileobj(self._sound.stream, sound)
            options = "-f nut -i - -i sound.aac -c copy -movflags +faststart+write_colr video.mp4"
            command = [*self._ffmpeg, *options.split()]
            joining = subprocess.run(
                command, stdin=self._pictures.stream, capture_output=True, cwd=folder, check=False
            )
            _check(joining.returncode, joining.stderr)
            Path(folder, "video.mp4").replace(self.path)


class _Encoder:
    """Encodes into a file with no name, which the system frees however this program ends.

    imageio-ffmpeg's own writer ignores the exit status, so a full disk would go unnoticed.
    """

    def __init__(self, command: list[str], folder: Path) -> None:
        self.stream = TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=self.stream, stderr=subprocess.PIPE
        )

    def feed(self, content: bytes) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(content)
        except OSError:
            self.finish()  # it has stopped, and knows why
            raise

    def finish(self) -> None:
        _, complaint = self._process.communicate()
        _check(self._process.returncode, complaint)
        self.stream.seek(0)

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()
        self.stream.close()


def _check(status: int, complaint: bytes) -> None:
    if status:
        reason = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise OSError(reason or f"the video encoder stopped with status {status}")


def _ffmpeg() -> list[str]:
    try:
        from imageio_ffmpeg import get_ffmpeg_exe

        return [get_ffmpeg_exe(), "-v", "error"]
    except ImportError, RuntimeError:
        raise UserError("saving a video needs an extra: pip install imageio-ffmpeg") from None
