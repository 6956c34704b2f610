"""Which file a word on the command line stands for."""

import json
import ntpath
import os
import shutil
from pathlib import Path

import pytest
import typer.main

from railsim import api
from railsim.cli import build_app, typed_paths
from railsim.files.errors import UserError
from railsim.paths import typed_path
from railsim.scenarios.bundled import find_file


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def on_windows(monkeypatch):
    """Gives the words that a command receives from a shell which expands nothing."""
    monkeypatch.setattr(typed_paths, "SHELL_EXPANDS", False)
    command = typer.main.get_command(build_app())
    return lambda *words: list(typed_paths.with_paths_settled(command, words))


@pytest.mark.parametrize("name", ["rail-003", "reference", "published-002"])
def test_a_run_folder_with_a_bundled_name_is_not_passed_over(cli, fixtures_dir, name):
    shutil.copytree(fixtures_dir / "run-v1", name)
    for command in (
        ["inspect", name],
        ["transfer", name],
        ["replay", "champion", "--behind", name],
    ):
        status, _, said = cli(*command)
        assert status == 2 and f"./{name} for yours, or bundled:{name} for" in said
    with pytest.raises(UserError, match="is also the folder"):
        api.record(name)
    Path("convoy.toml").write_text(f'[signalling]\ntrains_ahead = ["{name}"]')
    with pytest.raises(UserError, match="is also the folder"):
        api.load_experiment("convoy.toml")


def test_either_of_the_two_can_then_be_named(cli, fixtures_dir):
    shutil.copytree(fixtures_dir / "run-v1", "rail-003")
    own, bundled = (cli("evaluate", f"{x}rail-003", "--routes", 1) for x in ("./", "bundled:"))
    assert own.out.startswith("tiny seed") and bundled.out.startswith("Rail-003")
    assert cli("evaluate", "./rail-003", "--experiment", "rail-003", "--routes", 1).status == 0


def test_trials_trains_and_experiments_can_be_ambiguous_too(cli, fixtures_dir):
    shutil.copytree(fixtures_dir / "trial-v1", "demo")
    shutil.copy(find_file("train", "railcar"), "express")
    Path("night-shift").write_text("[route]\nstations = 2")
    assert "is also the folder" in cli("trial", "check", "demo").err
    assert "is also the file" in cli("evaluate", "reference", "--train=express").err
    assert "is also the file" in cli("evolve", "--experiment", "night-shift").err
    chosen = cli("evaluate", "bundled:reference", "--train=bundled:express", "--routes", 1)
    assert api.load_experiment().overridden(train="bundled:express").train.name in chosen.out


def test_a_folder_that_is_no_run_does_not_hide_a_bundled_driver(cli):
    Path("reference").mkdir()
    assert json.loads(cli("evaluate", "reference", "--routes", 1, "--json").out)["runs"]


def test_only_paths_are_expanded(on_windows, monkeypatch):
    monkeypatch.setenv("WHERE", "b")
    for name in ("a.json", "b.json", "c [1].json"):
        Path(name).write_text("{}")
    a, b, c = (f".{os.sep}{name}" for name in ("a.json", "b.json", "c [1].json"))
    for note in ("~5 years driving", "*.json", "$WHERE", "--out"):
        words = ["trial", "run", "demo", "--note", note, "--participant", "?.json"]
        assert on_windows(*words) == words
    assert on_windows("transfer", "--json", "*.json") == ["transfer", "--json", a, b, c]
    assert on_windows("transfer", "--route=[ab].json") == ["transfer", "--route", a, "--route", b]
    assert on_windows("evaluate", "$WHERE.json") == ["evaluate", "b.json"]
    assert on_windows("evaluate", "c [1].json") == ["evaluate", "c [1].json"]
    with pytest.raises(UserError, match=r"--route: takes one path, but \*\.json matches 3"):
        on_windows("evaluate", "reference", "--route", "*.json")


def test_a_tilde_that_starts_a_name_is_not_a_home_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(os.path, "expanduser", ntpath.expanduser)
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "me"))
    monkeypatch.setenv("USERNAME", "me")
    assert typed_path("~/a.toml") == tmp_path / "me" / "a.toml"
    for name in ("~draft.toml", "~drafts/a.toml"):
        assert typed_path(name) == Path(name)
