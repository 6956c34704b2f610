"""Who won, how the run ended, and the one thing that would gain most."""

from collections.abc import Sequence
from typing import NamedTuple

from railsim.driving.incidents import ENDINGS
from railsim.driving.score import ITEMS
from railsim.driving.scorecard import Scorecard
from railsim.storage.settings import NO_NAME
from railsim.ui.text import lateness_text

WORTH_SAYING = 0.5
_EARNED_AT_STOPS = "stops", "punctuality", "economy"
_ENDINGS = {outcome.name.lower(): text for outcome, (_, text) in ENDINGS.items()}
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
    "missed_stop": ("Stop at every station", "More than 10 m past the board is a miss."),
    "economy": ("Coast more", "Get up to speed quickly, then let the train roll."),
    "smoothness": ("Move the handle less", "Choose a notch, and give it time to work."),
}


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
    found = [_ENDINGS.get(card.outcome, "Left unfinished")] * (not card.finished)
    found += [f"Passed {reds} reds" if reds > 1 else "Passed a red"] * bool(reds)
    if card.finished and missed:
        found.append(f"Missed {missed} stations" if missed > 1 else "Missed a station")
    return found


def biggest_gain(card: Scorecard, others: Sequence[Scorecard]) -> Gain | None:
    """Measured against the best that others did on the journey, since full marks are out of reach.

    Only a run that matches them in everything is measured against full marks.
    """
    items = {item.name: item for item in ITEMS[card.score_version]}
    full = {name: max(item.points, 0.0) for name, item in items.items()}
    seen = {name: max(each.items[name] for each in others) if full[name] else 0.0 for name in full}
    for aim, worth in ((seen, WORTH_SAYING), (full, 0.05)):
        gains = _by_cause(card, others, {name: aim[name] - card.items[name] for name in aim})
        name = max(gains, key=gains.__getitem__)
        if gains[name] >= worth:
            heading, text = _ADVICE.get(name) or (items[name].label, f"{items[name].meaning}.")
            return Gain(heading, _filled(text, card), min(gains[name], 100 - card.score))
    return None


def _by_cause(
    card: Scorecard, others: Sequence[Scorecard], gains: dict[str, float]
) -> dict[str, float]:
    """One mistake can lose points under several items, and then they are all put down to it."""

    def blame(cause: str, *names: str) -> None:
        lost = [max(0.0, gains.pop(name, 0.0)) for name in (cause, *names)]
        gains[cause] = sum(lost)

    if not card.finished:
        blame("crashes" if card.crashes else "progress", "progress", *_EARNED_AT_STOPS)
    elif card.stops_made < card.stops_total:
        blame("missed_stop", *_EARNED_AT_STOPS)
    elif card.lateness_s > 1 and card.energy_kwh <= min(each.energy_kwh for each in others):
        blame("punctuality", "economy")
    if card.signals_passed_at_danger and "signals_passed_at_danger" in gains:
        blame("signals_passed_at_danger", "emergency_brakes", "punctuality")
    elif card.aws_missed and "missed_aws" in gains:
        blame("missed_aws", "emergency_brakes", "punctuality")
    return gains


def _filled(text: str, card: Scorecard) -> str:
    return text.format(
        distance=f"{card.distance_m / 1000:.1f} km",
        worst_stop=f"{max(card.stop_errors_m, default=0):.1f} m",
        lateness=lateness_text(card.lateness_s, on_time_s=1.0).lower(),
        overspeed=f"{card.overspeed_s:.0f} s",
    )
