"""The colours of the sky and the light, from the clock and the weather."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from railsim.scenarios.experiments.settings import Weather
from railsim.ui.views.raster.space import Triple

NOON_H = 13.0
SUNSET_AFTER_H = 6.6
NIGHT_CAST = np.array((-0.05, 0.2, 0.6))
"""Keeps a cloudy night blue, and light enough to drive by."""

# Hours from noon: zenith, horizon, cloud, ambient light (255 is full), and darkness.
_CLEAR = {
    3.5: ((58, 130, 214), (198, 224, 240), (255, 255, 255), (258, 255, 248), 0.0),
    5.4: ((72, 126, 196), (246, 220, 180), (255, 240, 214), (268, 238, 196), 0.0),
    6.4: ((62, 82, 146), (255, 166, 106), (255, 176, 150), (196, 146, 136), 0.45),
    7.2: ((22, 30, 76), (138, 92, 122), (112, 80, 118), (88, 82, 122), 0.95),
    8.0: ((8, 13, 36), (38, 54, 94), (50, 62, 98), (48, 62, 102), 1.0),
}
# How much colour is washed out, and the grey that replaces each of the four.
_OVERCAST: dict[Weather, tuple[float, tuple[Triple, ...]]] = {
    "clear": (0.0, ((1, 1, 1),) * 4),
    "rain": (0.85, ((0.66, 0.75, 0.86), (0.66, 0.72, 0.77), (0.44, 0.49, 0.56), (0.64, 0.7, 0.77))),
    "fog": (0.88, ((1.32, 1.4, 1.48), (0.9, 0.93, 0.95), (0.8, 0.8, 0.8), (0.8, 0.84, 0.88))),
}


class Atmosphere(NamedTuple):
    zenith: Triple
    horizon: Triple
    cloud: Triple
    ambient: Triple  # 1 is full daylight
    darkness: float
    sun_height: float  # 1 at noon, and below 0 once it has set


def atmosphere_at(clock_h: float, weather: Weather) -> Atmosphere:
    return _atmosphere(round(abs((clock_h - NOON_H + 12) % 24 - 12), 3), weather)


@lru_cache(maxsize=4)
def _atmosphere(from_noon_h: float, weather: Weather) -> Atmosphere:
    columns = np.array([np.hstack(row) for row in _CLEAR.values()]).T
    *channels, darkness = (np.interp(from_noon_h, list(_CLEAR), column) for column in columns)
    tones = np.reshape(channels, (4, 3))
    wash, greys = _OVERCAST[weather]
    overcast = tones.mean(axis=1, keepdims=True) * greys * (1 + darkness * NIGHT_CAST)
    tones += wash * (overcast - tones)
    zenith, horizon, cloud = (tuple(tone) for tone in tones[:3].tolist())
    ambient = tuple((tones[3] / 255).tolist())
    sun_height = float(np.cos(from_noon_h / SUNSET_AFTER_H * np.pi / 2))
    return Atmosphere(
        zenith, horizon, cloud, ambient, max(float(darkness), 0.25 * wash), sun_height
    )
