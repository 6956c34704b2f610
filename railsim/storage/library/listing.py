"""Every champion and recorded drive that the user has, listed quickly however many there are."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from railsim.paths import saves_dir
from railsim.scenarios.bundled import bundled_files
from railsim.storage.catalogue import driver_names
from railsim.storage.library.entry import (
    Entry,
    Home,
    champions_dir,
    check_fully,
    read_entry,
    usual_order,
)
from railsim.storage.recording import RECORDING_SUFFIX, recordings_dir

Stamp = tuple[int, int]
"""When a file last changed, and its size."""
MOST_BYTES_CHECKED_UNASKED = 2 * 2**20
"""A larger file would stall a frame, so it is checked when it is selected."""
CHOICES_READ_FOR_S = 0.25
"""Of thousands of champions, a list offers the newest that can be read in this time."""


class Library:
    """`refresh` finds the files; `read` and `check` then go through them a few at a time.

    A file is listed from a glance at its figures. Once all are listed, each is checked in full.
    """

    def __init__(self) -> None:
        self._known: dict[str, tuple[Stamp, Entry | None]] = {}
        self._unread: list[tuple[str, Stamp, Home]] = []
        self._unchecked: list[Entry] = []

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entry in self._known.values() if entry]

    @property
    def unread_count(self) -> int:
        return len(self._unread)

    def refresh(self, with_former_champions: bool = False, with_drives: bool = True) -> None:
        """Forget the files that have gone or changed. The newest will be read first."""
        known, self._known, self._unread = self._known, {}, []
        for path, home in _files(with_former_champions):
            if not with_drives and path.lower().endswith(RECORDING_SUFFIX):
                continue
            stamp = _stamp(path)
            if path in known and known[path][0] == stamp:
                self._known[path] = known[path]
            else:
                self._unread.append((path, stamp, home))
        self._unread.sort(key=lambda file: (file[2] is Home.BUNDLED, file[1]))
        self._unchecked = []
        for stamp, entry in self._known.values():
            self._queue_check(stamp, entry)

    def read(self, budget_s: float) -> bool:
        """List more files for about this long, and return whether there were any."""
        deadline_s, had_work = time.perf_counter() + budget_s, bool(self._unread)
        while self._unread:
            path, stamp, home = self._unread.pop()
            entry = read_entry(Path(path), home)
            self._known[path] = stamp, entry
            self._queue_check(stamp, entry)
            if time.perf_counter() > deadline_s:
                break
        return had_work

    def check(self, budget_s: float) -> bool:
        """Check more files for about this long, and return whether there is news of any."""
        deadline_s, has_news = time.perf_counter() + budget_s, False
        while self._unchecked and time.perf_counter() <= deadline_s:
            entry = self._unchecked.pop()
            score = entry.score  # an interrupted drive has none until its trace is read
            has_news |= check_fully(entry) is None or entry.score != score
        return has_news

    def _queue_check(self, stamp: Stamp, entry: Entry | None) -> None:
        if entry and not entry.is_checked and stamp[1] <= MOST_BYTES_CHECKED_UNASKED:
            self._unchecked.append(entry)


def driver_choices() -> dict[str | Path, str]:
    """Every driver to offer in a list, with its caption: bundled ones, then the user's own."""
    library = Library()
    library.refresh(with_drives=False)
    library.read(CHOICES_READ_FOR_S)
    choices: dict[str | Path, str] = {name: name for name in driver_names()}
    taken = set(driver_names())
    for entry in sorted(library.entries, key=usual_order):
        if entry.home is not Home.BUNDLED and not entry.problem:
            where = entry.evolution_folder or entry.path
            choices[entry.path] = (
                f"{entry.name} ({where.name})" if entry.name in taken else entry.name
            )
            taken.add(entry.name)
    return choices


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - making a Path costs more than the call
    except OSError:
        return 0, 0  # reading it will say what is wrong
    return status.st_mtime_ns, status.st_size


def _files(with_former_champions: bool) -> Iterator[tuple[str, Home]]:
    """Other folders among the saves, such as those of trials, are not the library's to change."""
    for path in bundled_files("champion").values():
        yield str(path), Home.BUNDLED
    saves = saves_dir()
    shelves = champions_dir(), recordings_dir()
    for folder, subfolders, names in os.walk(saves):
        place = Path(folder)
        if place != saves and "run.json" in names:
            subfolders.clear()
            if "champion.json" in names:
                yield str(place / "champion.json"), Home.EVOLUTION
            if with_former_champions:
                for path in sorted(place.glob("champions/generation-*.json"))[:-1]:
                    yield str(path), Home.EVOLUTION
        elif place == saves or any(place.is_relative_to(shelf) for shelf in shelves):
            for name in names:
                if name.lower().endswith((".json", RECORDING_SUFFIX)) and not name.startswith("."):
                    yield f"{folder}{os.sep}{name}", Home.SAVED
        elif place != saves / "runs":
            subfolders.clear()
