"""What holds for every command: quick help, clear refusals, and output that says what it means."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from railsim.scenarios.bundled import find_file

CHECKOUT = Path(__file__).resolve().parents[2]
NAME = "[bold]Zoë[/red] :smile: 電車"
HEAVY = {"matplotlib", "neat", "numba", "numpy", "pydantic", "pygame", "rich", "scipy"}

# In each, BAD stands for a file or folder that the command has to read.
READING_COMMANDS = [
    "drive --against BAD",
    "drive --route BAD",
    "evaluate BAD",
    "evaluate reference --experiment BAD",
    "evaluate reference --route BAD",
    "evaluate reference --train BAD",
    "evolve --experiment BAD",
    "evolve --like BAD",
    "evolve --resume BAD",
    "evolve --route BAD",
    "export-route --out new.json --experiment BAD",
    "inspect BAD",
    "render BAD --at 1 --out new.png",
    "replay BAD",
    "replay reference --behind BAD",
    "running-time --route BAD",
    "study --seeds 1 --out new --experiment BAD",
    "style BAD",
    "transfer BAD",
    "trial check BAD",
    "trial report BAD",
    "trial run BAD --participant a --stand-in reference",
    "trouble BAD",
]
BAD_OPTIONS = [
    "evaluate reference --experiment ''",
    "evaluate reference --routes 0",
    "evaluate reference --seed -1",
    "evaluate reference --weather snow",
    "evaluate reference --train ''",
    "evolve --out ''",
    "evolve --generations 0",
    "evolve --generations 1e99",
    "evolve --workers many",
    "evolve --resume somewhere --seed 1",
    "evolve --sead 1",
]


@pytest.fixture
def named_champion(tmp_path, tiny_experiment):
    champion = json.loads(find_file("champion", "champion").read_bytes())
    champion |= {"name": NAME, "experiment": tiny_experiment.model_dump(mode="json")}
    (tmp_path / "named.json").write_text(json.dumps(champion), encoding="utf-8")
    return tmp_path / "named.json"


def python(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | variables
    return subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, check=True)


def test_help_imports_nothing_heavy():
    done = python("-X", "importtime", "main.py", "--help")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert b"evolve" in done.stdout and "typer" in imported and not imported & HEAVY


@pytest.mark.parametrize("command", READING_COMMANDS)
def test_a_bad_file_is_named_and_nothing_is_written(cli, command, tmp_path, saves, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("garbled [1].json").write_bytes(b"\x00\xff{")
    Path("folder.toml").mkdir()
    for bad in ("~missing é.drive", "garbled [1].json", "folder.toml", "long" * 80 + ".json"):
        status, out, said = cli(*(bad if word == "BAD" else word for word in command.split()))
        assert (status, out) == (2, "") and bad[:100] in said
    assert len(list(tmp_path.rglob("*"))) == 2 and not list(saves.iterdir())


@pytest.mark.parametrize("command", BAD_OPTIONS)
def test_a_bad_option_is_named(cli, command):
    status, out, said = cli(*shlex.split(command))
    assert (status, out) == (2, "") and command.split()[-2] in said


def test_a_tilde_that_the_shell_left_is_the_home_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    assert cli("export-route", "--out=~/line.json").status == 0
    assert cli("running-time", "--route=~/line.json").status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_the_folder_of_a_run_stands_for_its_champion(cli, fixtures_dir):
    run = fixtures_dir / "run-v1"
    by_folder, by_file = (cli("evaluate", x, "--routes", 1) for x in (run, run / "champion.json"))
    assert by_folder == by_file and by_folder.status == 0


def test_evolve_prints_only_json_and_can_add_generations(cli, tiny_experiment_file):
    _, out, said = cli("evolve", "--experiment", tiny_experiment_file, "--workers", 1, "--json")
    first = json.loads(out)
    assert first["generations"] == 4 and first["wall_s"] > 0 and "generation 4/4" in said
    resume = ("evolve", "--resume", Path(first["champion"]).parent, "--workers", 1, "--json")
    longer = json.loads(cli(*resume, "--generations", 6).out)
    assert longer["generations"] == 6 and longer["ticks"] > first["ticks"] > 0
    assert "--generations can only add" in cli(*resume, "--generations", 5).err


@pytest.mark.parametrize("command", ["evaluate", "inspect"])
def test_a_users_text_is_not_markup(cli, command, named_champion, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    status, out, _ = cli(command, named_champion, "--routes", 1)
    assert status == 0 and NAME in out


def test_a_console_without_unicode_still_gets_the_result(named_champion):
    done = python("main.py", "evaluate", named_champion, "--routes", 1, PYTHONIOENCODING="ascii")
    assert b"[bold]Zo\\xeb" in done.stdout and b"Mean score" in done.stdout
