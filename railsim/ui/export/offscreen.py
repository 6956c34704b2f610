"""Draws a replay into a picture or a video, with no window."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import numpy.typing as npt
import pygame

from railsim.ui import theme
from railsim.ui.playback.replay import Replay
from railsim.ui.views.outside import OutsideView
from railsim.ui.views.panes import CAPTION_HEIGHT, GAP, SIDE_WIDTH, Arrangement, RunViews
from railsim.ui.views.world.viewpoints import CameraName
from railsim.ui.widgets.layout import cut_right

DrawAt = Callable[[pygame.Surface, float], None]
"""Draws the run as it is at a time, in seconds."""


def painter_of(
    replay: Replay, view: Arrangement | Literal["outside"], camera: CameraName | None = None
) -> DrawAt:
    if view == "outside":
        outside = OutsideView()
        outside.camera = camera or outside.camera
        return lambda surface, time_s: outside.draw(surface, replay.moment(time_s))
    views = RunViews()
    views.cab.camera = camera or views.cab.camera

    def draw(surface: pygame.Surface, time_s: float) -> None:
        _arrange(views, view, surface.get_rect())
        surface.fill(theme.BACKGROUND)
        views.draw(surface, replay.moment(time_s))

    return draw


def picture_of(draw: DrawAt, size: tuple[int, int], time_s: float) -> pygame.Surface:
    surface = pygame.Surface(size, depth=32)
    draw(surface, time_s)
    return surface


def pixels_of(picture: pygame.Surface) -> npt.NDArray[np.uint8]:
    """Rows of red, green and blue."""
    content = bytearray(pygame.image.tobytes(picture, "RGB"))
    return np.frombuffer(content, np.uint8).reshape(picture.height, picture.width, 3)


def _arrange(views: RunViews, view: Arrangement, area: pygame.Rect) -> None:
    scale = theme.scale_for(area.size)
    if view == "overview":
        caption_px = round(CAPTION_HEIGHT * scale)  # there is none, so its strip goes off the top
        views.arrange(view, area.union(area.move(0, -caption_px)), scale)
    elif view == "brain":
        mind = cut_right(area, round(SIDE_WIDTH * scale), round(GAP * scale))
        views.panes = {"connectome": area, "mind": mind}
    else:
        views.panes = {view: area}
