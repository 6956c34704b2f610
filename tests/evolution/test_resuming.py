"""Saved evolutions under a railsim that has changed since."""

import json
import random
import shutil

import neat.reproduction
import pytest

from railsim.evolution import trainer
from railsim.evolution.breeding.checkpoint import RULES, Checkpoint
from railsim.evolution.breeding.genes import brain_of
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.evolution.runs.planning import extend_evolution, plan_evolution
from railsim.evolution.trainer import NEW_RULES, Trainer
from railsim.storage.champion import Champion


@pytest.fixture
def finished(tiny_experiment):
    Trainer(folder := plan_evolution(tiny_experiment, 0)).run(1)
    return folder


def files_in(folder):
    return {path: path.read_bytes() for path in folder.path.rglob("*.*")}


def test_a_version_1_checkpoint_holds_the_networks_that_it_did(fixtures_dir):
    folder = EvolutionFolder(fixtures_dir / "run-v1")
    network, checkpoint = folder.plan().experiment.network, folder.checkpoint()
    leader = brain_of(checkpoint.leader.genes.genes(network), network)
    assert leader == Champion.load(folder.champion_path).brain

    saved = json.loads((folder.path / "checkpoint.json").read_bytes())["population"]["genomes"]
    assert {str(k): [x[3] for x in g.links] for k, g in checkpoint.population.genomes.items()} == {
        key: [link[3] for link in genes["links"]] for key, genes in saved.items()
    }


def test_version_1s_hidden_nodes_stay_hidden(fixtures_dir):
    data = json.loads((fixtures_dir / "run-v1" / "checkpoint.json").read_bytes())
    data["leader"]["genes"] = {
        "nodes": [[21, 0, 0.5], [25, 1, 0.25]],
        "links": [[17, 25, False, 1.0], [25, 21, False, 2.0]],
    }
    network = EvolutionFolder(fixtures_dir / "run-v1").plan().experiment.network
    brain = brain_of(Checkpoint.from_data(data, "old").leader.genes.genes(network), network)
    assert list(brain.outputs) == ["brake"] and brain.hidden["h25"].activation == "gauss"
    ends = [(link.source, link.target) for link in brain.links]
    assert ends == [("next_speed_limit", "h25"), ("h25", "brake")]


def test_a_population_that_lacks_an_output_goes_on(tiny_experiment):
    fewer = tiny_experiment.varied(network={"outputs": ["throttle", "brake"]})
    Trainer(folder := plan_evolution(fewer, 0)).run(1)
    longer = tiny_experiment.varied(evolution={"generations": 12})
    folder.save_plan(folder.plan().model_copy(update={"experiment": longer}))
    Trainer(folder).run(1)
    assert len(folder.log()) == 12
    assert list(Champion.load(folder.champion_path).brain.outputs) == ["throttle", "brake"]


@pytest.mark.parametrize("rule", RULES)
def test_under_new_rules_the_championship_is_contested_afresh(cli, finished, monkeypatch, rule):
    old = finished.checkpoint()
    unbeatable = old.leader.model_copy(update={"validation_fitness": 1e6})
    finished.save_checkpoint(old.model_copy(update={"leader": unbeatable}))
    lost = shutil.copy(finished.champion_path, finished.path / "champions/generation-0000009.json")
    earlier = {path: path.read_bytes() for path in finished.champion_paths()[:-1]}
    monkeypatch.setattr(trainer, "RULES", RULES | {rule: RULES[rule] + 1})

    status, _, said = cli("evolve", "--resume", finished.path, "--generations", 7, "--workers", 1)
    assert status == 0 and NEW_RULES in " ".join(said.split())
    # The old champion is among the contenders, and here the rules have changed only in name.
    assert old.leader.validation_fitness - 1e-3 < finished.log()[4].champion_fitness < 1e6
    assert finished.champion_paths()[len(earlier)].name == "generation-0000005.json"
    assert all(path.read_bytes() == content for path, content in earlier.items())
    assert not lost.exists() and lost.with_stem(f"{lost.stem}-earlier-rules").exists()
    extend_evolution(finished, 8)
    assert not Trainer(finished).notice


def test_a_finished_run_keeps_its_figures_under_new_rules(finished, monkeypatch):
    before = files_in(finished)
    monkeypatch.setattr(trainer, "RULES", RULES | {"score": 99})
    monkeypatch.setattr(trainer, "FINAL_TEST_ROUTES", 11)
    Trainer(finished).run(1)
    assert files_in(finished) == before


def test_the_global_generator_and_neat_python_are_left_alone(tiny_experiment, finished):
    random.seed(1)
    before = random.getstate()
    Trainer(again := plan_evolution(tiny_experiment, 0)).run(1)
    assert random.getstate() == before and neat.reproduction.random is random
    assert again.checkpoint() == finished.checkpoint()
