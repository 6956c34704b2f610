"""The lie of the land along a whole journey: its shape, its districts and its big structures."""

from bisect import bisect
from itertools import chain, pairwise
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Floats
from railsim.sim.scenario import BUFFER_GAP_M
from railsim.ui.views.world.scenery.sidings import Sidings
from railsim.ui.views.world.scenery.sight_lines import Approach, SightLines

District = Literal["town", "farms", "meadows", "woods", "pines"]
Kind = Literal["tunnel", "river", "cutting", "road bridge", "lake"]
Span = tuple[float, float]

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
MAX_STRAIGHTENED_TURN = 0.3
"""The line is drawn straight and even where a signal must be seen through a structure."""
TUNNEL_APPROACH_M = 300.0
"""Straight too, so that a tunnel's far end stays behind its hill."""
LEAST_SIGHTING_M = 800.0
"""Sight lines are kept clear for this far even in fog, so that the weather moves no tree."""
ENCLOSING: tuple[Kind, ...] = ("tunnel", "river", "road bridge")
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
        curvature += self.sidings.curvature_per_m(self._grid_m)
        self._headings = np.cumsum(curvature) * GRID_M
        slopes = np.gradient(journey.heights_m(self._grid_m), GRID_M)
        self._approaches = _approaches(journey)
        self.features = self._place_features()
        for span_m in _merged([self._straight_for(each) for each in self.features]):
            cells = slice(*self._grid_m.searchsorted(span_m))
            curvature[cells], slopes[cells] = 0.0, slopes[cells].mean()
        self._headings = np.cumsum(curvature) * GRID_M
        easing = np.hanning(GRADIENT_EASING_CELLS + 2)
        self._gradients = np.convolve(slopes, easing / easing.sum(), "same")
        to_obstructions = [
            Approach(event.cue_m - GRID_M, event.position_m)
            for event in journey.events
            if event.kind == "obstruction"
        ]
        approaches = self._approaches + to_obstructions
        self.sight_lines = SightLines(self._grid_m, self._headings, self.sidings, approaches)

        enclosures_m = [each[:2] for each in self.features if each.kind in ENCLOSING]
        self._enclosures_m = np.array([*enclosures_m, (np.inf, np.inf)])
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

    def distance_to_enclosure_m(self, start_m: float, end_m: float) -> float:
        """From a stretch to the nearest tunnel or bridge."""
        return _distance_m(self._enclosures_m, start_m, end_m)

    def distance_to_platform_m(self, start_m: float, end_m: float) -> float:
        return _distance_m(np.array(self.platforms_m), start_m, end_m)

    def is_in_tunnel(self, position_m: float) -> bool:
        feature = self.feature_at(position_m)
        return feature is not None and feature.kind == "tunnel"

    def platform_at(self, position_m: float, margin_m: float = 0.0) -> int | None:
        """The number of the station, where the origin is 0."""
        after = bisect(self.platforms_m, position_m + margin_m, key=lambda ends: ends[0])
        is_within = after and position_m - margin_m < self.platforms_m[after - 1][1]
        return after - 1 if is_within else None

    def _platforms_m(self) -> list[Span]:
        behind_m = min(MAX_PLATFORM_M, self.journey.scenario.setup.train_length_m + 30)
        platforms = [(-behind_m // 10 * 10, 50.0)]
        for stop_m in self.stops_m[1:]:
            start_m = max(platforms[-1][1], (stop_m - behind_m) // 10 * 10)
            platforms.append((start_m, (stop_m + 40) // 10 * 10))
        return platforms

    def _place_features(self) -> list[Feature]:
        random, features = self.random("features"), []
        waiting: list[Kind] = []
        start_m = 300.0
        while start_m < self.end_m:
            waiting = waiting or random.sample(list(FEATURE_LENGTHS_M), len(FEATURE_LENGTHS_M))
            for kind in waiting:
                end_m = start_m + random.randrange(*FEATURE_LENGTHS_M[kind], 10)
                if not self._has_room_for(feature := Feature(start_m, end_m, kind)):
                    continue
                features.append(feature)
                waiting.remove(kind)
                waiting = waiting if len(waiting) > 1 or random.random() < 0.7 else []
                start_m = end_m + random.randrange(300, 1000, 10)
                break
            else:
                start_m += 100
        return features

    def _has_room_for(self, feature: Feature) -> bool:
        from_m, to_m = feature.start_m - FEATURE_CLEARANCE_M, feature.end_m + FEATURE_CLEARANCE_M
        if _overlaps(self.platforms_m, from_m, to_m) or _overlaps(
            self.sidings.extents_m, from_m, to_m
        ):
            return False
        if (straight_m := self._straight_for(feature)) is None:
            return True
        first, last = self.journey.signals["position_m"].searchsorted((from_m, to_m))
        if feature.kind == "tunnel" and first < last:  # signals stay in the open
            return False
        turn = np.ptp(self._headings[slice(*self._grid_m.searchsorted(straight_m))])
        return turn < MAX_STRAIGHTENED_TURN and not _overlaps(self.sidings.extents_m, *straight_m)

    def _straight_for(self, feature: Feature) -> Span | None:
        """The stretch that has to be straight for signals to be seen through a feature."""
        start_m, end_m, kind = feature
        if kind == "lake":
            return None
        first = bisect(self._approaches, start_m, key=lambda each: each.signal_m)
        last = bisect(self._approaches, end_m, key=lambda each: each.start_m)
        reach_m = TUNNEL_APPROACH_M * (kind == "tunnel")
        ends_m = [start_m - reach_m, end_m + reach_m / 2, *chain(*self._approaches[first:last])]
        return min(ends_m) - 4 * GRID_M, max(ends_m) + 4 * GRID_M


def _approaches(journey: Journey) -> list[Approach]:
    sighting_m = max(LEAST_SIGHTING_M, float(journey.scenario.setup.sighting_m))
    return [
        Approach(max(before_m, signal_m - sighting_m) - GRID_M, signal_m)
        for before_m, signal_m in pairwise([0.0, *journey.signals["position_m"].tolist()])
    ]


def _distance_m(spans_m: Floats, start_m: float, end_m: float) -> float:
    return max(0.0, float(np.maximum(spans_m[:, 0] - end_m, start_m - spans_m[:, 1]).min()))


def _overlaps(spans_m: list[Span], from_m: float, to_m: float) -> bool:
    """The spans are in order, and apart."""
    after = bisect(spans_m, to_m, key=lambda ends: ends[0])
    return after > 0 and spans_m[after - 1][1] > from_m


def _merged(spans_m: list[Span | None]) -> list[Span]:
    merged: list[Span] = []
    for start_m, end_m in sorted(filter(None, spans_m)):
        if merged and start_m < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end_m, merged[-1][1])
        else:
            merged.append((start_m, end_m))
    return merged


def _plateaus(spans_m: list[Span], ramp_m: float) -> tuple[Floats, Floats]:
    """Points to interpolate between: 1 within each span, and 0 outside."""
    corners_m = [(start, start + ramp_m, end - ramp_m, end) for start, end in spans_m]
    return np.append(-MARGIN_M, corners_m), np.append(0.0, [0.0, 1.0, 1.0, 0.0] * len(spans_m))
