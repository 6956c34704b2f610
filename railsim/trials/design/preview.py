"""Checks a design before anyone sits down: can it be driven, and how long will it take?"""

import statistics
from collections import Counter
from collections.abc import Callable
from typing import get_args

from railsim.files.checking import Checked
from railsim.scenarios.experiments.settings import Weather
from railsim.scenarios.journey import Journey
from railsim.scenarios.planning.event_check import check_events
from railsim.storage.recording import Recording
from railsim.trials.design.confounds import design_warnings
from railsim.trials.design.design import Design, PlannedDrive
from railsim.trials.design.protocol import FULL_DESK, Scale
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
            if not set(shared) & set(get_args(Weather)):
                shared.append("mixed weather")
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
    drives, rules = {}, set()
    found: dict[tuple[str, str], list[PlannedDrive]] = {}  # by the words before and after "where"
    for drive in design.drives.values():
        runs = benchmarks(drive)
        reference, horns = runs[0].scorecard(), int(runs[0].trace[-1].horns)
        events, dangers = check_events(runs[0].journey)
        drives[drive.number] = DrivePreview(
            condition=drive.condition.name,
            repeat=drive.repeat,
            seed=drive.seed,
            setting=describe(drive, runs[0].journey),
            timetable_s=reference.timetable_s,
            horns=horns,
            events=events,
            scores={run.header.driver: run.scorecard().score for run in runs},
        )
        faults = [(f"{danger}. This is in", "") for danger in dangers]
        faults += [
            (
                f"'{run.header.driver}' is not clean in",
                ", so it is a weak comparison",
            )
            for run in runs
            if not run.scorecard().clean
        ]
        if not drive.is_practice:
            rules.add(reference.score_version)
            faults += [
                (f"Outcome {column} has no value in", ", so effects that need those go untested")
                for column in _unmeasured(design, drive, runs[0])
            ]
            if not horns and design.analysis.secondary is None:
                faults.append(("No AWS horn sounds in", ", so there may be no reaction times"))
        for fault in faults:
            found.setdefault(fault, []).append(drive)
    warnings = design_warnings(design) + _desk_warnings(design) + _tick_warnings(design)
    if len(rules) > 1:
        warnings.append(
            "The conditions are scored under different rules, so scores do not compare."
        )
    warnings += [f"{start} {_where(design, own)}{end}." for (start, end), own in found.items()]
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


def _where(design: Design, drives: list[PlannedDrive]) -> str:
    """Such as `every condition (seed 2)`, or `'Fog', 'Rain' (seeds 1, 3) and 'Clear' (seed 1)`."""
    seeds: dict[str, list[str]] = {}
    for drive in drives:
        seeds.setdefault(f"'{drive.condition.name}'", []).append(str(drive.seed))
    alike: dict[str, list[str]] = {}
    for name, own in seeds.items():
        alike.setdefault(f"seed{'s' * (len(own) > 1)} {', '.join(own)}", []).append(name)
    every = [f"'{condition.name}'" for condition in design.conditions]
    return " and ".join(
        f"{'every condition' if names == every and every[1:] else ', '.join(names)} ({routes})"
        for routes, names in alike.items()
    )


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


def _desk_warnings(design: Design) -> list[str]:
    """A protocol from 0.1.0 has the whole desk, and its `champion` was today's autopilot."""
    looking = [champion.name for champion in design.champions if champion.brain.limits]
    if not looking or any(set(each.desk) != set(FULL_DESK) for each in design.conditions):
        return []
    return [
        f"People have the whole desk, which names each signal's aspect, but '{looking[0]}' has to "
        "look. For equal terms, copy experiment and desk from the [defaults] of the demo protocol. "
        'For the champion of railsim 0.1.0, set champions = ["autopilot"].'
    ]
