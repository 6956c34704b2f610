import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from railsim.analysis.study.measuring import measure_arms
from railsim.analysis.study.plan import add_arms, arm_of
from railsim.driving.drivers import ReferenceDriver
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.trainer import Trainer
from railsim.files.errors import UserError
from railsim.scenarios.builder import make_journey
from railsim.storage.catalogue import open_driver
from railsim.storage.champion import Champion
from railsim.twins import making
from railsim.twins.evolving import fitting
from railsim.twins.evolving.traits import traits_at
from railsim.twins.likeness import kept_drivers, runs_of, speed_gap_kmh
from railsim.twins.sources import sources_of, split_for_test
from tests.twins.twin_helpers import own, recorded, scripted, taken_over

SLOW = {"limit_share": 0.7, "braking_mps2": 0.25, "delay_s": 1.0}
FAST = {"margin_kmh": -8, "braking_mps2": 0.55}


def cut(recording, at_m):
    return recorded(recording.run().branch(int(recording.trace["position_m"].searchsorted(at_m))))


def test_on_new_routes_a_twin_drives_like_its_source_and_unlike_another():
    twin = making.make_twin([scripted(seed, **SLOW) for seed in range(3)], generations=40).champion
    slow, fast = (own(*(scripted(seed, **style) for seed in (7, 8))) for style in (SLOW, FAST))
    runs = runs_of(twin.driver(), slow)
    assert speed_gap_kmh(slow, runs) < 5 < 15 < speed_gap_kmh(fast, runs)
    assert twin.brain.limits.reaction_s == pytest.approx(1.0, abs=0.25)
    held_out = twin.twin.held_out
    assert (held_out.name, round(held_out.fitted_km)) == ("Drive 2", 6)
    assert held_out.twin_kmh < 6
    unseen = own(scripted(2, **SLOW))
    champion_kmh = speed_gap_kmh(unseen, runs_of(open_driver("champion").driver, unseen))
    assert held_out.champion_kmh == pytest.approx(champion_kmh, abs=0.01)


@pytest.mark.parametrize(("margin_kmh", "least_kmh", "most_kmh"), [(1, 0, 6), (-12, 12, 17)])
def test_down_a_long_hill_a_twin_speeds_only_as_its_source_would(
    monkeypatch, margin_kmh, least_kmh, most_kmh
):
    # Drives with no descent can leave a twin with traits that never brake to hold a speed.
    monkeypatch.setattr(fitting, "traits_at", lambda at: traits_at(0 * at)._replace(slack_mps=50))
    twin = making.make_twin([scripted(margin_kmh=margin_kmh)], generations=1).champion
    trace = twin.driver().drive(make_journey(twin.experiment, 4)).trace
    assert least_kmh < 3.6 * (trace["speed_mps"] - trace["limit_mps"]).max() < most_kmh


def test_the_held_out_drive_is_never_shown_to_the_twin_that_is_tested_on_it():
    drives = [scripted(0, **SLOW), scripted(1, **SLOW), scripted(2, **FAST)]
    origin = making.make_twin(drives, generations=20).champion.twin
    stranger = making.make_twin(drives[:2], generations=20).champion.driver()
    unseen = own(drives[2])
    expected_kmh = speed_gap_kmh(unseen, runs_of(stranger, unseen))
    assert origin.held_out.twin_kmh == pytest.approx(expected_kmh, rel=0.15)
    assert origin.held_out.twin_kmh > 15


def test_a_twin_does_not_depend_on_the_number_of_workers():
    made = [making.make_twin([scripted()], generations=4, workers=n).champion for n in (1, 3)]
    assert made[0].brain == made[1].brain


def test_the_command_saves_an_ordinary_champion_that_says_where_it_came_from(cli, tmp_path):
    scripted(driver="Ada").save(path := tmp_path / "ada.drive")
    told = json.loads(cli("evolve", "--like", path, "--generations", 3, "--json").out)
    twin = Champion.load(type(path)(told["champion"]))
    assert (twin.name, twin.generation) == ("Twin of Ada", None)
    assert twin.command == "railsim evolve --generations 3 --like ada.drive"
    assert "not evolved from nothing" in twin.note
    assert [(each.name, each.driver) for each in twin.twin.drives] == [("Drive 0", "Ada")]
    assert "too little driving" in told["twin"]["trust"]
    assert cli("evaluate", told["champion"], "--routes", 1).status == 0
    assert twin.name not in [driver.name for driver in kept_drivers()]


def test_a_study_refuses_a_twin_among_its_champions(tmp_path, tiny_experiment):
    (arm,) = add_arms(tmp_path, [arm_of(tiny_experiment, "own", [0])], 1)
    folder = plan_evolution(arm.experiment, 0, out=arm.run_folder(tmp_path, 0).path)
    Trainer(folder).run(1)
    making.make_twin([scripted()], generations=1).champion.save(folder.champion_paths()[-1])
    with ThreadPoolExecutor(1) as pool, pytest.raises(UserError, match="is a twin"):
        measure_arms(tmp_path, [arm], pool)


def test_the_command_takes_a_shells_wildcard_and_never_replaces_a_champion(cli, tmp_path):
    paths = [tmp_path / f"{seed}.drive" for seed in range(2)]
    for seed, path in enumerate(paths):
        scripted(seed).save(path)
    command = "evolve", "--like", *paths, "--generations", 2, "--out", tmp_path / "twin"
    told = cli(*command).out
    assert "from 2 drives" in told
    assert "scripted drivers only" in told
    again = cli(*command)
    assert (again.status, "already has a champion.json" in again.err) == (2, True)
    assert "after --like" in cli("evolve", paths[0]).err


def test_a_released_recording_gives_a_twin_and_a_short_one_a_message(cli, fixtures_dir):
    def evolve(name):
        return cli("evolve", "--like", fixtures_dir / name, "--generations", 3)

    assert "A twin of reference, from 1 drive (3.0 km)" in evolve("recording-v1.drive").out
    refused = evolve("recording-v1-interrupted.drive")
    assert (refused.status, "too little driving" in refused.err) == (2, True)


def test_the_user_is_told_what_was_done_with_awkward_drives():
    whole, program = scripted(driver="Ada"), recorded(ReferenceDriver().drive(scripted(1).journey))
    drives = [whole, whole, cut(scripted(2), 100), cut(scripted(3), 900), taken_over(1200), program]
    sources, notices = sources_of(drives)
    assert [round(each.drive.distance_m, -3) for each in sources] == [3000, 1000, 2000, 3000]
    for words in ("given twice", "left out", "person's part", "unfinished", "(Ada and script)"):
        assert sum(words in notice for notice in notices) == 1
    with pytest.raises(UserError, match="too little driving"):
        sources_of([taken_over(2850)])


def test_aborted_and_shared_drives_are_followed_only_where_the_person_drove():
    drives = [cut(scripted(1, **SLOW), 1500), taken_over(1000, **SLOW)]
    origin = making.make_twin(drives, generations=30).champion.twin
    assert origin.fitted.twin_kmh < 5
    assert "too little driving" in origin.trust


def test_what_is_held_out_is_a_new_route_where_there_is_one():
    def split(*recordings):
        return split_for_test(sources_of(recordings)[0])

    assert split(scripted()) is None
    assert split(scripted(1), scripted(0), scripted(0, **SLOW)).name == "Drive 1"
    assert not split(scripted(0), scripted(0, **SLOW)).is_new_route
    lone = split(scripted(0, 10.0))
    assert lone.shown[0].own_marks.max() < lone.held_out.own_marks.min()
    assert lone.held_out.distance_m == pytest.approx(2500, abs=30)
