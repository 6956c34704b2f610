"""The one palette: a dark control room, lit by signal colours."""

from railsim.sim.scenario import Aspect

Colour = tuple[int, int, int]

BACKGROUND: Colour = (13, 17, 24)
PANEL: Colour = (22, 28, 39)
RAISED: Colour = (34, 43, 58)
LINE: Colour = (52, 64, 84)
TEXT: Colour = (234, 239, 246)
MUTED: Colour = (146, 159, 180)
ACCENT: Colour = (84, 196, 240)
"""Selection, and the train being shown."""
RIVAL: Colour = (196, 146, 255)
"""The ghost, or whichever run is being compared with."""
GOOD: Colour = (64, 220, 140)
WARNING: Colour = (255, 196, 48)
DANGER: Colour = (255, 72, 72)

# Sizes are in pixels of a 1280 by 720 window. `App.px` scales them.
TITLE_SIZE, HEADING_SIZE, BODY_SIZE, SMALL_SIZE = 28, 19, 15, 13
CONTROL_HEIGHT = 34
GAP = 12
RADIUS = 8

ASPECT_COLOURS: dict[int, Colour] = {
    Aspect.RED: DANGER,
    Aspect.YELLOW: WARNING,
    Aspect.DOUBLE_YELLOW: WARNING,
    Aspect.GREEN: GOOD,
}
ASPECT_NAMES: dict[int, str] = {
    Aspect.RED: "Red",
    Aspect.YELLOW: "Yellow",
    Aspect.DOUBLE_YELLOW: "Double yellow",
    Aspect.GREEN: "Green",
}


def scale_for(size: tuple[int, int]) -> float:
    """Chosen so that every window has room for at least 1280 by 720 before scaling."""
    return min(size[0] / 1280, size[1] / 720)


def blend(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
