"""Brings the folders of several machines together. The sources are only read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from railsim.files.errors import UserError
from railsim.files.reading import read_bytes
from railsim.files.writing import write_atomically
from railsim.storage.recording import MAX_RECORDING_MB, RECORDING_SUFFIX
from railsim.trials.labels import MAX_LABEL_LENGTH, label_key
from railsim.trials.running.folder import TrialFolder, is_trial
from railsim.trials.running.participants import Participant, ParticipantFolder


class IdClash(UserError):
    """Two machines enrolled the same id."""


@dataclass
class Merged:
    """The ids that a merge affected."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        text = f"Merged: {len(self.added)} added, {len(self.updated)} updated."
        for what, ids in (("Renamed", self.renamed), ("Withdrawn elsewhere", self.withdrawn)):
            text += f" {what}: {', '.join(ids)}." if ids else ""
        return text


def merge(sources: Sequence[Path], into: Path, *, keep_both: bool = False) -> Merged:
    """Merging again changes nothing. A clash is refused before anything is written."""
    trials = [TrialFolder(path) for path in ([into] if is_trial(into) else []) + list(sources)]
    first = trials[0]
    for trial in trials:
        if differences := trial.design.differences_from(first.design):
            raise UserError(
                f"{trial.path} and {first.path} are different trials "
                f"(they differ in: {', '.join(differences)})"
            )
    merged = Merged()
    withdrawn = {key for trial in trials for key in trial.withdrawn_keys()}
    everyone = [each for trial in trials for each in trial.participants(merged.problems)]
    staying = [each for each in everyone if each.participant.key not in withdrawn]
    named = _named_apart(staying, keep_both)

    target = TrialFolder.for_design(into, first.design, first)
    with target.changing():
        present = {each.participant.key: each.participant.id for each in target.participants()}
        for key in sorted(withdrawn - target.withdrawn_keys()):
            merged.problems += [
                f"you edited {path}, so it is kept. Remove the withdrawn participant from it."
                for path in target.withdraw(key)
            ]
            merged.withdrawn += [present[key]] if key in present else []
        for source in staying:
            copy = target.place_for(named[source.participant.key])
            has_news = _copy_news(source, copy.path, merged.problems)
            if copy.participant.key not in present:
                copy.save()
                present[copy.participant.key] = name = copy.participant.id
                merged.added.append(name)
                merged.renamed += [name] if name != source.participant.id else []
            elif has_news and copy.participant.id not in merged.added + merged.updated:
                merged.updated.append(copy.participant.id)
    return merged


def _named_apart(folders: list[ParticipantFolder], keep_both: bool) -> dict[str, Participant]:
    """Each participant by key, with an id that nobody else has."""
    named: dict[str, Participant] = {}
    owners: dict[str, Path] = {}
    wanted = {label_key(folder.participant.id) for folder in folders}
    for path, participant in folders:
        if participant.key in named:
            continue
        name, number = participant.id, 1
        while label_key(name) in (owners if number == 1 else wanted | owners.keys()):
            if not keep_both:
                raise IdClash(
                    f"the id '{name}' was enrolled separately in {owners[label_key(name)]} and in "
                    f"{path.parents[1]}. If they are one person, withdraw one of the two."
                )
            number += 1
            name = f"{participant.id[: MAX_LABEL_LENGTH - 6]} ({number})"
        owners[label_key(name)] = path.parents[1]
        named[participant.key] = participant.model_copy(update={"id": name})
    return named


def _sizes(folder: Path, group: list[Path]) -> list[int]:
    paths = [folder / path.name for path in reversed(group)]
    return [path.stat().st_size if path.exists() else -1 for path in paths]


def _copy_news(source: ParticipantFolder, target: Path, problems: list[str]) -> bool:
    """Files have unique names, and a drive that has gone on has a longer journal or recording."""
    groups = [[path.with_suffix(RECORDING_SUFFIX), path] for path in source.journal_paths()]
    has_news = False
    for group in groups + [[path] for path in source.single_files()]:
        if _sizes(target, group) >= _sizes(source.path, group):
            continue
        try:
            # The journal is read first and written last, so it never runs ahead of its recording.
            contents = {path.name: read_bytes(path, MAX_RECORDING_MB) for path in reversed(group)}
        except UserError as error:
            problems.append(str(error))
            continue
        for path in group:
            write_atomically(target / path.name, contents[path.name])
        has_news = True
    return has_news
