"""Checks a design before anyone sits down: can it be driven, and how long will it take?"""

import itertools
import statistics
from collections import Counter
from collections.abc import Callable
from typing import get_args

from railsim.files.checking import Checked
from railsim.scenarios.journey import Journey
from railsim.scenarios.planning.event_check import check_events
from railsim.storage.recording import Recording
from railsim.trials.design.confounds import design_warnings
from railsim.trials.design.design import Design, PlannedDrive
from railsim.trials.design.protocol import Scale
from railsim.trials.design.schedule import steps_for
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.run_measures import MEASURES, from_elsewhere

# Allowances for everything but the driving itself.
CONTROLS_CHECK_S = 30.0
READING_WORDS_PER_S = 3.0
STEP_S = {"drive": 10.0, "kss": 10.0, "tlx": 45.0, "question": 5.0}
SLOW_DRIVING = 1.25
"""A newcomer's running time, as a multiple of the timetable's."""


class DrivePreview(Checked):
    condition: str
    repeat: int
    seed: int
    setting: str
    timetable_s: float
    horns: int  # that the reference driver meets
    scores: dict[str, float]
    events: list[str]  # where each falls


class Preview(Checked):
    name: str
    courses: list[DrivePreview]
    orders: int  # a multiple of this many participants is balanced
    duration_s: float  # for one participant who keeps to the timetable
    slow_duration_s: float
    warnings: list[str]

    @property
    def summary(self) -> str:
        usual, slow = round(self.duration_s / 60), round(self.slow_duration_s / 60)
        text = f"About {usual} minutes for each participant, or {slow} for a slow driver."
        if self.orders > 1:
            text += f" The order is balanced with any multiple of {self.orders} participants."
        return text

    def events_by_route(self) -> list[tuple[str, str, str]]:
        """The seed, what falls where, and the conditions that have it unless all do."""
        found: dict[tuple[int, str], list[str]] = {}
        for drive in self.courses:
            for line in drive.events:
                found.setdefault((drive.seed, line), []).append(drive.condition)
        drives = Counter(drive.seed for drive in self.courses)
        return [
            (str(seed), line, "All" if len(names) == drives[seed] > 1 else "; ".join(names))
            for (seed, line), names in sorted(found.items(), key=lambda item: item[0][0])
        ]

    def by_condition(self) -> list[DrivePreview]:
        """For each condition: what its routes share, their means, and their fewest horns."""
        grouped: dict[str, list[DrivePreview]] = {}
        for drive in self.courses:
            grouped.setdefault(drive.condition, []).append(drive)
        rows = []
        for own in grouped.values():
            first, settings = own[0], [drive.setting.split(", ") for drive in own]
            shared = [part for part in settings[0] if all(part in other for other in settings)]
            means = {
                "setting": ", ".join(shared + [f"{len(own)} routes"] * (len(own) > 1)),
                "timetable_s": statistics.fmean(drive.timetable_s for drive in own),
                "horns": min(drive.horns for drive in own),
                "scores": {n: statistics.fmean(c.scores[n] for c in own) for n in first.scores},
            }
            rows.append(first.model_copy(update=means))
        return rows


def describe(drive: PlannedDrive, journey: Journey) -> str:
    """A drive in a line, such as `3.0 km, 2 stops, fog, 02:30, braking advice`."""
    stops, minute = len(journey.stations), round(journey.clock_h(0) * 60)
    parts = [
        f"{journey.route.length_m / 1000:.1f} km",
        f"{stops} stop{'s' * (stops != 1)}",
        journey.weather,
        f"{minute // 60 % 24:02}:{minute % 60:02}",
    ]
    if drive.condition.experiment.line:
        parts.insert(0, journey.route.name)
    if journey.drivers_ahead:
        parts.append(f"behind {journey.drivers_ahead[0]}")
    if task := drive.condition.experiment.task:
        parts.append(f"{task.kind} task")
    return ", ".join(parts + [aid.replace("-", " ") for aid in drive.condition.aids])


def preview_of(design: Design, benchmarks: Callable[[PlannedDrive], list[Recording]]) -> Preview:
    """Has the compared drivers do every drive, so a fault shows now and not on the day."""
    drives, warnings = {}, design_warnings(design) + _tick_warnings(design)
    unclean: dict[tuple[str, str], list[int]] = {}
    silent: dict[str, list[int]] = {}
    placed: dict[tuple[str, int], list[str]] = {}
    gaps: dict[str, dict[str, list[int]]] = {}
    rules = set()
    for drive in design.drives.values():
        runs, name = benchmarks(drive), drive.condition.name
        reference, horns = runs[0].scorecard(), int(runs[0].trace[-1].horns)
        events, dangers = check_events(runs[0].journey)
        for danger in dangers:
            placed.setdefault((danger, drive.seed), []).append(name)
        drives[drive.number] = DrivePreview(
            condition=name,
            repeat=drive.repeat,
            seed=drive.seed,
            setting=describe(drive, runs[0].journey),
            timetable_s=reference.timetable_s,
            horns=horns,
            events=events,
            scores={run.header.driver: run.scorecard().score for run in runs},
        )
        for run in runs:
            if not run.scorecard().clean:
                unclean.setdefault((run.header.driver, name), []).append(drive.seed)
        if not drive.is_practice:
            rules.add(reference.score_version)
            for column in _unmeasured(design, drive, runs[0]):
                gaps.setdefault(column, {}).setdefault(name, []).append(drive.seed)
            if not horns and design.analysis.secondary is None:
                silent.setdefault(name, []).append(drive.seed)
    warnings += [f"{text} (seed {seed}: {'; '.join(n)})." for (text, seed), n in placed.items()]
    warnings += [
        f"Outcome {column} has no value in {', '.join(itertools.starmap(_place, own.items()))}, "
        "so no effect that needs those drives can be tested."
        for column, own in gaps.items()
    ]
    if len(rules) > 1:
        warnings.append(
            "The conditions are scored under different rules, so scores do not compare."
        )
    warnings += [
        f"'{driver}' does not drive {_place(name, seeds)} cleanly, so it is a weak comparison."
        for (driver, name), seeds in unclean.items()
    ]
    warnings += [
        f"No AWS horn sounds in {_place(name, seeds)}, so it may give no reaction times."
        for name, seeds in silent.items()
    ]
    driving_s = statistics.fmean(
        sum(drives[drive.number].timetable_s for drive in design.drives_in_order(order))
        for order in design.orders
    )
    return Preview(
        name=design.name,
        courses=list(drives.values()),
        orders=len(design.orders),
        duration_s=_allowances_s(design) + driving_s,
        slow_duration_s=_allowances_s(design) + SLOW_DRIVING * driving_s,
        warnings=warnings,
    )


def _unmeasured(design: Design, drive: PlannedDrive, reference: Recording) -> list[str]:
    """The outcomes that the protocol names, and that this drive gives nothing to measure for."""
    named = {design.analysis.primary, *(design.analysis.secondary or ())}
    recorded, unasked = (
        RecordedDrive(reference),
        set(get_args(Scale)) - set(drive.condition.ratings),
    )
    return [
        column
        for measure in MEASURES
        if (column := measure.column) in named
        and (column in unasked if measure.of is from_elsewhere else measure.value(recorded) is None)
    ]


def _place(condition: str, seeds: list[int]) -> str:
    return f"'{condition}' (seed{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))})"


def _allowances_s(design: Design) -> float:
    step_s = STEP_S | {"break": 60 * design.breaks.minutes if design.breaks else 0.0}
    steps = steps_for(design, 1)
    texts = [design.instructions, *(each.instructions for each in design.questionnaires)]
    texts += [drive.condition.instructions for drive in design.drives_in_order(1)]
    texts += [step.question.text for step in steps if step.question]
    reading_s = len(" ".join(texts).split()) / READING_WORDS_PER_S
    return CONTROLS_CHECK_S + reading_s + sum(step_s[step.kind] for step in steps)


def _tick_warnings(design: Design) -> list[str]:
    ticks_s = {condition.experiment.world.tick_s for condition in design.conditions}
    return [
        f"'{champion.name}' evolved with ticks of {own_s:g} s but will drive at {tick_s:g} s, "
        "which may handicap it."
        for champion in design.champions
        for tick_s in sorted(ticks_s)
        if tick_s != (own_s := champion.experiment.world.tick_s)
    ]
