"""Plays the cab's sounds, or stays silent where there is no audio device."""

import pygame

from railsim.sim.compiler.records import Floats
from railsim.ui.audio import cues
from railsim.ui.audio.waves import Synthesiser
from railsim.ui.playback.moment import Moment

MOTOR_PIECE_S = 0.12
"""Long enough to outlast a slow frame, short enough for the pitch to follow the speed."""


class Sound:
    def __init__(self, volume: float = 0.7, is_muted: bool = False) -> None:
        self.volume = volume
        self.is_muted = is_muted
        self._last: Moment | None = None
        self._channels: dict[str, pygame.Channel] = {}
        self._clips: dict[str, pygame.Sound] = {}
        self.devices_lost = 0
        self._open()

    def notice(self, event: pygame.Event) -> None:
        """A mixer whose device has gone plays on into nothing, so it is opened afresh."""
        is_lost = event.type == pygame.AUDIODEVICEREMOVED
        is_offered = event.type == pygame.AUDIODEVICEADDED and not self.is_available
        if (is_lost or is_offered) and not event.iscapture:
            self.devices_lost += is_lost
            self._channels, self._clips = {}, {}
            pygame.mixer.quit()
            self._open()

    def _open(self) -> None:
        try:
            pygame.mixer.init(buffer=512)
        except pygame.error:
            return
        names = ("motor", *cues.LOOPS, *cues.STRIKES)
        pygame.mixer.set_num_channels(len(names))
        mixer_format = pygame.mixer.get_init()
        assert mixer_format
        self._synthesiser = Synthesiser(rate_hz=mixer_format[0])
        self._channels = {name: pygame.Channel(number) for number, name in enumerate(names)}
        self._clips = {name: self._clip(self._synthesiser.clip(name)) for name in names[1:]}

    @property
    def is_available(self) -> bool:
        return bool(self._channels)

    def update(self, moment: Moment, rate: float = 1.0) -> None:
        """Call every frame. `rate` is the time acceleration, and 0 while paused."""
        if not self.is_available or self.is_muted or rate <= 0:
            self.silence()
            return
        for name, level in cues.steady_levels(moment, rate).items():
            channel = self._channels[name]
            if not level:
                channel.stop()
            elif name == "motor":
                self._feed_motor(moment.speed_mps)
            elif not channel.get_busy():
                channel.play(self._clips[name], loops=-1)
            channel.set_volume(level * self.volume)
        for name, level in cues.strikes(self._last or moment, moment, rate).items():
            self._channels[name].play(self._clips[name])
            self._channels[name].set_volume(level * self.volume)
        self._last = moment

    def silence(self) -> None:
        """Stop everything until the next `update`."""
        self._last = None
        for channel in self._channels.values():
            if channel.get_busy():
                channel.set_volume(0)  # stopping starts whatever is queued
                channel.stop()

    def _feed_motor(self, speed_mps: float) -> None:
        channel = self._channels["motor"]
        if channel.get_queue() is None or not channel.get_busy():
            channel.queue(self._clip(self._synthesiser.motor(speed_mps, MOTOR_PIECE_S)))

    def _clip(self, samples: Floats) -> pygame.Sound:
        return pygame.Sound(file=self._synthesiser.as_wav(samples))
