"""Reads the trains, lines and drivers that an experiment names, so that it can hold them whole."""

from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from railsim.files.checking import Checked
from railsim.files.errors import blaming
from railsim.files.reading import read_json
from railsim.paths import typed_path
from railsim.scenarios.bundled import find_champion_file, is_bundled, is_reference, typed_name
from railsim.scenarios.routes.route_file import checked_route, load_route_file
from railsim.scenarios.train import load_train


def refuse_ambiguous_names(table: Any, folder: Path) -> None:
    """For a file as it is first read. After that, a bundled name is always railsim's own."""
    kinds = {"based_on": "experiment", "train": "train", "trains_ahead": "champion"}
    for key, value in table.items() if isinstance(table, dict) else ():
        for each in value if isinstance(value, list) else [value]:
            if key in kinds and isinstance(each, str):
                with blaming(key):
                    typed_name(kinds[key], each, folder)
            refuse_ambiguous_names(each, folder)


def with_files_read(data: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Files become checked objects, which a merge takes whole."""
    read = dict(data)
    if isinstance(train := data.get("train"), str | PathLike):
        read["train"] = load_train(train if isinstance(train, str) else Path(train), folder)
    if isinstance(line := data.get("line"), str | PathLike):
        read["line"] = load_route_file(folder / typed_path(line))
    elif isinstance(line, dict) and "stops" in line:
        read["line"] = checked_route(line, "line")
    signalling = data.get("signalling")
    if isinstance(signalling, dict) and isinstance(
        ahead := signalling.get("trains_ahead"), list | tuple
    ):
        with blaming("signalling.trains_ahead"):
            held = [_held(driver, folder) for driver in ahead]
        read["signalling"] = signalling | {"trains_ahead": held}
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


def _held(driver: Any, folder: Path) -> Any:
    """A driver's file as a `HeldDriver`'s data. The names of railsim's own stay as they are."""
    if not isinstance(driver, str | PathLike):
        return driver
    driver = driver if isinstance(driver, str) else Path(driver)
    if is_reference(driver) or is_bundled("champion", driver):
        return driver
    path = find_champion_file(driver, folder)
    content = read_json(path)
    with suppress(KeyError, TypeError):  # or each convoy would hold all of those before it
        content["experiment"]["signalling"]["trains_ahead"] = []
    return {"file": path.name, "content": content}
