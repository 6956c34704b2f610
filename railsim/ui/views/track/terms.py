"""The terms that explain whatever lies at a point of the side view."""

import numpy as np

from railsim.sim.compiler.records import Floats
from railsim.sim.scenario import BUFFER_GAP_M, MAGNET_DISTANCE_M
from railsim.ui.views import aspects
from railsim.ui.views.track import events, lineside
from railsim.ui.views.track.scene import Scene

REACH_PX = 12


def terms_at(scene: Scene, point: tuple[float, float]) -> list[str]:
    (x, y), moment, journey = point, scene.moment, scene.moment.journey
    at_m, reach_m = scene.x.value_at(x), REACH_PX * scene.scale / scene.x.px_per_unit

    def index_near(positions_m: Floats, length_m: float = 0.0) -> int | None:
        """Of things that end at these positions."""
        gaps_m = np.maximum(at_m - positions_m, positions_m - length_m - at_m)
        return int(gaps_m.argmin()) if (gaps_m <= reach_m).any() else None

    signals_m = journey.signals["position_m"]
    if y > scene.rail_y(x):
        if lineside.shows_equipment(scene):
            label_m = 3 * reach_m
            magnet = index_near(signals_m - MAGNET_DISTANCE_M + label_m, label_m)
            if magnet is not None:
                return [
                    "Failed magnet" if lineside.shows_failed(scene, magnet) else "Magnet",
                    "AWS",
                ]
            if moment.setup.tpws and index_near(journey.signals["tpws_m"], reach_m) is not None:
                return ["TPWS"]
        return ["Gradient"]
    if (index := index_near(signals_m)) is not None:
        (shown,) = lineside.signals_shown(scene, range(index, index + 1))
        return ["Signal", *aspects.terms_of(shown)]
    if index_near(np.array([journey.route.length_m + BUFFER_GAP_M])) is not None:
        return ["Buffer stop", "Terminus"]
    length_m = moment.setup.train_length_m
    if index_near(journey.route.stops_m, length_m) is not None:
        return ["Stop board"]
    if moment.ghost_m is not None and index_near(np.array([moment.ghost_m]), length_m) is not None:
        return ["Ghost"]
    rears_m = [rear_m for rear_m in moment.rears_ahead_m if scene.may_show(rear_m)]
    if index_near(np.add(rears_m, length_m), length_m) is not None:
        return ["Train ahead"]
    if index_near(np.array(events.obstructions_m(moment))) is not None:
        return ["Obstruction"]
    for kind, term in (("speed_restriction", "Temporary limit"), ("fog_bank", "Fog bank")):
        for event in events.known_events(moment, kind):
            if (event.warning_m or event.position_m) - reach_m <= at_m <= event.end_m:
                return [term]
    return [
        "Loop" if junction.is_loop else "Junction"
        for junction in journey.junctions
        if junction.start_m <= at_m <= junction.end_m
    ]
