"""Renaming, deleting and keeping the library's files."""

import json
from contextlib import suppress
from pathlib import Path

from railsim.files.errors import UserError
from railsim.files.reading import read_json
from railsim.files.writing import claim, file_stem, write_atomically
from railsim.storage.champion import Champion
from railsim.storage.library.entry import Entry, Home, champions_dir
from railsim.storage.neat_format import is_neat_network
from railsim.storage.recording import Recording

MAX_NAME_LENGTH = 200


def rename(entry: Entry, name: str) -> None:
    """The name is kept inside the file. The file's own name stays, so links to it hold."""
    _refuse_bundled(entry)
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError(f"A name needs from 1 to {MAX_NAME_LENGTH} characters")
    content = entry.load()
    if isinstance(content, Recording):
        content.save(entry.path, name)
        return
    if is_neat_network(data := read_json(entry.path)):  # it stays in neat-python's format
        data["metadata"].setdefault("railsim", {})["name"] = name
        write_atomically(entry.path, json.dumps(data, indent=2) + "\n")
        return
    paths = [entry.path]
    # An evolution keeps a second copy, which is the one that survives a better driver.
    for copy in sorted(entry.path.parent.glob("champions/generation-*.json"))[-1:]:
        with suppress(UserError):
            paths += (
                [copy] if entry.home is Home.EVOLUTION and Champion.load(copy) == content else []
            )
    for path in paths:
        content.model_copy(update={"name": name}).save(path)


def delete(entry: Entry) -> None:
    _refuse_bundled(entry)
    try:
        entry.path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot delete {entry.path}: {error.strerror}") from None


def keep(champion: Champion) -> Path:
    """Save a copy among the user's own champions, where no evolution will replace it."""
    wanted = champions_dir() / f"{file_stem(champion.name)}.json"
    content = champion.to_bytes(wanted, indent=1)
    write_atomically(path := claim(wanted), content)
    return path


def _refuse_bundled(entry: Entry) -> None:
    if entry.home is Home.BUNDLED:
        raise UserError(f"'{entry.name}' comes with railsim, so it cannot be changed")
