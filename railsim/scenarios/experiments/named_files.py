"""Reads the trains and lines that an experiment names, so that it can hold them whole."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from railsim.files.checking import Checked
from railsim.paths import typed_path
from railsim.scenarios.bundled import is_bundled
from railsim.scenarios.routes.route_file import load_route_file
from railsim.scenarios.train import load_train


def with_files_read(data: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Files become checked objects, which a merge takes whole."""
    read = dict(data)
    if isinstance(train := data.get("train"), str | Path):
        read["train"] = load_train(train, folder)
    if isinstance(line := data.get("line"), str | Path):
        read["line"] = load_route_file(folder / typed_path(line))
    signalling = data.get("signalling")
    if isinstance(signalling, dict) and isinstance(ahead := signalling.get("trains_ahead"), list):
        read["signalling"] = signalling | {"trains_ahead": [_found(name, folder) for name in ahead]}
    evolution = data.get("evolution")
    if isinstance(evolution, dict) and isinstance(lessons := evolution.get("lessons"), list):
        read["evolution"] = evolution | {"lessons": [_lesson_read(x, folder) for x in lessons]}
    return read


def _lesson_read(lesson: Any, folder: Path) -> Any:
    """A lesson holds its files as plain data, so that its run resumes from any folder."""
    if not (isinstance(lesson, dict) and isinstance(given := lesson.get("changes"), dict)):
        return lesson
    changes = {
        key: value.model_dump(mode="json") if isinstance(value, Checked) else value
        for key, value in with_files_read(given, folder).items()
    }
    if isinstance(train := given.get("train"), str) and is_bundled("train", train):
        changes["train"] = train
    return lesson | {"changes": changes}


def _found(driver: Any, folder: Path) -> Any:
    """A champion file's full path, so that it is found from any folder. Names stay as they are."""
    is_file = isinstance(driver, str) and Path(driver).suffix
    return str((folder / typed_path(driver)).absolute()) if is_file else driver
