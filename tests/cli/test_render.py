import subprocess
import sys
import time

import imageio_ffmpeg
import numpy as np
import pygame
import pytest

from railsim.files.errors import UserError
from railsim.storage.recording import recording_of
from railsim.ui.audio.waves import HORN_HZ
from railsim.ui.export.video import VideoExport
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.replay import RunChoice

SMALL = ("--size", "480x270")


def pixels_of(path):
    return pygame.surfarray.array3d(pygame.image.load(path)).astype(int)


def test_each_view_and_weather_gives_its_own_picture(cli, tmp_path):
    choices = [
        ("--view", *view.split(), "--weather", "clear")
        for view in (
            "cab", "track", "brain", "overview", "outside", "outside --camera lineside",
            "outside --rival reference", "cab --camera chase",
        )
    ]  # fmt: skip
    pictures = []
    for number, options in enumerate([*choices, ("--weather", "fog")]):
        out = tmp_path / "new folder" / f"{number}.png"
        assert cli("render", "champion", "--at", 30, "--out", out, *options).status == 0
        pictures.append(pixels_of(out))
        assert pictures[-1].shape == (1280, 720, 3) and pictures[-1].std() > 8
    assert len({picture.tobytes() for picture in pictures}) == 9


def test_a_recording_renders_as_the_run_it_holds(cli, tmp_path, tiny_experiment_file):
    replay = RunChoice("reference", 4, tiny_experiment_file).replay()
    recording_of(replay.run, replay.experiment, "a", "b").save(drive := tmp_path / "a.drive")
    live = ("reference", "--seed", 4, "--experiment", tiny_experiment_file)
    for name, subject in (("live.png", live), ("saved.png", (drive,))):
        assert cli("render", *subject, "--at", 41.3, "--out", tmp_path / name, *SMALL).status == 0
    assert np.array_equal(pixels_of(tmp_path / "live.png"), pixels_of(tmp_path / "saved.png"))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (("--at", -1), "--at"),
        (("--at", "nan"), "--at"),
        (("--at", 1e6), "after the end of the run"),
        (("--view", "roof"), "--view"),
        (("--view", "track", "--camera", "chase"), "--camera"),
        (("--rival", "nobody"), "nobody"),
        (("--weather", "snow"), "--weather"),
        (("--size", "big"), "--size"),
        (("--size", "99999x720"), "--size"),
        (("--out", "frame.txt"), "--out"),
        (("--until", 9), "--until"),
        (("--out", "film.mp4", "--until", 1), "--until"),
        (("--route", "missing.json"), "missing.json"),
        (("--out", "taken/frame.png", *SMALL), "cannot write"),
        (("--out", "taken/film.mp4", *SMALL), "cannot write"),
    ],
)
def test_bad_options_are_named_and_write_nothing(cli, tmp_path, monkeypatch, options, named):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").touch()
    result = cli("render", "reference", "--at", 5, "--out", "frame.png", *options)
    assert result.status == 2 and named in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_video_has_the_frames_asked_for(cli, tmp_path):
    out = tmp_path / "film.mp4"
    options = ("--at", 30, "--until", 32, "--rate", 4, "--size", "321x181")
    assert cli("render", "reference", "--out", out, *options).status == 0
    details, *frames = imageio_ffmpeg.read_frames(str(out))
    assert details["size"] == (320, 180) and len(frames) == 15 and frames[0] != frames[-1]
    assert list(tmp_path.iterdir()) == [out]
    assert (
        cli(
            "render", "reference", "--out", tmp_path / "a.png", "--at", 30, "--size", "320x180"
        ).status
        == 0
    )
    first = np.frombuffer(frames[0], np.uint8).reshape(180, 320, 3).swapaxes(0, 1)
    assert np.abs(first - pixels_of(tmp_path / "a.png")).mean() < 8


def test_a_video_without_its_extra_says_what_to_install(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    result = cli("render", "reference", "--at", 0, "--out", tmp_path / "film.mp4")
    assert result.status == 2 and "pip install imageio-ffmpeg" in result.err
    assert not list(tmp_path.iterdir())


def paint_noise(surface, time_s):
    pygame.surfarray.pixels3d(surface)[:] = np.random.default_rng(int(time_s * 99)).integers(
        255, size=(64, 64, 3)
    )


@pytest.fixture
def film(tmp_path, short_run):
    def film(span_s, draw=paint_noise):
        def moment_at(time_s):
            return Moment(short_run.journey, short_run.trace, time_s)

        return VideoExport(tmp_path / "film.mp4", draw, moment_at, span_s, (64, 64))

    return film


def decoded(path, options):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, *options.split(), "-"]
    return subprocess.run(command, capture_output=True, check=True)


def test_a_cancelled_video_leaves_the_old_file_alone(tmp_path, film):
    (out := tmp_path / "film.mp4").write_text("old")
    video = film((0, 1))
    video.advance(15)
    assert video.progress == 0.5 and not video.is_done
    video.cancel()
    assert list(tmp_path.iterdir()) == [out] and out.read_text() == "old"


def test_a_killed_export_leaves_no_file(tmp_path):
    script = """
import os, sys
from pathlib import Path
from railsim.ui.export.video import VideoExport
from railsim.ui.playback.replay import RunChoice
moment_at = RunChoice("reference").replay().moment
VideoExport(Path(sys.argv[1]), lambda *_: None, moment_at, (0, 9), (64, 64)).advance(99)
os._exit(9)
"""
    command = [sys.executable, "-c", script, tmp_path / "film.mp4"]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 9
    deadline_s = time.monotonic() + 10  # Windows shows the files until the encoders have ended
    while list(tmp_path.iterdir()) and time.monotonic() < deadline_s:
        time.sleep(0.05)
    assert not list(tmp_path.iterdir())


def test_a_video_cut_short_by_a_full_disk_is_an_error(tmp_path, full_disk, film):
    with full_disk(2000), pytest.raises(UserError, match="cannot write"):
        film((0, 0.3)).advance(99)
    assert not list(tmp_path.iterdir())


def test_a_videos_horn_sounds_when_the_run_has_it(film, short_run):
    horn_s = float(short_run.trace["time_s"][short_run.trace["horn"]][0])
    (video := film((horn_s - 1, horn_s + 1))).advance(99)
    samples = np.frombuffer(decoded(video.path, "-f f32le -ar 8000").stdout, "<f4")
    assert len(samples) == pytest.approx(16000, abs=600)
    tone = samples * np.exp(2j * np.pi * HORN_HZ * np.arange(len(samples)) / 8000)
    loudness = np.abs(np.convolve(tone, np.ones(200) / 100, "same"))
    assert np.argmax(loudness > 0.1) / 8000 == pytest.approx(1.0, abs=0.06)


def test_a_videos_colours_are_tagged_and_encoded_as_bt709(film):
    (video := film((0, 0.2), lambda surface, _: surface.fill((255, 0, 0)))).advance(99)
    result = decoded(video.path, "-f rawvideo")
    assert b"yuv420p(tv, bt709, progressive)" in result.stderr.partition(b"Output #0")[0]
    assert result.stdout[0] == pytest.approx(16 + 219 * 0.2126, abs=1.5)  # BT.601 gives 81
