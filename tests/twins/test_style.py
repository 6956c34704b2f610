import json

import pytest

from railsim.driving.drivers import ReferenceDriver
from railsim.driving.run import Run
from railsim.scenarios.builder import make_journey
from railsim.storage.catalogue import open_driver
from railsim.twins.likeness import kept_drivers, most_alike, speed_gap_kmh
from railsim.twins.reaction import reaction_of
from railsim.twins.style import TERMS, style_of
from tests.twins.twin_helpers import own, railway, recorded, scripted, taken_over


def style(**script):
    return style_of(own(*(scripted(seed, **script) for seed in range(3))))


@pytest.mark.parametrize(("margin_kmh", "braking_mps2"), [(12, 0.25), (-6, 0.55)])
def test_a_scripted_margin_and_braking_come_back(margin_kmh, braking_mps2):
    found = style(margin_kmh=margin_kmh, braking_mps2=braking_mps2)
    assert found["margin_kmh"] == pytest.approx(margin_kmh, abs=1.5)
    assert 0.75 * braking_mps2 < found["braking_mps2"] < braking_mps2  # the script eases into it
    # The magnet is 158 m from where the script aims to stand.
    assert found["red_magnet_kmh"] == pytest.approx(3.6 * (2 * braking_mps2 * 158) ** 0.5, rel=0.2)


def test_a_drive_too_short_to_settle_gives_its_gap_at_top_speed():
    run = scripted(length_km=1.0).run()
    top = int(run.trace["speed_mps"].argmax())
    gap_kmh = 3.6 * (run.trace[top].limit_mps - run.trace[top].speed_mps)
    before_the_platform = run.branch(top + 20)  # along which the speed does settle
    assert style_of(own(before_the_platform))["margin_kmh"] == pytest.approx(gap_kmh)
    assert gap_kmh > 5  # where a steady speed would have shown the script's 3
    assert style_of(own(run.branch(top - 2)))["margin_kmh"] is None


def test_each_habit_moves_its_own_term():
    usual = style()
    assert style(braking_mps2=0.25)["braking_point_m"] > 1.3 * usual["braking_point_m"]
    assert style(coast_from_m=2000)["coasting_percent"] > usual["coasting_percent"] + 15
    assert style(shake=0.15)["handle_moves_per_min"] > 1.4 * usual["handle_moves_per_min"]


@pytest.mark.parametrize("delay_s", [0.0, 0.5, 0.7, 1.0, 1.2, 1.5])
def test_a_persons_delay_comes_back_within_a_quarter_of_a_second(delay_s):
    assert style(delay_s=delay_s)["reaction_s"] == pytest.approx(delay_s, abs=0.22)


def test_a_programs_reaction_is_split_into_its_alert_time_and_its_slowing():
    slow = railway().varied(driver={"limits": {"reaction_s": 0.9, "slowing": 0.5}})
    reaction = reaction_of(own(ReferenceDriver().drive(make_journey(slow, 0))))
    assert (reaction.alert_s, reaction.slowest_s) == pytest.approx((0.9, 1.35))
    assert reaction.alert_s < reaction.mean_s <= reaction.slowest_s


def test_with_no_horn_the_reaction_is_taken_from_setting_off():
    recording = scripted(delay_s=1.0)
    before_horn = recording.run().branch(int(recording.trace["horns"].searchsorted(1)) - 1)
    reaction = reaction_of(own(before_horn))
    assert not reaction.is_to_horn
    assert reaction.mean_s == pytest.approx(0.8)


def test_only_the_persons_part_of_a_shared_drive_counts():
    (drive,) = own(taken_over(1200, margin_kmh=15))
    assert 1400 < drive.distance_m < 1750
    assert style_of([drive])["margin_kmh"] == pytest.approx(15, abs=2)


def test_a_drive_that_never_began_has_no_style_and_no_lookalike():
    drives = own(Run(scripted().journey))
    assert style_of(drives) == dict.fromkeys(TERMS)
    assert most_alike(drives, kept_drivers()) is None


def test_the_speed_gap_is_along_the_line_and_counts_what_was_never_reached():
    slow, fast = own(scripted(top_kmh=20), scripted(top_kmh=26))
    assert speed_gap_kmh([slow], [fast]) == pytest.approx(6, abs=1)
    assert speed_gap_kmh([slow], own(Run(slow.journey))) == pytest.approx(20, abs=2)


@pytest.mark.parametrize("name", ["reference", "rail-003"])
def test_a_kept_drivers_own_run_is_most_like_itself(name, cli, tmp_path):
    recorded(open_driver(name).driver.drive(scripted().journey)).save(tmp_path / "a.drive")
    told = json.loads(cli("style", tmp_path, "--json").out)
    assert told["most_alike"]["name"] == open_driver(name).driver.name
    assert told["most_alike"]["gap_kmh"] == 0
    assert told["most_alike"]["style"] == told["style"]
