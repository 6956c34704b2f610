import csv
import json
from pathlib import Path

import pytest

from benchmarks.scripted_styles import ScriptedDriver, ScriptedStyle
from railsim.driving.drivers import Driver
from railsim.storage.champion import Champion
from railsim.trials.report.participant_twins import TWIN_FILE, fit_twins
from tests.trials.trial_helpers import new_trial, pilot

PROTOCOL = """
champions = []
driver_runs = 1
repeats = 3
conditions = [{ name = "A", length_km = 3.1, stations = 1, weather = "clear" }]
"""


class Scripted(Driver):
    name = "script"

    def __init__(self, **style):
        self._style = ScriptedStyle(**style)

    def finish(self, run):
        ScriptedDriver(self._style, run.journey).finish(run)


@pytest.fixture
def trial(tmp_path):
    trial = new_trial(tmp_path, PROTOCOL)
    pilot(trial, "<b>slow", Scripted(limit_share=0.6, delay_s=1))
    pilot(trial, "quick", Scripted(margin_kmh=2))
    return trial


def test_the_report_gives_each_participants_style_and_their_twins_prediction(trial, cli):
    told = json.loads(cli("trial", "twins", trial.path, "--generations", 12, "--json").out)
    assert [Champion.load(Path(each["path"])).name for each in told["twins"]] == [
        "Twin of <b>slow",
        "Twin of quick",
    ]
    cli("trial", "report", trial.path)
    with (trial.path / "styles.csv").open(encoding="utf-8-sig") as file:
        slow, quick = csv.DictReader(file)
    assert float(slow["margin_kmh"]) > 15 > 5 > float(quick["margin_kmh"])
    assert float(slow["most_alike_kmh"]) > float(quick["most_alike_kmh"])
    test = Champion.load(Path(told["twins"][0]["path"])).twin.held_out
    assert float(slow["twin_held_out_kmh"]) == test.twin_kmh < 6
    assert float(slow["champion_held_out_kmh"]) == test.champion_kmh
    page = (trial.path / "report.html").read_text(encoding="utf-8")
    assert "Of the 2 with enough driving" in page
    assert "<b>slow" not in page
    cli("trial", "withdraw", trial.path, "--participant", "quick", "--yes")
    assert not (trial.path / "styles.csv").exists()
    assert [str(path) for path in trial.path.rglob(TWIN_FILE)] == [told["twins"][0]["path"]]


def test_withdrawing_deletes_a_twin_even_while_it_is_being_evolved(trial, cli):
    slow, quick = trial.participants()

    def withdraw_the_second(share):
        if share > 0.6 and quick.path.exists():
            cli("trial", "withdraw", trial.path, "--participant", "quick", "--yes")

    fitted = fit_twins(trial.path, generations=2, on_progress=withdraw_the_second)
    assert [each.path for each in fitted] == [slow.path / TWIN_FILE, None]
    cli("trial", "withdraw", trial.path, "--participant", "<b>slow", "--yes")
    assert not list(trial.path.glob("participants/*"))


def test_only_a_twin_whose_drives_have_changed_is_evolved_again(trial):
    first = [each.path.read_bytes() for each in fit_twins(trial.path, generations=2)]
    trial.participants()[1].journal_paths()[0].unlink()
    second = [each.path.read_bytes() for each in fit_twins(trial.path, generations=3)]
    assert first[0] == second[0]
    assert len(json.loads(second[1])["twin"]["drives"]) == 2
