"""Which of some recordings a twin can learn from, and which of them it is tested on."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from railsim.files.errors import UserError
from railsim.sim.state import Outcome
from railsim.storage.recording import RECORDING_SUFFIX, Recording, load_recording
from railsim.storage.twin_origin import (
    ENOUGH_FITTED_KM,
    ENOUGH_HELD_OUT_KM,
    MAX_DRIVES,
    SourceDrive,
)
from railsim.twins.own_driving import OwnDriving, distance_km, own_driving

LEAST_M = 300.0
MOST_KM = 100.0
"""Of any one journey, from its origin."""
HELD_OUT_SHARE = 0.25


class Source(NamedTuple):
    recording: Recording
    drive: OwnDriving

    @property
    def driver(self) -> str:
        """Of a shared drive's drivers, the person is named first."""
        names = self.recording.header.driver.strip() or "an unnamed driver"
        return names.split(" and ")[0] if self.drive.is_shared else names

    def described(self) -> SourceDrive:
        header = self.recording.header
        return SourceDrive(
            name=header.name,
            driver=self.driver,
            by_person=self.drive.by_person,
            created=header.created,
            distance_km=round(self.drive.distance_m / 1000, 3),
        )


class Split(NamedTuple):
    shown: list[OwnDriving]
    held_out: OwnDriving
    name: str
    is_new_route: bool


def load_recordings(paths: Iterable[Path]) -> list[Recording]:
    """A folder stands for the recordings in it."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
        elif inside := [p for p in path.iterdir() if p.suffix.lower() == RECORDING_SUFFIX]:
            files += sorted(p for p in inside if not p.name.startswith("."))
        else:
            raise UserError(f"{path}: this folder has no recordings ({RECORDING_SUFFIX} files)")
    _refuse_too_many(len(files))
    return [load_recording(path) for path in files]


def _refuse_too_many(count: int) -> None:
    if count > MAX_DRIVES:
        raise UserError(f"{count} recordings are more than the limit of {MAX_DRIVES}")


def sources_of(recordings: Sequence[Recording]) -> tuple[list[Source], list[str]]:
    """Those with enough driving in them, and what the user should know about the choice."""
    _refuse_too_many(len(recordings))
    distinct = {
        (_route_of(each), each.trace["position_m"].tobytes()): each for each in recordings
    }.values()
    whole = [Source(each, own_driving(each.journey, each.trace)) for each in distinct]
    cut = [Source(each.recording, each.drive.between(0, 1000 * MOST_KM)) for each in whole]
    sources = [each for each in cut if each.drive.distance_m >= LEAST_M]
    if not sources:
        raise UserError(
            f"There is too little driving: a drive needs at least {LEAST_M:.0f} m by one driver "
            f"in its first {MOST_KM:.0f} km, and the longest here has "
            f"{max((each.drive.distance_m for each in cut), default=0):.0f} m"
        )
    counts = {
        "given twice, and counted once": len(recordings) - len(whole),
        f"left out, for having under {LEAST_M:.0f} m of the driver's own": len(cut) - len(sources),
        "shared with a program, so only the person's part is used": sum(
            each.drive.is_shared for each in sources
        ),
        "left unfinished, and used as far as the train got": sum(
            each.recording.trace[-1].outcome == Outcome.RUNNING.value for each in sources
        ),
        f"cut to the first {MOST_KM:.0f} km": sum(
            each.recording.trace[-1].position_m > 1000 * MOST_KM for each in sources
        ),
    }
    notices = [
        f"{count} drive{' was' if count == 1 else 's were'} {what}."
        for what, count in counts.items()
        if count
    ]
    if len({(each.driver.casefold(), each.drive.by_person) for each in sources}) > 1:
        notices.append(
            f"The drives are by different drivers ({drivers_of(sources)}), and are blended."
        )
    return sources, notices


def drivers_of(sources: Sequence[Source]) -> str:
    names = list({each.driver.casefold(): each.driver for each in sources}.values())
    return (" and ".join(names) if len(names) <= 3 else f"{len(names)} drivers")[:150]


def split_for_test(sources: Sequence[Source]) -> Split | None:
    """Holds out a drive, or the end of a lone one that is long enough."""
    drives = [each.drive for each in sources]
    if len(sources) > 1:
        routes = [_route_of(each.recording) for each in sources]
        total_km = distance_km(drives)

        def merit(index: int) -> tuple[bool, bool, bool, int]:
            km = drives[index].distance_m / 1000
            is_most = km > 0.6 * total_km
            return not is_most, km >= ENOUGH_HELD_OUT_KM, routes.count(routes[index]) == 1, index

        _, _, is_new_route, chosen = max(map(merit, range(len(sources))))
        held_out = drives.pop(chosen)
        return Split(drives, held_out, sources[chosen].recording.header.name, is_new_route)
    if distance_km(drives) < ENOUGH_FITTED_KM + ENOUGH_HELD_OUT_KM:
        return None
    drive = drives[0]
    tick = drive.runs_m.cumsum().searchsorted((1 - HELD_OUT_SHARE) * drive.distance_m)
    at_m, name = drive.trace[tick].position_m, f"the end of {sources[0].recording.header.name}"
    return Split([drive.between(0, at_m)], drive.between(at_m + 1e-6, np.inf), name, True)


def _route_of(recording: Recording) -> bytes:
    route = recording.journey.route
    return np.concatenate([route.stops_m, *route.limits_mps, *route.gradients]).tobytes()
