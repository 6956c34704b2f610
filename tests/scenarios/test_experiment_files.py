import json
import shutil

import pytest
from railway_kit import bundled, line_data

from railsim.files.errors import UserError
from railsim.scenarios.bundled import find_file
from railsim.scenarios.experiments.experiment import Experiment, load_experiment
from railsim.storage.catalogue import open_driver, open_journey


def test_an_experiment_lists_only_what_it_changes(tmp_path):
    path = tmp_path / "foggy.toml"
    path.write_text('based_on = "night-shift"\n[world]\nweather = "fog"\n')
    experiment = load_experiment(path)
    assert (experiment.name, experiment.world.weather) == ("foggy", "fog")
    assert experiment.faults == bundled("night-shift").faults
    assert experiment.route == bundled().route


def test_files_are_found_beside_the_experiment_that_names_them(tmp_path):
    (tmp_path / "line.json").write_text(json.dumps(line_data((3000,))))
    shutil.copy(find_file("train", "railcar"), tmp_path / "unit.toml")
    shutil.copy(find_file("champion", "champion"), tmp_path / "leader.json")
    path = tmp_path / "mine.toml"
    path.write_text(
        'line = "line.json"\ntrain = "unit.toml"\n'
        '[signalling]\ntrains_ahead = ["leader.json", "reference"]\n'
    )
    journey = open_journey(load_experiment(path), 0)
    assert (journey.route.length_m, journey.train_name) == (3000, "Two-car diesel unit")
    assert len(journey.drivers_ahead) == 2


def test_a_lesson_finds_its_files_there_too_and_then_needs_them_no_more(tmp_path):
    (tmp_path / "line.json").write_text(json.dumps(line_data((3000,))))
    shutil.copy(find_file("train", "railcar"), tmp_path / "unit.toml")
    changes = 'changes = { train = "unit.toml", line = "line.json" }'
    (tmp_path / "mine.toml").write_text(f"[[evolution.lessons]]\nscenarios = 1\n{changes}")
    experiment = load_experiment(tmp_path / "mine.toml")
    shutil.rmtree(tmp_path)
    assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment
    journey = open_journey(experiment.varied(**experiment.evolution.lessons[0].changes), 0)
    assert (journey.route.length_m, journey.train_name) == (3000, "Two-car diesel unit")


def test_attention_cannot_be_both_sensed_and_chosen():
    with pytest.raises(UserError, match="'attention' cannot be both a sensor and an output"):
        bundled().varied(network={"sensors": ["current_speed", "attention"]})


def test_an_experiment_cannot_be_based_on_itself(tmp_path):
    path = tmp_path / "loop.toml"
    path.write_text('based_on = "loop.toml"\n')
    with pytest.raises(UserError, match="leads back"):
        load_experiment(path)


def test_tuning_changes_mutation_but_not_the_railway_or_the_population():
    paper = bundled("rail-003b")
    tuned = paper.tuned()
    assert tuned.evolution.neat == bundled().evolution.neat != paper.evolution.neat
    assert tuned.varied(evolution={"neat": paper.evolution.neat.model_dump()}) == paper


def test_a_journey_too_long_to_record_is_refused():
    endless = bundled().varied(world={"tick_s": 0.1}, route={"length_km": 999, "limits_kmh": [10]})
    with pytest.raises(UserError, match="limit of 2,000,000 ticks"):
        open_journey(endless, 0)


def test_a_name_that_starts_with_a_tilde_is_only_a_missing_file():
    with pytest.raises(UserError, match="~draft"):
        bundled().overridden(train="~draft.toml")


def test_an_experiment_holds_the_drivers_in_front(tmp_path, fixtures_dir):
    shutil.copytree(fixtures_dir / "run-v1", tmp_path / "run")
    shutil.copy(fixtures_dir / "champion-v1.json", tmp_path / "leader.json")
    (tmp_path / "convoy.toml").write_text(
        '[route]\nlength_km = 4\nstations = 1\n[signalling]\ntrains_ahead = ["leader.json"]\n'
        '[[evolution.lessons]]\nscenarios = 1\nchanges.signalling.trains_ahead = ["run"]\n'
    )
    saved = load_experiment(tmp_path / "convoy.toml").model_dump_json()
    names = [open_driver(tmp_path / name).driver.name for name in ("leader.json", "run")]
    shutil.rmtree(tmp_path)
    assert tmp_path.name not in saved
    experiment = Experiment.model_validate_json(saved)
    lesson = experiment.varied(**experiment.evolution.lessons[0].changes)
    assert [open_journey(each, 0).drivers_ahead[0] for each in (experiment, lesson)] == names


def test_a_driver_in_front_is_read_afresh_when_its_file_changes(tmp_path, fixtures_dir):
    data, path = json.loads((fixtures_dir / "champion-v1.json").read_bytes()), tmp_path / "a.json"
    for name in ("first", "second"):
        path.write_text(json.dumps(data | {"name": name}))
        experiment = bundled().varied(signalling={"trains_ahead": (path,)})
        assert open_journey(experiment, 0).drivers_ahead == (name,)


def test_the_train_ahead_in_a_first_release_save_keeps_its_driver(fixtures_dir):
    saved = json.loads((fixtures_dir / "champion-v1.json").read_bytes())["experiment"]
    ahead = {"trains_ahead": ["reference", "champion"]}
    saved["signalling"] |= ahead
    saved["evolution"]["lessons"][0]["changes"] = {"signalling": ahead}
    old = Experiment.model_validate(saved)
    assert old.signalling.trains_ahead == ("reference", "autopilot")
    lesson = old.varied(**old.evolution.lessons[0].changes)
    assert lesson.signalling.trains_ahead == ("reference", "autopilot")

    new = load_experiment().varied(signalling=ahead)
    assert Experiment.model_validate(new.model_dump(mode="json")) == new
    assert new.signalling.trains_ahead == ("reference", "champion")


def test_tuned_settings_suit_the_kind_of_driver():
    assert load_experiment("human").tuned() == load_experiment("human")
    assert load_experiment("rail-003").tuned().evolution.neat == load_experiment().evolution.neat
