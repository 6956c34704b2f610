import json
import os
import re
import shutil
from collections import Counter
from contextlib import closing

import numpy as np
import pytest
from csv_tables import table
from scipy import special, stats
from trial_helpers import THREE_CONDITIONS, Dawdler, drive_next, new_trial, pilot

from railsim.driving.drivers import ReferenceDriver
from railsim.files.errors import UserError
from railsim.sim.state import Controls
from railsim.trials.design.protocol import FULL_DESK
from railsim.trials.report.dataset import Dataset
from railsim.trials.report.event_summaries import event_summaries
from railsim.trials.report.writing import write_report
from railsim.trials.running.answers import TLX_ITEMS
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.opening import open_source
from railsim.trials.running.report_files import TABLES
from railsim.trials.running.session import Arrival

CONDITIONS = ("Clear", "Rain", "Fog")
AWKWARD_IDS = ["Zoë", "=1+1", "<b>x</b>", "../x", "CON", "a\\b:c", "$x^2$", "李"]
ONE_CONDITION = THREE_CONDITIONS.partition('[[conditions]]\nname = "Rain"')[0]
ONE_RUN = THREE_CONDITIONS.replace("driver_runs = 2", "driver_runs = 1")


@pytest.fixture(scope="module")
def piloted(tmp_path_factory):
    trial = new_trial(tmp_path_factory.mktemp("pilot"), "repeats = 2\nroutes = 'same'" + ONE_RUN)
    for number, name in enumerate([*AWKWARD_IDS, "P9", "P10", "P11", "P12"]):
        pilot(trial, name, Dawdler(number), note="@SUM(A1)\n<script>alert(1)</script>")
    write_report(trial.path)
    return trial.path


def _means(folder, role, condition):
    """Each one's mean lateness, worked out from runs.csv alone."""
    scores = {}
    for row in table(folder, "runs", role=role):
        if condition in ("", row["condition"]):
            scores.setdefault(row["participant"], []).append(float(row["lateness_s"]))
    return np.array([np.mean(each) for each in scores.values()])


def test_a_pilot_of_twelve_in_three_conditions_is_balanced(piloted):
    rows = table(piloted, "runs", role="stand_in", repeat="1")
    assert Counter((row["place"], row["condition"]) for row in rows) == {
        (place, condition): 4 for place in "123" for condition in CONDITIONS
    }
    assert set(Counter(row["sequence"] for row in table(piloted, "participants")).values()) == {2}
    page = (piloted / "report.html").read_text(encoding="utf-8")
    assert ">Balanced<" in page and "This is a pilot" in page


@pytest.mark.parametrize(
    ("condition", "against"),
    [("", "reference"), ("Fog", "reference"), ("Fog", "Clear"), ("Rain", "Clear")],
)
def test_the_statistics_match_an_independent_calculation(piloted, condition, against):
    ours = _means(piloted, "stand_in", condition)
    if against == "reference":
        theirs = np.full(12, _means(piloted, "reference", condition)[0])
    else:
        theirs = _means(piloted, "stand_in", against)
    test, differences = stats.ttest_rel(ours, theirs), ours - theirs
    correction = special.gamma(11 / 2) / np.sqrt(11 / 2) / special.gamma(10 / 2)
    expected = {
        "participants": 12,
        "difference": differences.mean(),
        "ci_low": test.confidence_interval().low,
        "ci_high": test.confidence_interval().high,
        "hedges_g": correction * differences.mean() / differences.std(ddof=1),
        "t": test.statistic,
        "p": test.pvalue,
    }
    [row] = table(
        piloted, "comparisons", measure="lateness_s", condition=condition, against=against
    )
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, abs=1e-4)
    interval = f"{expected['ci_low']:+.1f} to {expected['ci_high']:+.1f}"
    assert interval in (piloted / "report.html").read_text(encoding="utf-8")


def test_comparisons_of_one_kind_are_corrected_together(piloted):
    rows = [row for row in table(piloted, "comparisons", kind="condition") if row["p"]]
    least = min(rows, key=lambda row: float(row["p"]))
    assert len({row["measure"] for row in rows}) > 2
    assert float(least["p_holm"]) == pytest.approx(len(rows) * float(least["p"]), rel=1e-2)


def test_ids_and_notes_stay_text_and_choose_no_path(piloted):
    rows = table(piloted, "participants")
    assert [row["participant"] for row in rows[:4]] == ["Zoë", "'=1+1", "<b>x</b>", "../x"]
    assert rows[0]["note"].startswith("'@SUM")
    assert (piloted / "runs.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    page = (piloted / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>x</b>" not in page and "<script" not in page
    assert {path.name for path in piloted.parent.iterdir()} == {"study.toml", "trial"}
    keys = {row["participant_key"] for row in rows}
    assert {path.name for path in (piloted / "participants").iterdir()} == keys


def test_the_dictionary_explains_every_column(piloted):
    for name in set(TABLES) - {"dictionary"}:
        heading = (piloted / f"{name}.csv").read_text(encoding="utf-8-sig").partition("\n")[0]
        entries = table(piloted, "dictionary", file=f"{name}.csv")
        assert [entry["column"] for entry in entries] == heading.split(",")
        assert all(entry["meaning"] and entry["type"] for entry in entries)


def test_a_copy_of_the_folder_gives_the_same_report(tmp_path):
    trial = new_trial(tmp_path, ONE_CONDITION.replace('"Clear"', '"<i>$a_$</i>"'))
    for number in range(2):
        pilot(trial, f"P{number}", Dawdler(number))
    copy = shutil.copytree(trial.path, tmp_path / "é copy")
    page = write_report(trial.path).path.read_text(encoding="utf-8")
    assert write_report(copy, traces=True).path.read_text(encoding="utf-8") == page
    assert "Too few participants" in page and "<i>$" not in page
    assert {row["ci_low"] + row["hedges_g"] for row in table(copy, "comparisons")} == {""}
    run = table(copy, "runs")[0]
    assert table(copy / "traces", run["run"])[-1]["time_s"] == run["running_time_s"]
    explained = [entry["column"] for entry in table(copy, "dictionary", file="traces/RUN.csv")]
    assert set(explained) == set(table(copy / "traces", run["run"])[0])


def test_only_peoples_completed_drives_are_analysed(tmp_path):
    text = ONE_CONDITION + 'ratings = ["kss", "tlx"]\n[practice]'
    trial = new_trial(tmp_path, "baseline_kss = true" + text)
    pilot(trial, "pilot")
    with closing(Arrival(trial, "scripted").begin()) as session:
        session.rate({"sleepiness": 2})
        drive_next(session)
        drive_next(session, 10)
    with closing(Arrival(trial, "scripted").begin()) as session:
        drive_next(session)
        session.rate({"sleepiness": 7})
        session.rate(dict(zip(TLX_ITEMS, (0, 10, 20, 30, 40, 80), strict=True)))
        assert not session.steps
    assert write_report(trial.path).drives == 1
    rows = table(trial.path, "runs", role="person")
    assert [(row["status"], row["attempt"], row["analysed"]) for row in rows] == [
        ("completed", "1", "False"),
        ("aborted", "1", "False"),
        ("completed", "2", "True"),
    ]
    assert (rows[1]["running_time_s"], rows[1]["outcome"]) == ("5.0", "running")
    assert (rows[2]["kss"], rows[2]["tlx"]) == ("7.0", "30.0")
    assert [row["value"] for row in table(trial.path, "ratings", scale="kss")] == ["2", "7"]
    assert table(trial.path, "runs", role="stand_in", analysed="True") == []


def test_one_damaged_file_does_not_hide_the_rest(tmp_path, cli):
    trial = new_trial(tmp_path)
    pilot(trial, "P1")
    damaged = next(trial.path.glob("participants/*/*.drive"))
    damaged.write_bytes(b"not a recording")
    result = cli("trial", "report", trial.path)
    assert result.status == 0 and damaged.name in result.err
    assert len(table(trial.path, "runs", role="stand_in")) == 2


def test_the_saved_sample_still_opens(fixtures_dir, tmp_path):
    folder = shutil.copytree(fixtures_dir / "trial-v1", tmp_path / "trial")
    assert write_report(folder).problems == []
    [row] = table(folder, "runs", role="stand_in")
    assert (row["participant"], row["finished"], row["kss"]) == ("Zoë", "True", "3.0")


def _pass_the_red(run):
    while not run.state.signals_passed_at_danger:
        assert not run.is_over
        run.advance(Controls(float(run.state.speed_mps < 9), acknowledge=run.state.horn))


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_retry_needs_the_researcher_and_does_not_wipe_out_a_passed_red(tmp_path, is_killed):
    trial = new_trial(tmp_path, ONE_CONDITION)
    with closing(Arrival(trial, "P1").begin()) as session:
        attempt = session.start_drive()
        _pass_the_red(attempt.run)
        attempt.keep_up()
        if not is_killed:
            session.end_drive(attempt)
            with pytest.raises(UserError, match="researcher"):
                session.start_drive()
    arrival = Arrival(trial, "P1")
    assert "left unfinished" in arrival.question
    with closing(arrival.begin()) as session:
        drive_next(session)
    write_report(trial.path)
    rows = table(trial.path, "runs", role="person")
    assert [(row["signals_passed_at_danger"], row["analysed"]) for row in rows] == [
        ("1", "True"),
        ("0", "False"),
    ]
    means = {row["measure"]: row["mean"] for row in table(trial.path, "comparisons")}
    assert means["signals_passed_at_danger"] == "1.0" and means["crashes"] == "0.0"
    assert "energy_kwh" not in means and ("score" in means) != is_killed


def test_a_report_keeps_the_files_that_someone_has_edited(tmp_path, cli):
    trial = new_trial(tmp_path, ONE_CONDITION)
    pilot(trial, "P1")
    write_report(trial.path, traces=True)
    pilot(trial, "P2")
    assert write_report(trial.path, traces=True).kept == []
    trace = next(trial.path.glob("traces/driver*"))
    for path in (trial.path / "runs.csv", trace):
        path.write_text("my notes")
    assert "edited/runs.csv" in cli("trial", "report", trial.path, "--traces").out
    assert len(table(trial.path, "runs", role="stand_in")) == 2
    (trial.path / "runs.csv").write_text("more notes")
    result = cli("trial", "withdraw", trial.path, "--participant", "P1", "--yes")
    kept = {path.name: path.read_text() for path in trial.path.glob("edited/*")}
    assert kept == {"runs.csv": "my notes", trace.name: "my notes", "runs-2.csv": "more notes"}
    assert "runs-2.csv" in result.err and not (trial.path / "runs.csv").exists()


def test_the_headline_scores_are_all_over_the_same_drives(tmp_path):
    trial = new_trial(tmp_path, THREE_CONDITIONS.replace("driver_runs = 2", "driver_runs = 1"))
    with closing(Arrival(trial, "left early").begin()) as session:
        drive_next(session)
    page = write_report(trial.path).path.read_text(encoding="utf-8")
    scores = re.findall(r">([\d.]+)</\w+>\s*(?:<[^>]*>)?Mean score: ", page)
    [own] = table(trial.path, "runs", role="person")
    assert scores == [f"{float(own['score']):.1f}"] * 2  # the reference driver drove for them


def test_comparisons_take_no_practice_unanalysed_or_excluded_drive(tmp_path):
    rule = '[[analysis.exclude]]\nmeasure = "false_presses"\nabove = 7\n'
    trial = new_trial(tmp_path, ONE_CONDITION + "[practice]\n" + rule)

    def drive(session, presses):
        attempt = session.start_drive()
        for tick in range(2 * presses):
            attempt.run.advance(Controls(brake=1.0, acknowledge=tick % 2 == 0))
        ReferenceDriver().finish(attempt.run)
        session.end_drive(attempt)

    pilot(trial, "stand-in", Dawdler(0))
    for name, presses in (("P1", 1), ("P2", 3), ("excluded", 8), ("P3", 7)):
        with closing(Arrival(trial, name).begin()) as session:
            drive(session, 6)
            drive(session, presses)
    with closing(Arrival(trial, "practised and left").begin()) as session:
        drive(session, 5)
        drive_next(session, ticks=4)
    write_report(trial.path)
    [row] = table(trial.path, "comparisons", measure="false_presses")
    assert (row["participants"], float(row["mean"])) == ("3", pytest.approx(11 / 3))
    [energy] = table(trial.path, "comparisons", measure="energy_kwh")
    runs = [float(each["energy_kwh"]) for each in table(trial.path, "driver_runs")]
    assert len(runs) == 2 and float(energy["mean_against"]) == pytest.approx(np.mean(runs))


def test_people_are_set_against_a_drivers_spread_with_fresh_noise(tmp_path, cli):
    text = ONE_CONDITION.replace("driver_runs = 2", "driver_runs = 12") + 'experiment = "human"'
    trial = new_trial(tmp_path, text)
    for number in range(3):
        pilot(trial, f"P{number}")
    write_report(trial.path)
    runs = np.array([float(row["lateness_s"]) for row in table(trial.path, "driver_runs")])
    own = np.array([float(row["lateness_s"]) for row in table(trial.path, "runs", role="stand_in")])
    [row] = table(trial.path, "comparisons", measure="lateness_s")
    assert len(runs) == 12 and len(set(runs)) > 3 and len(set(own)) > 1
    found = [float(row[name]) for name in ("mean_against", "driver_low", "driver_high")]
    assert found == pytest.approx([runs.mean(), runs.min(), runs.max()], abs=1e-4)
    wins = stats.mannwhitneyu(own, runs).statistic
    assert float(row["share_above"]) == pytest.approx(wins / 36, abs=1e-4)
    command = "trial", "sample-size", trial.path, "--outcome", "lateness_s", "--json"
    rough, fine = (json.loads(cli(*command, "--difference", d).out)["effects"][0] for d in (2, 0.5))
    assert rough["participants"] < fine["participants"] and fine["pilot_participants"] == 3
    assert "--power" in cli(*command, "--power", 80).err


def test_an_old_trial_goes_on_under_its_own_rules(fixtures_dir, tmp_path):
    folder = shutil.copytree(fixtures_dir / "trial-v1", tmp_path / "trial")
    before = (folder / "trial.json").read_bytes()
    trial = open_source(str(folder / "protocol-as-run.toml")).folder(folder)
    assert trial.design.conditions[0].desk == FULL_DESK and trial.design.driver_runs == 1
    pilot(trial, "newcomer", Dawdler(1))
    write_report(folder)
    old, new = table(folder, "runs", role="stand_in")
    assert (old["score"], old["score_version"], new["score_version"]) == ("100.0", "1", "1")
    assert table(folder, "comparisons", measure="score")[0]["participants"] == "2"
    assert (folder / "trial.json").read_bytes() == before


def test_the_report_sums_up_each_placed_event_and_names_an_outcome_that_nobody_has(tmp_path):
    cow = "events = [{ kind = 'obstruction', name = '<Cow>', at_km = 0.2 }]\nseed = 1"
    plan = "[analysis]\nsecondary = ['score', 'kss']"
    trial = new_trial(tmp_path, ONE_RUN.replace("seed = 1", cow) + plan)

    class Blind(ReferenceDriver):
        def finish(self, run):
            while not run.is_over:
                run.advance(Controls(throttle=1.0, acknowledge=bool(run.state.horn)))

    for name, driver in (("A", Blind()), ("B", Dawdler(1)), ("C", Dawdler(2))):
        pilot(trial, name, driver)
    page = write_report(trial.path).path.read_text(encoding="utf-8")
    assert "&lt;Cow&gt; (obstruction)" in page and "<Cow>" not in page
    assert re.search(r"also declares <b>Sleepiness[^<]*</b>\.", page)
    [(headings, rows)] = event_summaries(Dataset(trial)).values()
    fog = dict(zip(headings, rows[2], strict=True))
    own = table(trial.path, "events", role="stand_in", condition="Fog", event="obstruction")
    assert (fog["Who"], fog["Results"]) == ("Stand-ins: Fog", "2 stopped, 1 hit")
    speed_kmh = np.mean([float(row["speed_kmh"]) for row in own])
    assert float(fog["Speed at the cue (km/h)"]) == pytest.approx(speed_kmh, abs=0.051)
    assert rows[3][:2] == ["reference", "9 stopped"]


def test_scores_under_other_rules_are_not_pooled(tmp_path):
    other = '[[conditions]]\nname = "Paper"\nexperiment = "rail-002"'
    trial = new_trial(tmp_path, ONE_CONDITION + other)
    pilot(trial, "P1")
    page = write_report(trial.path).path.read_text(encoding="utf-8")
    rows = table(trial.path, "comparisons", measure="score")
    [clear] = table(trial.path, "runs", role="stand_in", condition="Clear")
    assert {(row["kind"], row["mean"]) for row in rows} == {("driver", clear["score"])}
    assert "under other rules" in page


def test_the_sample_with_questionnaires_still_opens(fixtures_dir, tmp_path):
    folder = shutil.copytree(fixtures_dir / "trial-v2", tmp_path / "trial")
    assert write_report(folder).problems == []
    assert table(folder, "runs", role="person")[0]["effort"] == "15.0"
    with closing(Arrival(TrialFolder(folder), "scripted").begin()) as session:
        assert session.draft() == {"remarks": "Half a sent"}


def test_a_withdrawal_from_an_old_folder_keeps_what_was_edited_after_its_report(
    fixtures_dir, tmp_path
):
    folder = shutil.copytree(fixtures_dir / "trial-v1", tmp_path / "trial")
    for age_s, name in enumerate(["events.csv", "report.html", "runs.csv", "effects.csv"]):
        (folder / name).write_text(name)
        os.utime(folder / name, (0, 1e9 - age_s))
    kept = TrialFolder(folder).withdraw("k0cb15c78e37b")
    assert [path.read_text() for path in kept] == ["effects.csv", "events.csv"]
    assert not list(folder.glob("*.csv"))
