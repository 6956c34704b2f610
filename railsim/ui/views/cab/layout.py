"""Where the windscreen and each instrument go, in a view of any size."""

from typing import Literal, get_args

from pygame import Rect

Control = Literal["throttle", "brake", "acknowledge", "emergency"]
CONTROLS: tuple[Control, ...] = get_args(Control)

# Sizes are in desk units, which are pixels at 1280x720.
DESK_HEIGHT = 190
INSTRUMENT_TOP, INSTRUMENT_HEIGHT, GAP = 20, 160, 12
MAX_EXTRA_GAP = 26
WIDTHS = {
    "emergency": 84,
    "brake": 80,
    "brake_gauge": 124,
    "lamps": 176,
    "speedometer": 172,
    "acknowledge": 96,
    "display": 300,
    "throttle": 80,
}
ESSENTIAL = ("brake", "speedometer", "acknowledge", "display", "throttle")
"""All that a narrow pane has room for."""
NARROW_PX = 600
LEVER_TRAVEL: dict[Control, tuple[float, float]] = {"throttle": (118, 24), "brake": (24, 118)}
"""The heights at which a lever is off and full. The throttle is pushed, the brake pulled."""
DESK_SHARES = (0.3, 0.38)
"""Of the height: as a rule, and at most, to keep a low pane's desk legible."""
LEGIBLE_UNIT = 0.6


class Layout:
    def __init__(self, size: tuple[int, int]) -> None:
        self.size = width, height = size
        names = ESSENTIAL if width < NARROW_PX else tuple(WIDTHS)
        span = sum(WIDTHS[name] + GAP for name in names) + GAP
        usual, most = (height * share / DESK_HEIGHT for share in DESK_SHARES)
        self.unit = min(width / span, max(usual, min(most, LEGIBLE_UNIT)))
        desk_px = round(DESK_HEIGHT * self.unit)
        self.desk = Rect(0, height - desk_px, width, desk_px)
        self.windscreen = Rect(0, 0, width, self.desk.top)
        self.places: dict[str, Rect] = {}
        spare = width / self.unit - span
        extra_gap = min(MAX_EXTRA_GAP, spare / (len(names) + 1))
        left = (spare - extra_gap * (len(names) - 1)) / 2 + GAP
        for name in names:
            box = (left, INSTRUMENT_TOP, WIDTHS[name], INSTRUMENT_HEIGHT)
            self.places[name] = Rect([round(n * self.unit) for n in box]).move(self.desk.topleft)
            left += WIDTHS[name] + GAP + extra_gap

    def lever_ends(self, lever: Control) -> tuple[float, float]:
        off_y, full_y = (self.places[lever].top + y * self.unit for y in LEVER_TRAVEL[lever])
        return off_y, full_y
