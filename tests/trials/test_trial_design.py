"""Factors, groups, routes, and the warnings about them."""

import json
import re
from collections import Counter
from contextlib import closing

import pytest
from csv_tables import table
from hypothesis import given
from hypothesis import strategies as st
from trial_helpers import new_trial, pilot, write_protocol

from railsim.driving.drivers import ReferenceDriver
from railsim.files.errors import UserError
from railsim.sim.state import Controls
from railsim.trials.design.allocation import allot_seeds
from railsim.trials.design.confounds import design_warnings
from railsim.trials.design.from_protocol import design_from
from railsim.trials.report.terms import driver_terms
from railsim.trials.report.writing import write_report
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.opening import open_source
from railsim.trials.running.session import Arrival

SHORT = "champions = []\ndriver_runs = 1\n{}\n[defaults]\nlength_km = 1\nweather = 'rain'\n"
WEATHER = """
[[factors]]
name = "Weather"
levels = [{ name = "Clear", weather = "clear" }, { name = "Fog", weather = "fog" }]
"""
ADVICE = """
[[factors]]
name = "Advice"
between = true
levels = [{ name = "None" }, { name = "Advised", aids = ["braking-advice"] }]
"""
CROSSED = WEATHER + ADVICE.replace("between = true", "")


def _design(folder, body, top=""):
    return design_from(write_protocol(folder, SHORT.format(top) + body))


def _conditions(*settings):
    return "".join(f'[[conditions]]\nname = "C{n}"\n{each}\n' for n, each in enumerate(settings))


def test_routes_rotate_so_nobody_meets_one_twice_and_none_is_tied(tmp_path):
    design = _design(tmp_path, CROSSED + "[practice]", "repeats = 2")
    names = ["Clear + None", "Clear + Advised", "Fog + None", "Fog + Advised"]
    assert [condition.name for condition in design.conditions] == names
    last = design.conditions[-1]
    assert (last.experiment.world.weather, last.aids) == ("fog", ("braking-advice",))
    drives = [design.drives_in_order(order) for order in design.orders]
    assert all(len({drive.seed for drive in own}) == 9 for own in drives)
    met = Counter((c.condition.name, c.seed) for own in drives for c in own[1:])
    assert met == {(name, seed): 1 for name in names for seed in range(8)}
    assert design_warnings(design) == []


@given(
    pinned=st.lists(st.none() | st.integers(0, 6), min_size=1, max_size=5),
    first=st.integers(0, 6),
    repeats=st.integers(1, 4),
)
def test_no_repeat_reuses_a_route(pinned, first, repeats):
    seeds = allot_seeds(pinned, first, len(pinned), repeats, [8])
    rounds = [{seed for own in seeds for seed in own[repeat]} for repeat in range(repeats)]
    assert len({8}.union(*rounds)) == 1 + repeats * len(rounds[0])
    assert all(seed is None or own[0] == (seed,) for seed, own in zip(pinned, seeds, strict=True))


def test_neighbouring_seeds_do_not_overlap_when_repeated(tmp_path):
    design = _design(tmp_path, _conditions("seed = 1", "seed = 2"), "repeats = 2")
    assert [drive.seed for drive in design.drives_in_order(1)] == [1, 2, 3, 4]


def test_effects_planted_in_real_drives_come_back_from_the_report(tmp_path):
    trial = new_trial(tmp_path, SHORT.format("") + WEATHER + ADVICE)
    planted = {"Clear + None": 0, "Fog + None": 2, "Clear + Advised": 1, "Fog + Advised": 7}

    class Presser(ReferenceDriver):
        def __init__(self, presses):
            self.presses = presses

        def finish(self, run):
            first_route = 5 * (run.journey.seed == 0)
            for tick in range(2 * (self.presses + first_route)):
                run.advance(Controls(brake=1.0, acknowledge=tick % 2 == 0))
            super().finish(run)

    for number, order in enumerate([1, 1, 1, 2, 3, 4, 4, 4]):  # uneven, so the route could bias
        with closing(Arrival(trial, f"P{number}", stand_in="x", order=order).begin()) as session:
            session.stand_in(lambda condition: Presser(planted[condition.name]))
    write_report(trial.path)
    rows = table(trial.path, "effects", measure="false_presses")
    assert [float(row["difference"]) for row in rows] == [4, 3, 4]


def test_groups_are_filled_evenly_unless_the_researcher_chooses(tmp_path):
    trial = new_trial(tmp_path, SHORT.format("") + WEATHER + ADVICE)
    for number in range(4):
        pilot(trial, f"P{number}")
        sizes = Counter(trial.design.group_of(p.participant.order) for p in trial.participants())
        assert abs(sizes["None"] - sizes["Advised"]) <= 1
    assert {each.participant.order for each in trial.participants()} == {1, 2, 3, 4}
    write_report(trial.path)
    groups = {row["participant"]: row["group"] for row in table(trial.path, "participants")}
    rows = table(trial.path, "runs", role="stand_in")
    assert len(rows) == 8 and all(
        row["factor_advice"] == groups[row["participant"]] for row in rows
    )
    effects = [row["effect"] for row in table(trial.path, "effects", measure="score")]
    assert effects == ["Weather", "Advice", "Weather × Advice"]
    for name in "AB":
        Arrival(trial, name, group="advised").begin().close()
        assert trial.design.group_of(trial.find(name).participant.order) == "Advised"
    with pytest.raises(UserError, match="did you mean 'Advised'"):
        Arrival(trial, "C", group="Advized")


@pytest.mark.parametrize(
    ("top", "body", "warning"),
    [
        (
            "",
            _conditions("hours_awake = 3", "hours_awake = 22"),
            "hours_awake.*no effect on people",
        ),
        ("", _conditions("weather = 'fog'\nseed = 1", "seed = 2"), "tied to different routes"),
        ("routes = 'same'", WEATHER, "meets a route more than once"),
        ("", _conditions("", "weather = 'fog'\naids = 'ghost'"), "aids and weather at once"),
        ("", _conditions("", "stations = 1"), "the same drive"),
        ("", _conditions("", "experiment = 'idle.toml'"), "held_reds.*changes nothing"),
        ("breaks = { every_drives = 2, minutes = 1 }", WEATHER, "No break"),
    ],
)
def test_a_confound_or_an_idle_setting_is_warned_of(tmp_path, top, body, warning):
    (tmp_path / "idle.toml").write_text("name = 'railsim'\n[signalling]\nheld_reds_per_50_km = 4")
    [found] = design_warnings(_design(tmp_path, body, top))
    assert re.search(warning, found)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            WEATHER + WEATHER.replace("Weather", "Sky"),
            "'Clear' and 'Fog' cross, but both set weather",
        ),
        (WEATHER + WEATHER, "factor name 'Weather' is already taken"),
        (WEATHER.replace('"fog" }', '"smog" }'), "factor 'Weather': level 'Fog': weather"),
        ("[[factors]]\nname = 'One'\nlevels = [{ name = 'A' }]", "'One' needs at least 2 levels"),
        (WEATHER + "[analysis]\nprimary = 'scor'", "did you mean 'score'"),
        (WEATHER + "[[analysis.exclude]]\nmeasure = 'audio'\nabove = 1", "'audio' is text"),
        (_conditions("aids = ['stop-gauge']"), "part of the desk"),
        (_conditions("follow = 'mine.py:drive'"), "never runs code"),
    ],
)
def test_a_bad_design_is_refused_by_name(tmp_path, body, cause):
    with pytest.raises(UserError, match=f"study.toml.*{cause}"):
        _design(tmp_path, body)


def test_the_terms_follow_the_desk_and_each_drivers_own_settings(tmp_path, fixtures_dir):
    champion = json.dumps(str(fixtures_dir / "champion-v1.json"))

    def terms(settings):
        path = write_protocol(tmp_path, f"champions = [{champion}]\n" + _conditions(settings))
        return {term.subject: term for term in driver_terms(design_from(path))}

    old, equal = terms(""), terms("experiment = 'human'\ndesk = ['stop-gauge']")
    braking, told = "The braking is worked out for them", "Told a signal's aspect without looking"
    assert old[braking].cells == ["No", "Yes", "Yes"] and not old[braking].is_alike
    assert equal[braking].cells == ["No", "No", "Yes"]
    assert old[told].cells[0] == "Yes" and old[told].is_alike and equal[told].cells[0] == "No"
    assert equal["Takes time to react"].cells[1:] == ["Yes: about 0.5 s when alert", "No"]


def test_a_controller_named_on_the_command_line_can_stand_in(tmp_path, cli):
    code = "from railsim import api\ndef creep(readings):\n    return api.Controls(throttle=0.25)\n"
    (tmp_path / "mine.py").write_text(code + "if __name__ == '__main__':\n    raise SystemExit(9)")
    protocol = write_protocol(tmp_path, SHORT.format("") + _conditions(""))
    run = ("trial", "run", protocol, "--out", tmp_path / "t", "--participant", "P", "--stand-in")
    assert "did you mean 'creep'" in cli(*run, f"{tmp_path / 'mine.py'}:crep").err
    assert cli(*run, tmp_path / "mine.py").status == 0
    [attempt] = TrialFolder(tmp_path / "t").find("P").records().attempts
    assert attempt.recording.header.driver == "mine.py:creep"
    assert attempt.recording.trace["throttle"][1] == 0.25


def test_events_rotate_with_their_routes_and_the_bundled_ones_are_all_safe():
    source = open_source("distraction")
    design = source.design
    for order in design.orders:
        drives = design.drives_in_order(order)[1:]
        assert len({drive.experiment.events for drive in drives}) == 4
        assert sum(drive.experiment.task is not None for drive in drives) == 2
    assert len({(c.seed, c.experiment.events) for c in design.drives.values()}) == 5
    preview = source.preview()
    assert [text for text in preview.warnings if "weak comparison" not in text] == []
    assert any("Trolley: an obstruction at 1.60 km" in row[1] for row in preview.events_by_route())


def test_the_check_names_a_misplaced_or_unsafe_event_and_an_outcome_with_no_value(tmp_path, cli):
    def checked(at_km):
        event = f"{{ kind = 'obstruction', name = 'Cow', at_km = {at_km}, ahead_m = 10 }}"
        body = (
            _conditions(f"events = [{event}]", "") + "[analysis]\nprimary = 'mean_brake_reaction_s'"
        )
        return cli("trial", "check", write_protocol(tmp_path, SHORT.format("") + body), "--json")

    assert checked(7).status == 2 and "Cow" in checked(7).err
    warnings = " ".join(json.loads(checked(0.6).out)["warnings"])
    assert "'Cow' cannot be met safely" in warnings and "has no value in" in warnings


def test_a_group_that_says_who_someone_is_is_never_drawn_by_lot(tmp_path):
    who = "[[factors]]\nname = 'Job'\nbetween = true\nlevels = [{name='Driver'}, {name='Other'}]"
    trial = new_trial(tmp_path, SHORT.format("") + ADVICE + who)
    assert design_warnings(trial.design) == []
    with pytest.raises(UserError, match="Job cannot be drawn by lot"):
        Arrival(trial, "P1")
    for name in "AB":
        Arrival(trial, name, group="Other").begin().close()
    groups = {trial.design.group_of(each.participant.order) for each in trial.participants()}
    assert groups == {"None + Other", "Advised + Other"}
