"""Times the compiled rasteriser against pygame's own drawing, on the faces of real cab views.

The rasteriser's time includes projecting, lighting and fogging each face. pygame is handed the
outlines and colours ready made, so its time is a lower bound.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pygame

from benchmarks.app_rig import report
from railsim.ui.playback.replay import RunChoice
from railsim.ui.views.cab.layout import Layout
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.raster.solids import MAX_CORNERS, Finish, paint_props
from railsim.ui.views.raster.space import NEAR_M
from railsim.ui.views.world.atmosphere import atmosphere_at
from railsim.ui.views.world.camera import Camera, aim
from railsim.ui.views.world.models.catalogue import catalogue
from railsim.ui.views.world.scenery.in_range import SceneryInRange
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import Plot
from railsim.ui.views.world.viewpoints import viewpoint_of

Outline = tuple[int, list[tuple[float, float]]]


def outlines_of(props: Any, camera: Camera, screen: pygame.Rect) -> list[Outline]:
    """The faces that are large enough to be painted, face the camera and touch the screen."""
    (shapes, faces, corners), outlines = catalogue()[0], []
    for prop in props:
        shape, depth_m = shapes[prop["shape"]], prop.position_m - camera.eye.position_m
        if not NEAR_M < depth_m - 3 * prop.length < prop.range_m:
            continue
        scale = camera.eye.focal_px / (depth_m + shape.length_m * prop.length)
        for face in faces[shape.first_face :][: shape.face_count]:
            if face.finish >= Finish.HALO or scale * prop.height <= face.min_scale:
                continue
            points = [
                camera.project(
                    prop.x_m + x * prop.width, prop.y_m + y * prop.height, prop.position_m + z
                )[:2]
                for x, y, z in corners[face.first_corner :][: face.corner_count]
            ]
            xs, ys = np.transpose(points)
            area = xs @ np.roll(ys, -1) - ys @ np.roll(xs, -1)
            bounds = pygame.Rect(xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1)
            if area * prop.width * face.is_one_sided <= 0 and bounds.colliderect(screen):
                outlines.append((int(face.top_colour), points))
    return outlines


def draw_with_pygame(surface: pygame.Surface, outlines: list[Outline], is_smooth: bool) -> None:
    for colour, points in outlines:
        pygame.draw.polygon(surface, colour, points)
        if is_smooth:
            pygame.draw.aalines(surface, colour, True, points)


def least_ms(work: Callable[[], object]) -> float:
    times_s = []
    for _ in range(5):
        started_s = time.process_time()
        work()
        times_s.append(time.process_time() - started_s)
    return 1000 * min(times_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--places", type=int, default=10, help="places along the run")
    arguments = parser.parse_args()
    replay = RunChoice("reference", weather="clear").replay()
    land, canvas = (
        Landscape(replay.run.journey),
        Canvas.of_size(Layout((1920, 1080)).windscreen.size),
    )
    scenery, air, rows = SceneryInRange(land, 2400), atmosphere_at(12, "clear"), []
    for place in range(arguments.places):
        moment = replay.moment((place + 0.5) / arguments.places * replay.end_s)
        camera = aim(land, moment, viewpoint_of("cab", land, moment, canvas.size), air, canvas.size)
        props = scenery.scene(camera.eye.position_m, 0.0, Plot()).props
        outlines = outlines_of(props, camera, canvas.surface.get_rect())
        view = canvas.pixels, camera.eye, camera.slices, catalogue()[0]
        compiled = partial(paint_props, *view, props, np.empty((MAX_CORNERS, 2)))
        plain, smooth = (
            partial(draw_with_pygame, canvas.surface, outlines, on) for on in (False, True)
        )
        rows.append((len(outlines), *map(least_ms, (compiled, plain, smooth))))
    names = "faces", "rasteriser_ms", "pygame_jagged_ms", "pygame_smooth_ms"
    report(dict(zip(names, np.mean(rows, axis=0).round(2).tolist(), strict=True)), arguments.json)


if __name__ == "__main__":
    main()
