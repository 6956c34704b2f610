import numpy as np
import pygame
import pytest
from view_helpers import moment_at

from railsim.ui.audio import Sound, cues
from railsim.ui.audio.waves import Synthesiser


@pytest.fixture(autouse=True)
def closed_mixer():
    pygame.mixer.quit()
    yield
    pygame.mixer.quit()


def pitch_hz(samples, rate_hz):
    spectrum = np.abs(np.fft.rfft(samples - samples.mean()))
    return spectrum.argmax() * rate_hz / len(samples)


def playing_pitches_hz():
    """Of each busy channel, from the samples that the mixer holds."""
    channels = map(pygame.Channel, range(pygame.mixer.get_num_channels()))
    clips = [pygame.sndarray.array(each.get_sound()) for each in channels if each.get_busy()]
    rate_hz = pygame.mixer.get_init()[0]
    return [round(pitch_hz(clip.reshape(len(clip), -1)[:, 0] * 1.0, rate_hz)) for clip in clips]


def first_tick(run, column):
    return int(np.flatnonzero(run.trace[column])[0])


@pytest.fixture
def ringing_run(short_run):
    run = short_run.branch(60)
    run.trace["horn"], run.trace["bells"] = False, np.arange(61) >= 40
    return run


@pytest.mark.parametrize("mixer", [(44100, -16, 2), (22050, 8, 1), (48000, 32, 6)])
def test_the_bell_is_1200_hz_and_the_horn_800_hz_in_any_format(short_run, ringing_run, mixer):
    pygame.mixer.init(*mixer, allowedchanges=0)
    sound = Sound()
    sound.update(moment_at(ringing_run, 39))
    assert not {800, 1200} & set(playing_pitches_hz())
    sound.update(moment_at(ringing_run, 40))
    assert 1200 in playing_pitches_hz()

    sound.update(moment_at(short_run, first_tick(short_run, "horn")))
    assert 800 in playing_pitches_hz()
    sound.update(moment_at(short_run, first_tick(short_run, "sunflower")))
    assert 800 not in playing_pitches_hz()


def test_with_no_audio_device_it_is_silent(monkeypatch, short_run):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    sound = Sound()
    sound.update(moment_at(short_run, first_tick(short_run, "horn")))
    sound.silence()
    assert not sound.is_available and pygame.mixer.get_init() is None


def test_volume_mute_and_pause(short_run):
    def loudness():
        channels = map(pygame.Channel, range(pygame.mixer.get_num_channels()))
        return sum(channel.get_volume() for channel in channels if channel.get_busy())

    sound, moment = Sound(volume=1.0), moment_at(short_run, 60)
    sound.update(moment)
    full = loudness()
    sound.volume = 0.5
    sound.update(moment)
    assert full > 0.2 and loudness() == pytest.approx(full / 2, abs=0.02)
    sound.update(moment, rate=0)
    assert loudness() == 0
    sound.update(moment)
    sound.is_muted = True
    sound.update(moment)
    assert loudness() == 0


def test_seeking_or_racing_past_a_bell_does_not_ring_it(ringing_run):
    def rings(before, after, rate=1):
        return "bell" in cues.strikes(*(moment_at(ringing_run, t) for t in (before, after)), rate)

    assert rings(39, 40)
    assert not (rings(5, 50) or rings(40, 39) or rings(39, 40, rate=64))


def test_each_sound_follows_what_the_train_does(short_run):
    trace = short_run.trace
    ticks = {
        "powering": np.flatnonzero((trace["traction_level"] > 0.9) & (trace["speed_mps"] > 3))[0],
        "braking": np.flatnonzero((trace["brake_level"] > 0.5) & (trace["speed_mps"] > 5))[0],
        "ended": short_run.tick,
    }
    levels = {name: cues.steady_levels(moment_at(short_run, at), 1) for name, at in ticks.items()}
    assert levels["powering"]["motor"] > 3 * levels["braking"]["motor"]
    assert levels["braking"]["brakes"] > levels["powering"]["brakes"] == 0
    assert levels["braking"]["wheels"] > 0
    assert {name for name, level in levels["ended"].items() if level} <= {"rain"}


def test_the_motor_rises_with_speed_and_its_pieces_join():
    synthesiser = Synthesiser(44100)
    slow, glide, fast = (synthesiser.motor(speed_mps, 0.5) for speed_mps in (5, 30, 30))
    assert pitch_hz(fast, 44100) > 3 * pitch_hz(slow, 44100)
    assert abs(glide[0] - slow[-1]) <= np.abs(np.diff(slow)).max() * 1.1
