import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from railsim import api
from railsim.api.policy import ChampionPolicy

gymnasium = pytest.importorskip("gymnasium")
env_checker = pytest.importorskip("gymnasium.utils.env_checker")

STAND = np.array([0, 1, 0, 0, 1], np.float32)


def make(**settings):
    return gymnasium.make("railsim.api.gym:railsim/Railway-v0", **settings)


def play(environment, policy, seed):
    observation, _ = environment.reset(seed=seed)
    total, terminated, truncated = 0.0, False, False
    while not (terminated or truncated):
        observation, reward, terminated, truncated, info = environment.step(policy(observation))
        total += reward
    return total, truncated, info["scorecard"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("experiment", ["railsim", "human", "night-shift-human", "rail-002"])
def test_gymnasiums_own_checks_pass(experiment):
    env_checker.check_env(make(experiment=experiment, render_mode="rgb_array").unwrapped)


def test_a_champion_gets_the_same_scorecard_as_in_evaluate():
    policy = ChampionPolicy("champion")
    environment = make(experiment=policy.experiment, purpose="test")
    for card in api.evaluate("champion", routes=2, seed=3).runs:
        policy.reset()
        total, _, scorecard = play(environment, policy, card.seed)
        assert scorecard == card.model_dump()
        assert total == pytest.approx(sum(card.items.values()))
    assert environment.unwrapped.recording().scorecard() == card


def test_agents_train_on_routes_that_evaluate_never_uses(short_experiment):
    _, _, trained_on = play(make(experiment=short_experiment), lambda _: STAND, 0)
    (tested_on,) = api.evaluate("reference", short_experiment, routes=1).runs
    assert trained_on["timetable_s"] != tested_on.timetable_s


def test_unseeded_resets_follow_the_last_seed():
    def routes():
        environment = make()
        return [environment.reset(seed=seed)[1]["route"] for seed in (4, None, None)]

    assert routes() == routes()
    assert len(set(routes())) == 3


@pytest.mark.parametrize(("max_ticks", "outcome"), [(220, "out_of_time"), (0, "stalled")])
def test_only_the_time_limit_truncates(max_ticks, outcome):
    brief = api.load_experiment().varied(
        world={"max_ticks": max_ticks},
        route={"length_km": 0.6, "stations": 1},
        signalling={"held_reds_per_50_km": 0},
    )
    environment = make(experiment=brief)
    _, truncated, scorecard = play(environment, lambda _: STAND, 0)
    assert (scorecard["outcome"], truncated) == (outcome, outcome == "out_of_time")
    with pytest.raises(api.UserError, match="the run is over"):
        environment.step(STAND)


def test_mistakes_are_named():
    with pytest.raises(api.UserError, match="did you mean 'test'"):
        make(purpose="tests")
    for wrong in ({"view": "brain"}, {"width": 10**6}, {"height": "tall"}):
        with pytest.raises(api.UserError, match=next(iter(wrong))):
            make(**wrong)
    with pytest.raises(api.UserError, match="not a network"):
        ChampionPolicy("reference")
    environment = make().unwrapped
    environment.reset()
    with pytest.raises(api.UserError, match="5 numbers"):
        environment.step([1.0, 0.0])
    for action in (["a"] * 5, [1, [0], 0, 0, 1], None, [0, 0, float("nan"), 0, 1]):
        with pytest.raises(api.UserError, match="5 numbers"):
            environment.step(action)
    with pytest.raises(api.UserError, match="seed must be a whole number"):
        environment.reset(seed="3")


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_goes_on_exactly_as_the_original_does(short_experiment, fixtures_dir, twin_of):
    def finish(environment, policy, observation):
        for _ in range(5000):
            observation, _, _, _, info = environment.step(policy(observation))
            if info:
                return info["scorecard"]
        raise AssertionError("the episode never ends")

    policy = ChampionPolicy(fixtures_dir / "champion-v1.json")
    settings = {"network": policy.experiment.network, "driver": {"limits": {"reaction_s": 1}}}
    environment = make(experiment=short_experiment.varied(**settings))
    observation, _ = environment.reset(seed=np.int64(1))
    for _ in range(50):
        observation = environment.step(policy(observation))[0]
    twins = twin_of((environment, policy))
    original = finish(environment, policy, observation)
    assert finish(*twins, observation) == original and original["distance_m"] > 100


@pytest.mark.parametrize("view", ["cab", "outside", "track"])
def test_frames_show_the_episode_as_it_goes(short_experiment, view):
    settings = {"view": view, "width": 320, "height": 200, "weather": "clear"}
    environment = make(experiment=short_experiment, render_mode="rgb_array", **settings)
    environment.reset(seed=0)
    first = environment.render()
    for _ in range(60):
        environment.step(np.array([1, 0, 0, 0, 1], np.float32))
    later, of_copy = environment.render(), copy.deepcopy(environment).render()
    assert (first.shape, first.dtype) == ((200, 320, 3), np.uint8)
    assert len(np.unique(later.reshape(-1, 3), axis=0)) > 50
    of_copy_differs, moved = (np.abs(x - later.astype(int)).mean() for x in (of_copy, first))
    assert of_copy_differs < moved / 3  # a copy's sky is fresher
    environment.reset(seed=1)
    assert (environment.render() != first).any(axis=2).mean() > 0.02


def test_an_environment_that_is_not_drawn_does_not_load_the_window():
    script = (
        "import sys, gymnasium; "
        "e = gymnasium.make('railsim.api.gym:railsim/Railway-v0', render_mode='rgb_array'); "
        "e.reset(); sys.exit('pygame' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])


def test_agents_and_controllers_have_the_experiments_limits_and_a_policy_its_own(
    tmp_path, fixtures_dir
):
    short = {"length_km": 4, "stations": 1}
    human = api.load_experiment("human").varied(route=short)
    full = np.array([1, 0, 0, 0, 1], np.float32)
    environment = make(experiment=human, purpose="test")
    assert {"stop_urgency", "braking_demand"} & set(environment.unwrapped.sensor_names) == {
        "stop_urgency"
    }
    play(environment, lambda _: full, 0)
    by_agent = environment.unwrapped.recording().trace
    slow = human.varied(driver={"limits": {"reaction_s": 4}})
    usual, slowed = (api.record(lambda _: api.Controls(1.0), x).trace for x in (human, slow))
    assert np.array_equal(usual["throttle"], by_agent["throttle"])
    assert 1 < usual["throttle"].argmax() < slowed["throttle"].argmax() - 3

    data = json.loads((fixtures_dir / "champion-v1.json").read_bytes())
    data["brain"]["limits"] = {"reaction_s": 1.2}
    data["experiment"]["route"] |= short
    (path := tmp_path / "limited.json").write_text(json.dumps(data))
    policy = ChampionPolicy(path)
    _, _, scorecard = play(make(experiment=policy.experiment, purpose="test"), policy, 2)
    assert scorecard == api.evaluate(path, routes=1, seed=2).runs[0].model_dump()
