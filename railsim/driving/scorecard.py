"""A run in railway terms, beside its score."""

import statistics
from collections.abc import Sequence
from operator import not_
from typing import Any

import numpy as np
from pydantic import Field, model_validator

from railsim.driving.answers import TaskCard, task_card_of
from railsim.driving.responses import Response, responses_of
from railsim.driving.score import is_clean, score, score_items
from railsim.files.checking import Checked
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table, as_dict
from railsim.sim.scenario import SCORE_VERSION, Rules
from railsim.sim.state import Outcome, State
from railsim.units import JOULES_PER_KWH

JERK_SPAN_S = 0.5
"""Power is cut at once, so jerk measured over one tick would grow as the tick shrank."""
_TALLIES = (
    "signals_passed_at_danger",
    "reds_approached",
    "aws_missed",
    "false_presses",
    "emergency_brakes",
    "tpws_trips",
    "vigilance_trips",
    "microsleeps",
    "overspeed_s",
    "stops_made",
    "lateness_s",
)


class Scorecard(Checked):
    seed: int
    weather: str
    score: float
    items: dict[str, float]
    score_version: int = Field(Rules.FIRST_RELEASE.value, ge=0, le=SCORE_VERSION)
    outcome: str  # "running" if the run was left unfinished
    finished: bool
    clean: bool
    running_time_s: float
    timetable_s: float
    lateness_s: float
    distance_m: float
    signals_passed_at_danger: int
    reds_approached: int
    crashes: int
    aws_missed: int
    false_presses: int
    emergency_brakes: int
    tpws_trips: int
    vigilance_trips: int
    microsleeps: int
    overspeed_s: float
    stops_made: int
    stops_total: int
    stop_errors_m: tuple[float, ...]  # the size of the error at each stop made
    mean_attention: float
    idle_rate: float
    energy_kwh: float  # at the wheel, with none recovered
    rms_jerk_mps3: float
    events: tuple[Response, ...] = Field((), exclude_if=not_)
    task: TaskCard | None = Field(None, exclude_if=not_)

    @model_validator(mode="before")
    @classmethod
    def _know_rail_002_by_its_items(cls, data: Any) -> Any:
        """The first release did not say which rules it had used."""
        items = data.get("items") if isinstance(data, dict) else None
        is_rail_002 = isinstance(items, dict) and "service_failure" in items
        return {"score_version": Rules.RAIL_002.value} | data if is_rail_002 else data


def scorecard_of(journey: Journey, trace: Table, last: State | None = None) -> Scorecard:
    """Given the `last` state, the trace need only be an outline."""
    final, setup = as_dict(trace[-1] if last is None else last), as_dict(journey.scenario.setup)
    ticks = max(1, int(final["tick"]))
    stop_ticks = np.flatnonzero(np.diff(trace["stops_made"])) + 1
    work_jpkg = np.sum(trace["traction_mps2"][1:] * np.diff(trace["position_m"]))
    span = max(1, round(JERK_SPAN_S / setup["tick_s"]))
    jerks_mps3 = np.diff(trace["acceleration_mps2"][::span]) / (span * setup["tick_s"])
    return Scorecard(
        seed=journey.seed,
        weather=journey.weather,
        score=float(score(final, setup)),
        items={name: float(points) + 0.0 for name, points in score_items(final, setup).items()},
        score_version=int(setup["score_version"]),
        outcome=Outcome(final["outcome"]).name.lower(),
        finished=bool(final["outcome"] == Outcome.ARRIVED.value),
        clean=bool(is_clean(final, setup)),
        running_time_s=float(final["time_s"]),
        timetable_s=float(setup["timetable_s"]),
        distance_m=float(final["position_m"]),
        crashes=int(final["outcome"] == Outcome.CRASHED.value),
        stops_total=int(setup["station_count"]),
        stop_errors_m=np.abs(trace["last_stop_error_m"][stop_ticks]).tolist(),
        mean_attention=float(final["attention_sum"] / ticks),
        idle_rate=float(final["idle_ticks"] / ticks),
        energy_kwh=float(work_jpkg * setup["inertia_kg"] / JOULES_PER_KWH),
        rms_jerk_mps3=float(np.sqrt(np.sum(jerks_mps3**2) * span / ticks)),
        events=responses_of(journey, trace),
        task=task_card_of(journey, trace),
        **{name: final[name] for name in _TALLIES},
    )


class Summary(Checked):
    """Many runs in a few figures."""

    routes: int
    mean_score: float
    clean_share: float
    unsafe_runs: int  # with a red passed, a crash or a missed AWS
    signals_passed_at_danger: int
    stops_share: float
    median_stop_error_m: float | None
    mean_overspeed_s: float
    mean_running_time_s: float
    mean_lateness_s: float
    mean_attention: float
    score_version: int | None = None  # older files do not say


def summarise(cards: Sequence[Scorecard]) -> Summary:
    errors_m = [error_m for card in cards for error_m in card.stop_errors_m]
    return Summary(
        routes=len(cards),
        mean_score=statistics.fmean(card.score for card in cards),
        clean_share=statistics.fmean(card.clean for card in cards),
        unsafe_runs=sum(
            bool(card.signals_passed_at_danger or card.crashes or card.aws_missed) for card in cards
        ),
        signals_passed_at_danger=sum(card.signals_passed_at_danger for card in cards),
        stops_share=len(errors_m) / sum(card.stops_total for card in cards),
        median_stop_error_m=statistics.median(errors_m) if errors_m else None,
        mean_overspeed_s=statistics.fmean(card.overspeed_s for card in cards),
        mean_running_time_s=statistics.fmean(card.running_time_s for card in cards),
        mean_lateness_s=statistics.fmean(card.lateness_s for card in cards),
        mean_attention=statistics.fmean(card.mean_attention for card in cards),
        score_version=cards[0].score_version,
    )
