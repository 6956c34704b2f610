"""The lie of the land along a whole journey: its shape, its districts and its big structures."""

from bisect import bisect
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Floats
from railsim.sim.scenario import BUFFER_GAP_M
from railsim.ui.views.world.scenery.sidings import Sidings

District = Literal["town", "farms", "meadows", "woods", "pines"]
Kind = Literal["tunnel", "river", "cutting", "road bridge", "lake"]

GRID_M = 10.0
MARGIN_M = 3000.0
GRADIENT_EASING_CELLS = 9
DISTRICT_M = 700.0
TOWN_M = 380.0
COUNTRY: tuple[District, ...] = ("farms", "farms", "meadows", "meadows", "woods", "woods", "pines")
FEATURE_LENGTHS_M: dict[Kind, tuple[int, int]] = {
    "tunnel": (180, 420),
    "river": (90, 170),
    "cutting": (300, 500),
    "road bridge": (10, 20),
    "lake": (400, 700),
}
FEATURE_CLEARANCE_M = 120.0
MAX_TUNNEL_TURN = 0.2
TUNNEL_GLOOM_M = 30.0
MAX_PLATFORM_M = 300.0


class Feature(NamedTuple):
    start_m: float
    end_m: float
    kind: Kind


class Landscape:
    def __init__(self, journey: Journey) -> None:
        self.journey = journey
        route = journey.route
        self.season = "autumn" if journey.low_adhesion else "summer"
        self.end_m = route.length_m + BUFFER_GAP_M
        self.sidings = Sidings(journey.junctions)
        self.stops_m: list[float] = [0.0, *route.stops_m.tolist()]
        self.platforms_m = self._platforms_m()

        self._grid_m = np.arange(-MARGIN_M, route.length_m + MARGIN_M, GRID_M)
        curvature = np.interp(self._grid_m, *route.curvature_per_m, left=0, right=0)
        self._headings = np.cumsum(curvature + self.sidings.curvature_per_m(self._grid_m)) * GRID_M
        easing = np.hanning(GRADIENT_EASING_CELLS + 2)
        slopes = np.gradient(journey.heights_m(self._grid_m), GRID_M)
        self._gradients = np.convolve(slopes, easing / easing.sum(), "same")

        self.features = self._place_features()
        spans_m = [feature[:2] for feature in self.features]
        self._taken_m = np.array([*spans_m, *self.platforms_m, *self.sidings.extents_m])
        tunnels = [feature[:2] for feature in self.features if feature.kind == "tunnel"]
        self._shelter = _plateaus(tunnels, TUNNEL_GLOOM_M)
        self._lamps = _plateaus(self.platforms_m, 10.0)

    def random(self, *purpose: object) -> Random:
        return Random(f"{self.journey.route.name} {self.journey.seed} {purpose}")

    def headings(self, positions_m: Floats) -> Floats:
        """In radians, to the right."""
        return np.asarray(np.interp(positions_m, self._grid_m, self._headings))

    def gradients(self, positions_m: Floats) -> Floats:
        return np.asarray(np.interp(positions_m, self._grid_m, self._gradients))

    def shelter(self, positions_m: Floats) -> Floats:
        """1 deep in a tunnel, and 0 under the sky."""
        return np.asarray(np.interp(positions_m, *self._shelter))

    def platform_light(self, positions_m: Floats) -> Floats:
        return np.asarray(np.interp(positions_m, *self._lamps))

    def district(self, position_m: float) -> District:
        after = bisect(self.stops_m, position_m)
        nearest = self.stops_m[max(0, after - 1) : after + 1]
        if min(abs(position_m - stop_m) for stop_m in nearest) < TOWN_M:
            return "town"
        return self.random("district", position_m // DISTRICT_M).choice(COUNTRY)

    def feature_at(self, position_m: float, margin_m: float = 0.0) -> Feature | None:
        after = bisect(self.features, position_m + margin_m, key=lambda feature: feature.start_m)
        is_within = after and position_m - margin_m < self.features[after - 1].end_m
        return self.features[after - 1] if is_within else None

    def is_open(self, start_m: float, end_m: float) -> bool:
        """No feature, platform or junction lies along a stretch."""
        return not ((self._taken_m[:, 0] <= end_m) & (self._taken_m[:, 1] >= start_m)).any()

    def is_in_tunnel(self, position_m: float) -> bool:
        feature = self.feature_at(position_m)
        return feature is not None and feature.kind == "tunnel"

    def platform_at(self, position_m: float, margin_m: float = 0.0) -> int | None:
        """The number of the station, where the origin is 0."""
        after = bisect(self.platforms_m, position_m + margin_m, key=lambda ends: ends[0])
        is_within = after and position_m - margin_m < self.platforms_m[after - 1][1]
        return after - 1 if is_within else None

    def _platforms_m(self) -> list[tuple[float, float]]:
        behind_m = min(MAX_PLATFORM_M, self.journey.scenario.setup.train_length_m + 30)
        platforms = [(-behind_m // 10 * 10, 50.0)]
        for stop_m in self.stops_m[1:]:
            start_m = max(platforms[-1][1], (stop_m - behind_m) // 10 * 10)
            platforms.append((start_m, (stop_m + 40) // 10 * 10))
        return platforms

    def _place_features(self) -> list[Feature]:
        random, features = self.random("features"), []
        taken = np.array([*self.platforms_m, *self.sidings.extents_m])
        signals_m = self.journey.signals["position_m"]
        waiting: list[Kind] = []
        start_m = 300.0
        while start_m < self.end_m:
            waiting = waiting or random.sample(list(FEATURE_LENGTHS_M), len(FEATURE_LENGTHS_M))
            for kind in waiting:
                end_m = start_m + random.randrange(*FEATURE_LENGTHS_M[kind], 10)
                from_m, to_m = start_m - FEATURE_CLEARANCE_M, end_m + FEATURE_CLEARANCE_M
                if ((taken[:, 0] < to_m) & (taken[:, 1] > from_m)).any():
                    continue
                if kind == "tunnel":  # signals stay in the open, and the far end within the hill
                    has_signal = signals_m.searchsorted(from_m) < signals_m.searchsorted(to_m)
                    turn = np.ptp(self.headings(np.linspace(start_m - 300, end_m, 8)))
                    if has_signal or turn > MAX_TUNNEL_TURN:
                        continue
                features.append(Feature(start_m, end_m, kind))
                waiting.remove(kind)
                waiting = waiting if len(waiting) > 1 or random.random() < 0.7 else []
                start_m = end_m + random.randrange(300, 1000, 10)
                break
            else:
                start_m += 100
        return features


def _plateaus(spans_m: list[tuple[float, float]], ramp_m: float) -> tuple[Floats, Floats]:
    """Points to interpolate between: 1 within each span, and 0 outside."""
    corners_m = [(start, start + ramp_m, end - ramp_m, end) for start, end in spans_m]
    return np.append(-MARGIN_M, corners_m), np.append(0.0, [0.0, 1.0, 1.0, 0.0] * len(spans_m))
