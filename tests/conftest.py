"""Settings and fixtures for every test: no display, no sound, and no real saves folder."""

import os
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from railsim.cli import main
from railsim.driving.drivers import ReferenceDriver
from railsim.paths import SAVES_VARIABLE
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.catalogue import open_journey

os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "MPLBACKEND": "Agg"}

_UNTIMED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=30, derandomize=True, **_UNTIMED)
settings.register_profile("thorough", max_examples=1500, derandomize=False, **_UNTIMED)
settings.load_profile("quick")

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(autouse=True)
def saves(tmp_path_factory, monkeypatch):
    """This test's own empty saves folder, which child processes inherit."""
    folder = tmp_path_factory.mktemp("saves")
    monkeypatch.setenv(SAVES_VARIABLE, str(folder))
    return folder


@pytest.fixture(scope="session")
def fixtures_dir():
    return FIXTURES


@pytest.fixture(scope="session")
def short_experiment():
    """The default railway on 6 km with two stations."""
    return load_experiment().varied(route={"length_km": 6, "stations": 2})


@pytest.fixture(scope="session")
def short_journey(short_experiment):
    return open_journey(short_experiment, 0)


@pytest.fixture(scope="session")
def short_run(short_journey):
    """The reference driver's finished run. It is shared, so `branch` it rather than change it."""
    return ReferenceDriver().drive(short_journey)


@pytest.fixture(scope="session")
def tiny_experiment_file():
    return FIXTURES / "tiny.toml"


@pytest.fixture(scope="session")
def tiny_experiment(tiny_experiment_file):
    """Four generations of 16 genomes on 3 km."""
    return load_experiment(tiny_experiment_file)


@pytest.fixture
def full_disk():
    """Inside `with full_disk(size):` the system refuses to let any file grow past `size` bytes."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limited(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, as in `cli("evaluate", "reference", "--routes", 2)`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Finished(ending.value.code or 0, *capsys.readouterr())

    return run
