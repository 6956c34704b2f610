"""Each participant's driving style, the compared driver most like them, and their twin."""

from collections import defaultdict
from typing import Any

from numpy.lib.recfunctions import repack_fields

from railsim.trials.measures.columns import RunLabel
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.run_measures import Measure, mean_of
from railsim.trials.report.participant_twins import analysed, current_twin
from railsim.trials.running.folder import TrialFolder
from railsim.twins.likeness import speed_gap_kmh
from railsim.twins.own_driving import OwnDriving, distance_km, own_driving
from railsim.twins.style import LEAST_M, TERMS, UNKNOWN, style_of

_SPEED_FIELDS = ["position_m", "speed_mps", "by_person"]
_GAP = "The root mean square difference in speed along the line"
STYLE_COLUMNS = [
    Measure("distance_km", float, "The length of their analysed drives, which give the style"),
    *(Measure(name, float, term.meaning) for name, term in TERMS.items()),
    Measure("most_alike", str, "The compared driver whose speed was nearest to theirs"),
    Measure("most_alike_kmh", float, f"{_GAP}, from that driver"),
    Measure("twin_reaction_s", float, "The reaction time that was fitted to their twin"),
    Measure("held_out", str, "The drive that a twin was not shown, and then had to predict"),
    Measure("held_out_km", float, "Its length"),
    Measure("twin_held_out_kmh", float, f"{_GAP}, between that drive and the twin"),
    Measure("champion_held_out_kmh", float, f"{_GAP}, between that drive and the bundled champion"),
    Measure("enough_to_tell", bool, "Whether there was enough driving, and on a new route"),
]


class Styles:
    """Is shown the compared drivers' runs, and then the participants', one participant at a time.

    Only the latest participant's drives are held whole.
    """

    def __init__(self, trial: TrialFolder) -> None:
        self.rows: list[dict[str, Any]] = []
        self._trial, self._names = trial, [each.name for each in trial.design.compared_drivers()]
        self._benchmarks: dict[object, list[OwnDriving]] = defaultdict(list)
        self._runs: list[tuple[RunLabel, RecordedDrive]] = []

    def add(self, label: RunLabel, drive: RecordedDrive) -> None:
        if label.role in ("person", "stand_in"):
            self._runs.append((label, drive))
        elif label.analysed:
            speeds = own_driving(drive.journey, repack_fields(drive.trace[_SPEED_FIELDS]))
            self._benchmarks[_planned(label, drive)].append(speeds)

    def finish(self) -> None:
        runs, self._runs = self._runs, []
        if not (recordings := analysed(runs)):
            return
        label, drives = runs[0][0], [own_driving(each.journey, each.trace) for each in recordings]
        row: dict[str, Any] = dict.fromkeys(measure.column for measure in STYLE_COLUMNS)
        row |= vars(label) | style_of(drives) | {"distance_km": distance_km(drives)}
        if sum(drive.distance_m for drive in drives) >= LEAST_M:
            theirs = [self._benchmarks[_planned(*run)] for run in runs if run[0].analysed]
            gaps_kmh = [speed_gap_kmh(drives, own) for own in zip(*theirs, strict=True)]
            row["most_alike_kmh"], row["most_alike"] = min(zip(gaps_kmh, self._names, strict=True))
        twin = current_twin(self._trial.path / "participants" / label.participant_key, recordings)
        if twin and twin.twin and twin.brain.limits:
            row |= {"twin_reaction_s": twin.brain.limits.reaction_s, "enough_to_tell": False}
            if test := twin.twin.held_out:
                row |= {"held_out": test.name, "held_out_km": test.distance_km}
                row |= {"twin_held_out_kmh": test.twin_kmh, "enough_to_tell": test.is_enough}
                row["champion_held_out_kmh"] = test.champion_kmh
        self.rows.append(row)

    def for_page(self) -> dict[str, Any]:
        twinned = [row for row in self.rows if row["enough_to_tell"] is not None]
        told = [row for row in twinned if row["enough_to_tell"]]
        gaps = "twin_held_out_kmh", "champion_held_out_kmh"
        return {
            "terms": TERMS.values(),
            "rows": [
                [
                    row["participant"],
                    row["most_alike"] or UNKNOWN,
                    _figure(row["most_alike_kmh"], "km/h"),
                    *(term.text(row[name]) for name, term in TERMS.items()),
                ]
                for row in self.rows
            ],
            "twins": [
                [
                    row["participant"],
                    row["held_out"] or UNKNOWN,
                    "Yes" if row["enough_to_tell"] else "Too little driving to tell",
                    _figure(row["held_out_km"], "km"),
                    *(_figure(row[column], "km/h") for column in gaps),
                ]
                for row in twinned
            ],
            "told": len(told),
            "nearer": sum(row[gaps[0]] < row[gaps[1]] for row in told),
            "means": [_figure(mean_of(row[column] for row in told), "km/h") for column in gaps],
        }


def _planned(label: RunLabel, drive: RecordedDrive) -> object:
    """What the runs of one planned drive have in common."""
    return label.condition, label.repeat, drive.journey.seed


def _figure(value: float | None, unit: str) -> str:
    return UNKNOWN if value is None else f"{value:.1f} {unit}"
