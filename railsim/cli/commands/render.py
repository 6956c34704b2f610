"""`railsim render`."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from railsim.cli import options
from railsim.files.errors import UserError

MIN_SIZE, MAX_SIZE = (320, 180), (7680, 4320)
DEFAULT_VIDEO_S = 20.0
View = Literal["cab", "outside", "track", "brain", "overview"]


def _finite(number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise typer.BadParameter(f"{number} is not a number of seconds or a rate")
    return number


def _pixels(size: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", size)
    if match is None:
        raise UserError(f"--size: '{size}' is not a width and height such as 1280x720")
    width, height = int(match[1]), int(match[2])
    if not (MIN_SIZE[0] <= width <= MAX_SIZE[0] and MIN_SIZE[1] <= height <= MAX_SIZE[1]):
        limits = "{}x{} and {}x{}".format(*MIN_SIZE, *MAX_SIZE)
        raise UserError(f"--size: {width}x{height} is not between {limits}")
    return width, height


def render(
    subject: Annotated[
        str,
        typer.Argument(metavar="DRIVER", help="A champion file, a bundled name or a recording."),
    ],
    at: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, callback=_finite, help="Time into the run.")
    ],
    out: Annotated[Path, options.path_option("FILE", "A .png or .jpg picture, or an .mp4 video.")],
    view: Annotated[View, typer.Option(case_sensitive=False)] = "cab",
    camera: Annotated[
        Literal["chase", "lineside"] | None,
        typer.Option(case_sensitive=False, help="An outside camera. [default for outside: chase]"),
    ] = None,
    rival: Annotated[
        str | None,
        typer.Option(metavar="DRIVER", help="Drives the same journey on the other line."),
    ] = None,
    size: Annotated[str, typer.Option(metavar="WIDTHxHEIGHT")] = "1280x720",
    until: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", callback=_finite, help="Where a video ends. [default: 20 s on]"
        ),
    ] = None,
    rate: Annotated[
        float, typer.Option(min=0.25, max=64, callback=_finite, help="A video's time acceleration.")
    ] = 1.0,
    experiment: options.ExperimentOption = None,
    seed: options.SeedOption = 0,
    weather: options.WeatherOption = None,
    route: options.RouteOption = None,
    train: options.TrainOption = None,
    behind: options.BehindOption = None,
    saves_dir: options.SavesDirOption = None,
) -> None:
    """Draw a frame or a video of a run, without a window."""
    from railsim.cli.output import with_progress
    from railsim.storage.catalogue import open_driver
    from railsim.ui.export.offscreen import painter_of, picture_of
    from railsim.ui.export.pictures import PICTURE_SUFFIXES, save_screenshot
    from railsim.ui.export.video import VIDEO_SUFFIX, VideoExport
    from railsim.ui.playback.replay import RunChoice

    pixels, is_video = _pixels(size), out.suffix.lower() == VIDEO_SUFFIX
    if not is_video and out.suffix.lower() not in PICTURE_SUFFIXES:
        raise UserError(f"--out: {out} must end in .png, .jpg or .mp4")
    if not is_video and (until is not None or rate != 1):
        raise UserError("--until and --rate are for a video: give --out a name ending in .mp4")
    if until is not None and until <= at:
        raise UserError(f"--until: {until:g} s is not after --at")
    if camera and view in ("track", "brain"):
        raise UserError(f"--camera: the {view} view has no camera; add --view outside")
    choice = RunChoice(subject, seed, experiment, weather, route, train, behind)
    replay = choice.recorded() or choice.replay()
    if at > replay.end_s:
        raise UserError(f"--at: {at:g} s is after the end of the run, at {replay.end_s:g} s")
    if rival:
        replay = replace(replay, rival=replay.raced_by(open_driver(rival).driver))

    draw = painter_of(replay, view, camera)
    if is_video:
        end_s = min(replay.end_s, until or at + DEFAULT_VIDEO_S * rate)
        video = VideoExport(out, draw, replay.moment, (at, end_s), pixels, rate)
        try:
            for _ in with_progress(range(video.frame_count), "Filming", video.frame_count):
                video.advance()
        finally:
            video.cancel()
    else:
        save_screenshot(picture_of(draw, pixels, at), out)
    print(f"Wrote {out}")
