"""The manual's commands exist, and those in the first release's manual still run."""

import re
import shlex
from pathlib import Path

import pytest

from railsim.ui.shell import window

CHECKOUT = Path(__file__).parents[2]
FIRST_MANUAL = (CHECKOUT / "tests/fixtures/manual-0.1.0.md").read_text(encoding="utf-8")
FIRST_PAGES = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", FIRST_MANUAL, re.M | re.S))
# Added to a command, in which the last of a repeated option counts.
LESS_WORK = {
    "evaluate": "--routes 1",
    "evolve": "--generations 1 --workers 1",
    "inspect": "--routes 1",
    "render": "--size 320x180",
    "study": "--help",  # checks only the options, since tests/analysis runs whole studies
    "transfer": "--routes 1",
}


def commands_in(page):
    """The words after `railsim`, for each command in a block of code."""
    code = "".join(re.findall(r"^```\w*\n(.*?)^```", page, re.M | re.S)).replace("\\\n", "")
    return [
        shlex.split(line, comments=True)[1:] for line in re.findall(r"^railsim\b.*", code, re.M)
    ]


def test_every_command_and_option_in_the_manual_exists(cli):
    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]
    commands = [words for page in pages for words in commands_in(page.read_text(encoding="utf-8"))]
    assert len(commands) > 40
    assert [words for words in commands if cli(*words, "--help").status] == []


def test_the_first_releases_programs_run(tmp_path, monkeypatch):
    pytest.importorskip("gymnasium")
    monkeypatch.chdir(tmp_path)
    names = {}
    for program in re.findall(r"```python\n(.*?)```", FIRST_PAGES["api"], re.S):
        exec(program.replace("routes=20", "routes=2"), names)
    assert names["result"].summary.clean_share == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["agent.drive", "careful.drive"]


@pytest.mark.parametrize("page", sorted(FIRST_PAGES.keys() - {"api"}))
def test_the_first_releases_commands_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(window, "_run", lambda app, display: app.draw(display.surface()))
    commands = commands_in(FIRST_PAGES[page])
    assert commands
    for words in commands:
        less_work = LESS_WORK.get(words[0], "") if words else ""
        finished = cli(*words, *less_work.split())
        assert finished.status == 0, (words, finished.err)
