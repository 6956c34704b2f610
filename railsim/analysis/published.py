"""The papers' champions, reconstructed from their tables, and opening any brain by name."""

from pathlib import Path

from railsim.driving.brain import Brain, Link, Node
from railsim.files.checking import Checked, check
from railsim.files.errors import UserError
from railsim.files.reading import read_toml
from railsim.scenarios.bundled import bundled_files, find_file, is_bundled, is_reference
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.catalogue import open_champion
from railsim.storage.champion import Champion


class _Reconstruction(Checked):
    name: str
    note: str
    experiment: str
    ranges: dict[str, tuple[float, float]]
    nodes: dict[str, Node]
    weights: dict[str, dict[str, float]]  # by target, then source


def brain_names() -> list[str]:
    return [*bundled_files("champion"), *bundled_files("connectome")]


def open_brain(name_or_path: str | Path) -> Champion:
    """A champion file, a bundled champion or a published connectome."""
    if is_bundled("connectome", name_or_path):
        return _reconstruct(find_file("connectome", name_or_path))
    if is_reference(name_or_path):
        raise UserError("the reference driver follows written rules, and has no brain to inspect")
    return open_champion(name_or_path, brain_names())


def _reconstruct(path: Path) -> Champion:
    tables = check(_Reconstruction, read_toml(path), path)
    experiment = load_experiment(tables.experiment)
    network = experiment.network
    brain = Brain(
        sensors=network.sensor_ranges() | tables.ranges,
        outputs={name: tables.nodes.get(name, Node()) for name in network.outputs},
        hidden={n: tables.nodes.get(n, Node()) for n in tables.weights if n not in network.outputs},
        links=tuple(
            Link(source=source, target=target, weight=weight)
            for target, sources in tables.weights.items()
            for source, weight in sources.items()
        ),
    )
    return Champion(name=tables.name, note=tables.note, brain=brain, experiment=experiment)
