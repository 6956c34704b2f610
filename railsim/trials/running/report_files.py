"""The files that a report writes into a trial's folder. One that someone has edited is kept."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from railsim.files.errors import UserError
from railsim.files.versioned import Document
from railsim.files.writing import claim, write_atomically, writing_to

REPORT_FILE = "report.html"
_LATER_TABLES = ("answers", "driver_runs", "effects", "styles")
TABLES = ("runs", "events", "ratings", "participants", "comparisons", "dictionary", *_LATER_TABLES)
TRACES_FOLDER = "traces"
REPORT_OUTPUTS = (REPORT_FILE, *(f"{table}.csv" for table in TABLES), TRACES_FOLDER)
EDITED_FOLDER = "edited"
_DIGESTS_FILE = ".report-files.json"


class _Digests(Document):
    KIND = "trial-report-files"

    files: dict[str, str]


class ReportFiles:
    """A context manager, which remembers what was written for the next report."""

    def __init__(self, folder: Path) -> None:
        self.kept: list[str] = []
        self._folder = folder
        self._digests: dict[str, str] = {}
        with suppress(UserError):  # without it, every file is taken as edited
            self._digests = dict(_Digests.load(folder / _DIGESTS_FILE).files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        present = {name: d for name, d in self._digests.items() if (self._folder / name).exists()}
        _Digests(files=present).save(self._folder / _DIGESTS_FILE)

    def write(self, name: str, write: Callable[[Path], None]) -> None:
        path = self._folder / name
        copy = self._keep_if_edited(name)
        write(path)
        self._digests[name] = _digest(path)
        if copy and _digest(copy) == self._digests[name]:
            copy.unlink()
        elif copy:
            self.kept.append(copy.relative_to(self._folder).as_posix())

    def keep_known_edits(self) -> None:
        """Before the report is deleted. The user's own files among the traces are kept too."""
        traces = (f"{TRACES_FOLDER}/{p.name}" for p in self._folder.glob(f"{TRACES_FOLDER}/*"))
        for name in (*REPORT_OUTPUTS, *traces):
            if self._digests or not self._is_from_the_first_release(name):
                self._keep_if_edited(name)

    def _is_from_the_first_release(self, name: str) -> bool:
        """It kept no digests, and wrote its page last."""
        path, page = self._folder / name, self._folder / REPORT_FILE
        is_its_own = path.is_file() and page.is_file() and path.stem not in _LATER_TABLES
        return is_its_own and path.stat().st_mtime <= page.stat().st_mtime

    def edits_that_may_hold(self, key: str) -> list[Path]:
        """All of them but other participants' traces, since a column may have been removed."""
        paths = sorted(self._folder.glob(f"{EDITED_FOLDER}/*"))
        return [p for p in paths if p.name.startswith(key) or not p.match("k????????????-*")]

    def _keep_if_edited(self, name: str) -> Path | None:
        path = self._folder / name
        if not path.is_file() or _digest(path) == self._digests.get(name):
            return None
        copy = claim(self._folder / EDITED_FOLDER / path.name)
        with writing_to(path):
            write_atomically(copy, path.read_bytes())
        return copy


def _digest(path: Path) -> str:
    with writing_to(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
