import json
import re
from pathlib import Path

import numpy as np
import pytest
from railway_kit import STANDARD_SENSORS, card_of, line_data

from railsim import api
from railsim.api.policy import ChampionPolicy


class AsController:
    """A champion that sees the railway only through the controller's readings."""

    def __init__(self):
        self.policy = ChampionPolicy()
        self.reset = self.policy.reset

    def __call__(self, readings):
        throttle, brake, emergency, acknowledge, attention = self.policy(list(readings.values()))
        return api.Controls(throttle, brake, emergency > 0.5, acknowledge > 0.5, attention)


def test_a_controller_is_scored_exactly_like_a_champion():
    controller = AsController()
    short = controller.policy.experiment.varied(route={"length_km": 6, "stations": 2})
    assert api.evaluate(controller, short, routes=3) == api.evaluate("champion", short, routes=3)


def test_the_call_agrees_with_the_command(cli):
    printed = cli("evaluate", "reference", "--routes", 2, "--seed", 5, "--weather", "fog", "--json")
    runs = api.evaluate("reference", routes=2, seed=5, weather="fog").runs
    assert json.loads(printed.out)["runs"] == [card.model_dump(mode="json") for card in runs]


def test_a_controller_is_told_only_the_sensors_and_cannot_pass_for_a_person(short_experiment):
    told = []

    def pretender(readings):
        told.append(readings)
        return api.Controls(brake=1, attention=0, by_person=True)

    trace = api.record(pretender, short_experiment).trace
    assert set(told[0]) <= set(STANDARD_SENSORS)
    assert all(0 <= value <= 1 for readings in told for value in readings.values())
    assert not trace["by_person"].any()
    assert (trace["effective_attention"][1:] == 0).all()


def test_a_controller_is_reset_before_each_run(short_experiment):
    class Counter:
        resets = 0

        def reset(self):
            self.resets += 1

        def __call__(self, readings):
            return api.Controls()

    api.evaluate(counter := Counter(), short_experiment, routes=3)
    assert counter.resets == 3


@pytest.mark.parametrize(
    ("result", "message"),
    [(None, "must return Controls, not None"), (api.Controls(float("nan")), "must be finite")],
)
def test_a_faulty_controller_is_told_so(short_experiment, result, message):
    with pytest.raises(api.UserError, match=message):
        api.evaluate(lambda readings: result, short_experiment)


def test_a_route_and_a_train_are_given_as_plain_paths(tmp_path):
    (path := tmp_path / "line.json").write_text(json.dumps(line_data((3000,))))
    recording = api.record("reference", route=str(path), train="railcar")
    assert recording.journey.train_name == "Two-car diesel unit"
    assert 0 < api.running_time(str(path), "railcar").running_time_s < recording.trace[-1].time_s


def test_the_manuals_examples_run_and_its_controller_drives_cleanly(tmp_path, monkeypatch):
    pytest.importorskip("gymnasium")
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example.replace("routes=20", "routes=2"), names)
    assert names["result"].summary.clean_share == 1
    replayed = api.load_recording("careful.drive")
    assert card_of(replayed.run()) == replayed.scorecard() == names["result"].runs[1]


@pytest.mark.parametrize("three", [3.0, np.int64(3), np.float32(3)])
def test_a_seed_is_its_value_whatever_its_type(short_experiment, three):
    (expected,) = api.evaluate("reference", short_experiment, routes=1, seed=3).runs
    assert api.record("reference", short_experiment, seed=three).scorecard() == expected
    assert api.evaluate("reference", short_experiment, routes=1.0, seed=three).runs == [expected]


@pytest.mark.parametrize(
    "wrong",
    [
        *({"seed": seed} for seed in (3.5, "3", True, None, -1, float("nan"), float("inf"))),
        *({"routes": routes} for routes in (2.5, "2", 0)),
        *({key: value} for key in ("experiment", "route", "train", "weather") for value in (0, [])),
        {"least_energy": "no"},
        *({"driver": driver} for driver in (None, 7, b"reference", dict)),
        {"driver": lambda readings: api.Controls(throttle="full")},
        {"driver": lambda readings: api.Controls(emergency="no")},
    ],
)
def test_an_argument_of_the_wrong_type_is_refused(wrong):
    with pytest.raises(api.UserError):
        api.evaluate(**({"driver": "reference", "routes": 1} | wrong))
