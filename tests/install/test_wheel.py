"""The wheel, unpacked away from the checkout under a path with spaces and accents."""

import json
import os
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import platformdirs
import pytest
from hatchling.builders.wheel import WheelBuilder

from railsim import paths

CHECKOUT = Path(__file__).resolve().parents[2]
OPENING_THE_WINDOW = """
import pygame
from railsim.ui.shell.window import open_window

def start(app):
    app.show("Watch")
    app.step([], 0.1)
    app.draw(picture := pygame.Surface(app.size))
    print(len(set(pygame.surfarray.array2d(picture).flat)))
    pygame.event.post(pygame.Event(pygame.QUIT))

open_window(start)
"""


def files_in(folder):
    found = (path for path in folder.rglob("[!.]*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in found if path.is_file()}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(scratch), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch / "Zoë's site packages")
    return scratch / "Zoë's site packages"


@pytest.fixture
def python(site, tmp_path):
    """Runs Python on the unpacked wheel, from an empty folder. Neither of them may be written."""

    def run(*arguments, **variables):
        before = files_in(site)
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(site)} | variables,
            capture_output=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        assert files_in(site) == before and not list(tmp_path.iterdir())
        return done.stdout

    return run


def test_it_holds_every_source_template_and_asset(site):
    assets = {"assets" / path for path in files_in(CHECKOUT / "assets")}
    assert files_in(site / "railsim") == files_in(CHECKOUT / "railsim") | assets
    (distribution,) = distributions(path=[str(site)])
    assert distribution.entry_points["railsim"].value == "railsim.cli:main"


def test_it_finds_its_own_assets_and_saves_among_the_users_data(site, python):
    show = "from railsim.paths import *; print(ASSETS_DIR, saves_dir(), sep='|', end='')"
    shown = python("-c", show, RAILSIM_SAVES="", PYTHONIOENCODING="utf-8").decode()
    assets, saves = map(Path, shown.split("|"))
    assert assets == site / "railsim" / "assets"
    assert saves == platformdirs.user_data_path("railsim", appauthor=False)


def test_it_opens_the_window(python):
    colours = int(python("-c", OPENING_THE_WINDOW).split()[-1])
    assert colours > 1000


def test_it_evolves_with_workers(python, saves, tiny_experiment_file):
    evolve = ("-m", "railsim", "evolve", "--experiment", tiny_experiment_file, "--workers", 2)
    champion = Path(json.loads(python(*evolve, "--json"))["champion"])
    assert champion.is_file() and champion.is_relative_to(saves)


def test_a_checkout_saves_beside_itself_unless_it_is_read_only(monkeypatch):
    monkeypatch.delenv(paths.SAVES_VARIABLE)
    monkeypatch.setattr(os, "access", lambda *_: True)
    assert paths.saves_dir() == CHECKOUT / "saves"
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert not paths.saves_dir().is_relative_to(CHECKOUT)
