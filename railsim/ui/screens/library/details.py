"""The panel that describes the selected champion or drive."""

import pygame

from railsim.storage.champion import Champion
from railsim.storage.library.entry import Entry, check_fully
from railsim.storage.recording import Recording
from railsim.ui import theme
from railsim.ui.screens.library.columns import UNKNOWN, has_other_rules
from railsim.ui.text import draw_paragraph, draw_text, minutes_and_seconds, shortened
from railsim.ui.views.charts import Curve, SpeedDistanceChart
from railsim.ui.views.connectome import ConnectomeView
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.layout import columns, cut_top

_FIGURE_NAMES = ("Score", "Clean runs", "Stops made", "Reds passed", "Stop error", "Late by")


class Details:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.content = content = check_fully(entry)
        self._connectome = ConnectomeView()
        if isinstance(content, Recording):
            self._lines, self._figures = _describe_drive(content)
            curve = Curve("", content.trace, theme.ACCENT)
            self._chart = SpeedDistanceChart(content.journey, [curve])
        elif content:
            self._lines, self._figures = _describe_champion(content)
        if has_other_rules(entry):
            self._lines.append("* Scored under other rules than today's")

    def draw(self, surface: pygame.Surface, place: pygame.Rect, scale: float) -> None:
        rest, gap, small = place.copy(), round(6 * scale), theme.SMALL_SIZE * scale
        name = shortened(self.entry.name, theme.HEADING_SIZE * scale, rest.width, True)
        heading = cut_top(rest, round(26 * scale), gap // 2)
        draw_text(surface, name, theme.HEADING_SIZE * scale, bold=True, midleft=heading.midleft)
        if self.content is None:
            title = "This file cannot be opened"
            top = draw_text(surface, title, small, theme.DANGER, bold=True, topleft=rest.topleft)
            corner, cause = (rest.left, top.bottom + gap), self.entry.problem[:900]
            draw_paragraph(surface, cause, small, rest.width, theme.MUTED, topleft=corner)
            return
        for line in self._lines:
            corner = cut_top(rest, round(18 * scale)).topleft
            draw_text(
                surface, shortened(line, small, rest.width), small, theme.MUTED, topleft=corner
            )
        cut_top(rest, gap)
        rows = [cut_top(rest, round(48 * scale), gap) for _ in range(2)]
        tiles = [tile for row in rows for tile in columns(row, 3, gap)]
        for tile, (caption, value) in zip(tiles, self._figures.items(), strict=True):
            draw_panel(surface, tile, scale, theme.RAISED)
            x, y = tile.center
            value = shortened(value, 17 * scale, tile.width, True)
            draw_text(surface, value, 17 * scale, bold=True, center=(x, y - 8 * scale))
            draw_text(surface, caption, 11 * scale, theme.MUTED, center=(x, y + 12 * scale))
        picture = surface.subsurface(rest.inflate(2 * gap, 0))
        if isinstance(self.content, Champion):
            self._connectome.draw_still(picture, self.content.brain)
        else:
            self._chart.draw(picture)


def _late(lateness_s: float) -> str:
    return minutes_and_seconds(lateness_s) if lateness_s >= 1 else "on time"


def _describe_champion(champion: Champion) -> tuple[list[str], dict[str, str]]:
    origin = f"Experiment {champion.experiment.name}"
    if champion.generation is not None:
        origin += f", seed {champion.seed}, generation {champion.generation}"
    origins = (
        [champion.twin.description, champion.twin.trust_in_brief] if champion.twin else [origin]
    )
    if not (test := champion.test):
        return [*origins, "It holds no test results"], dict.fromkeys(_FIGURE_NAMES, UNKNOWN)
    error_m = test.median_stop_error_m
    values = (
        f"{test.mean_score:.1f}",
        f"{test.clean_share:.0%}",
        f"{test.stops_share:.0%}",
        str(test.signals_passed_at_danger),
        UNKNOWN if error_m is None else f"{error_m:.1f} m",
        _late(test.mean_lateness_s),
    )
    where = "new runs of its own line" if champion.experiment.line else "routes it never trained on"
    lines = [*origins, f"Tested on {test.routes} {where}"]
    return lines, dict(zip(_FIGURE_NAMES, values, strict=True))


def _describe_drive(recording: Recording) -> tuple[list[str], dict[str, str]]:
    card, route = recording.scorecard(), recording.journey.route
    ending = "left unfinished" if card.outcome == "running" else card.outcome.replace("_", " ")
    lines = [
        f"Driven by {recording.header.driver}: {ending}",
        f"{route.name}, {route.length_m / 1000:.1f} km, {card.weather}",
    ]
    return lines, {
        "Score": f"{card.score:.1f}",
        "Time": minutes_and_seconds(card.running_time_s),
        "Stops made": f"{card.stops_made} of {card.stops_total}",
        "Reds passed": str(card.signals_passed_at_danger),
        "AWS missed": str(card.aws_missed),
        "Late by": _late(card.lateness_s),
    }
