"""An experiment inside a save lacks whatever settings were added after it was written."""

import json

import pytest

from railsim.files.errors import UserError
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.champion import Champion


@pytest.fixture
def saved(fixtures_dir):
    return json.loads((fixtures_dir / "champion-v1.json").read_bytes())


def test_a_missing_setting_or_section_takes_its_default_and_the_rest_is_kept(saved):
    settings, default = saved["experiment"], load_experiment()
    settings["world"] |= {"tick_s": 0.2, "weather": "fog"}
    del settings["world"]["dwell_s"], settings["faults"], settings["evolution"]["neat"]["elites"]
    read = Champion.from_data(saved, "old").experiment
    assert (read.world.dwell_s, read.faults) == (default.world.dwell_s, default.faults)
    assert read.evolution.neat.elites == default.evolution.neat.elites
    assert (read.world.weather, read.world.aws_window_s) == ("fog", 5 * 0.2)


def test_a_train_is_never_completed_from_another(saved):
    del saved["experiment"]["train"]["mass_t"]
    with pytest.raises(UserError, match=r"experiment\.train\.mass_t: this is missing"):
        Champion.from_data(saved, "old")
