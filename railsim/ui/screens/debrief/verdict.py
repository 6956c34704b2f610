"""Who won, how the run ended, and the one thing that would gain most."""

from typing import NamedTuple

from railsim.driving.score import ITEMS, Item
from railsim.driving.scorecard import Scorecard
from railsim.storage.settings import NO_NAME
from railsim.ui.text import lateness_text

WORTH_SAYING = 0.1
_ENDINGS = {
    "running": "Left unfinished",
    "crashed": "Crashed",
    "stalled": "Stood still for too long",
    "out_of_time": "Ran out of time",
    "service_failed": "Service failure",
}
_ADVICE = {
    "progress": ("Reach the end of the line", "The run ended after {distance}."),
    "stops": ("Stop closer to the board", "The worst stop was {worst_stop} from it."),
    "punctuality": ("Keep to the timetable", "The run ended {lateness}."),
    "overspeed": ("Keep under the limit", "The train was over it for {overspeed}."),
    "missed_aws": ("Answer every horn", "An unanswered horn sets off the emergency brake."),
    "false_presses": ("Acknowledge only the horn", "The bell at a green needs no answer."),
    "emergency_brakes": ("Brake earlier", "Then there is no need for the emergency brake."),
    "interventions": ("Near a red slowly", "A safety system had to stop the train."),
    "signals_passed_at_danger": ("Stop at the red", "Slow down at the yellow before it."),
    "crashes": ("Do not crash", "Come into the last platform slowly."),
}
_MISSED_STOP = "Stop at every station", "A train more than 10 m past the board has missed it."


class Gain(NamedTuple):
    heading: str
    text: str
    points: float


def margin_of(card: Scorecard, rival: Scorecard) -> float:
    """Between the scores as they are shown."""
    return round(round(card.score, 1) - round(rival.score, 1), 1)


def headline(name: str, rival_name: str, margin: float) -> str:
    if not margin:
        return f"A draw with {rival_name}"
    winner = name if margin > 0 else rival_name
    return f"{winner} {'win' if winner == NO_NAME else 'wins'} by {abs(margin):.1f} points"


def failures_of(card: Scorecard) -> list[str]:
    """The gravest first."""
    reds, missed = card.signals_passed_at_danger, card.stops_total - card.stops_made
    found = [_ENDINGS.get(card.outcome, "Unfinished")] * (not card.finished)
    found += [f"Passed {reds} reds" if reds > 1 else "Passed a red"] * bool(reds)
    if card.finished and missed:
        found.append(f"Missed {missed} stations" if missed > 1 else "Missed a station")
    return found


def biggest_gain(card: Scorecard) -> Gain | None:
    """None for a run with nothing left to gain."""
    items = {item.name: item for item in ITEMS[card.score_version]}
    gains = {name: _shortfall(item, card) for name, item in items.items()}
    name = max(gains, key=gains.__getitem__)
    lost_by_ending = sum(gains[name] for name, item in items.items() if item.points > 0)
    if card.crashes and "crashes" in gains:  # which also lost whatever was still to be earned
        name, gains["crashes"] = "crashes", gains["crashes"] + lost_by_ending
    elif not card.finished and items[name].points > 0:
        name, gains["progress"] = "progress", lost_by_ending
    if gains[name] < WORTH_SAYING:
        return None
    heading, text = _ADVICE.get(name, (items[name].label, f"{items[name].meaning}."))
    if name in ("stops", "punctuality") and card.stops_made < card.stops_total:
        heading, text = _MISSED_STOP
        gains[name] = gains["stops"] + gains["punctuality"]
    text = text.format(
        distance=f"{card.distance_m / 1000:.1f} km",
        worst_stop=f"{max(card.stop_errors_m, default=0):.1f} m",
        lateness=lateness_text(card.lateness_s, on_time_s=1.0).lower(),
        overspeed=f"{card.overspeed_s:.0f} s",
    )
    return Gain(heading, text, min(gains[name], 100 - card.score))


def _shortfall(item: Item, card: Scorecard) -> float:
    return max(item.points, 0) - card.items.get(item.name, 0.0)
