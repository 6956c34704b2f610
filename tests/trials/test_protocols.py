import json
import shutil
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from trial_helpers import THREE_CONDITIONS, new_trial, pilot, write_protocol

from railsim.files.errors import UserError
from railsim.paths import ASSETS_DIR
from railsim.trials.design.allocation import balanced_orders
from railsim.trials.design.benchmarks import drive_benchmarks
from railsim.trials.design.from_protocol import design_from
from railsim.trials.design.protocol import FULL_DESK
from railsim.trials.design.schedule import steps_for
from railsim.trials.report.terms import driver_terms
from railsim.trials.report.writing import write_report
from railsim.trials.running.opening import open_source

ONE = '[[conditions]]\nname = "A"\n'


@pytest.mark.parametrize("count", range(1, 13))
def test_every_condition_takes_each_place_and_follows_each_other_equally(count):
    orders = balanced_orders(count)
    assert all(sorted(order) == list(range(count)) for order in orders)
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert len(places) == count**2 and len(set(places.values())) == 1
    assert len(neighbours) == count * (count - 1) and len(set(neighbours.values())) <= 1


def test_the_demo_is_short_and_begins_with_a_practice(cli):
    preview = json.loads(cli("trial", "check", "demo", "--json").out)
    assert (
        5 * 60 < preview["duration_s"] < 10 * 60
        and preview["courses"][0]["condition"] == "practice"
    )
    assert all(drive["horns"] for drive in preview["courses"])


def test_the_full_example_has_practice_ratings_and_one_break():
    design = design_from("full")
    kinds = [step.kind for step in steps_for(design, 1)]
    half = ["drive", "kss", "tlx"] * 3
    assert kinds == ["kss", "drive", *half, "break", *half]
    assert len({drive.seed for drive in design.drives_in_order(1)}) == 7
    preview = open_source("full").preview()
    assert preview.duration_s > sum(c.timetable_s for c in preview.by_condition()[1:]) + 5 * 60


def test_the_check_warns_of_an_unclean_rival_and_of_a_drive_without_a_horn(tmp_path):
    (tmp_path / "dead.toml").write_text("[world]\ntick_s = 1\n[faults]\nfailed_magnet_chance = 1")
    text = f'champions = ["rail-002"]\n{ONE}experiment = "dead.toml"'
    *_, unclean, silent = open_source(str(write_protocol(tmp_path, text))).preview().warnings
    assert "is not clean in 'A'" in unclean and "No AWS horn" in silent


def test_a_fault_is_warned_of_once_with_all_the_drives_that_have_it(tmp_path):
    text = THREE_CONDITIONS + "task = 'radio'\n[analysis]\nsecondary = ['call_hit_rate']\n"
    text += "[[route_events]]\nevents = [{ kind = 'obstruction', at_km = 0.5, ahead_m = 10 }]\n"
    text += "[[route_events]]\nevents = []"
    warnings = open_source(str(write_protocol(tmp_path, text))).preview().warnings
    [unclean] = [each for each in warnings if "not clean" in each]
    [unmeasured] = [each for each in warnings if "no value" in each]
    assert "not clean in every condition (seeds 1, 3)" in unclean
    assert "in 'Clear', 'Rain' (seeds 1, 2, 3), so" in unmeasured


def test_a_first_release_protocol_keeps_its_desk_and_is_told_of_the_new_champion(tmp_path):
    def opened(top, keys=""):
        source = open_source(str(write_protocol(tmp_path, f"{top}\n{ONE}length_km = 1\n{keys}")))
        return source.design, any("whole desk" in text for text in source.preview().warnings)

    design, is_warned = opened("")
    [champion], [condition] = design.champions, design.conditions
    assert champion.brain.limits and is_warned
    assert (condition.desk, condition.experiment.name) == (FULL_DESK, "railsim")
    assert not opened("champions = ['autopilot']")[1] and not opened("", "desk = []")[1]


@pytest.mark.parametrize("name", ["demo", "distraction", "full"])
def test_a_bundled_protocol_gives_people_what_the_champion_has(name):
    design = design_from(name)
    unaided = tuple(condition for condition in design.conditions if not condition.aids)
    terms = driver_terms(design.model_copy(update={"conditions": unaided}))
    assert len(terms[0].cells) == 3 and [t.subject for t in terms if not t.is_alike] == []


def test_a_condition_sets_the_railway_and_may_follow_a_driver(tmp_path):
    text = ONE + 'experiment = "night-shift"\nlength_km = 12\nweather = "FOG"\nfollow = "reference"'
    design = design_from(write_protocol(tmp_path, text + '\ntime_of_day = "2:30"'))
    journey = drive_benchmarks(design, design.drives[1])[0].journey
    assert (journey.weather, journey.clock_h(0), len(journey.stations)) == ("fog", 2.5, 2)
    assert journey.scenario.setup.vigilance_device and journey.drivers_ahead == ("reference",)


def test_a_trial_needs_none_of_the_files_that_its_protocol_named(tmp_path, cli):
    files = tmp_path / "files"
    files.mkdir()
    shutil.copy(ASSETS_DIR / "champions" / "champion.json", files / "mine.json")
    shutil.copy(ASSETS_DIR / "trains" / "railcar.toml", files / "unit.toml")
    (files / "short.toml").write_text("[route]\nlength_km = 2\nstations = 1")
    cli("export-route", "--experiment", files / "short.toml", "--out", files / "line.json")
    keys = 'route = "files/line.json"\ntrain = "files/unit.toml"\nfollow = "files/mine.json"'
    trial = new_trial(tmp_path, f'champions = ["files/mine.json", "champion"]\n{ONE}{keys}')
    shutil.rmtree(files)
    (tmp_path / "study.toml").unlink()
    pilot(trial, "P1")
    assert write_report(trial.path).drives == 1
    assert trial.design.conditions[0].experiment.line
    assert len({driver.name for driver in trial.design.compared_drivers()}) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ONE + "wether = 'fog'", "did you mean 'weather'"),
        (ONE + "time_of_day = 2.30", "24-hour time"),
        (ONE + "aids = ['radar']", "braking-advice"),
        (ONE + "length_km = nan", "finite"),
        (ONE + "length_km = 1\nstations = 9", "condition 'A'.*do not fit"),
        (ONE + "route = 'nowhere.json'", "condition 'A'.*nowhere.json"),
        (ONE + "experiment = 'night-shfit'", "did you mean 'night-shift'"),
        (ONE + '[[conditions]]\nname = " a "', "already taken"),
        ("champions = ['chamipon']\n" + ONE, "did you mean 'champion'"),
        ("repeats = 1000\n" + ONE, "repeats"),
        ("name = 'Nothing to drive'", "conditions"),
    ],
)
def test_a_bad_protocol_is_named_with_its_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=f"study.toml.*{cause}"):
        design_from(write_protocol(tmp_path, text))


def test_a_protocol_as_windows_saves_it_is_the_same_trial(tmp_path):
    text = 'instructions = """\nOne.\nTwo.\n"""' + THREE_CONDITIONS
    clean = design_from(write_protocol(tmp_path, text))
    saved = text.replace("\n", "\r\n").replace('= "fog"', '= "Fog"') + "# a comment"
    (tmp_path / "study.toml").write_bytes(saved.encode("utf-8-sig"))
    assert design_from(tmp_path / "study.toml").differences_from(clean) == []


def test_a_changed_protocol_cannot_add_to_a_folder(tmp_path):
    new_trial(tmp_path)
    with pytest.raises(UserError, match=r"different trial.*conditions"):
        new_trial(tmp_path, THREE_CONDITIONS.replace("seed = 1", "seed = 2"))


def test_a_trial_does_not_move_in_on_another_report(tmp_path):
    (tmp_path / "trial").mkdir()
    (tmp_path / "trial" / "runs.csv").write_text("mine")
    with pytest.raises(UserError, match=r"already has a runs\.csv"):
        new_trial(tmp_path)


@given(cut=st.integers(0, len(THREE_CONDITIONS)), junk=st.text(max_size=4))
def test_a_mangled_protocol_reads_or_is_refused(tmp_path, cut, junk):
    text = THREE_CONDITIONS[:cut] + junk + THREE_CONDITIONS[cut + 2 :]
    try:
        assert design_from(write_protocol(tmp_path, text)).conditions
    except UserError as error:
        assert "study.toml" in str(error)
