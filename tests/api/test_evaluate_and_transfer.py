import json
import re

import pytest
from railway_kit import bundled, line_data

from railsim import api
from railsim.scenarios.experiments.families import as_used_to, generated_families

PROMISED_KEYS = {
    "score", "finished", "running_time_s", "signals_passed_at_danger", "reds_approached", "crashes",
    "aws_missed", "overspeed_s", "stops_made", "stops_total", "stop_errors_m", "mean_attention",
}  # fmt: skip


def test_evaluate_prints_the_same_with_one_worker_or_two(cli, tiny_experiment_file):
    command = "evaluate", "champion", "--experiment", tiny_experiment_file, "--routes", 290
    one, two = (cli(*command, "--workers", n, "--json") for n in (1, 2))
    assert one == two
    runs = json.loads(one.out)["runs"]
    assert [run["seed"] for run in runs] == list(range(290))
    assert runs[0].keys() >= PROMISED_KEYS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "referenc"], "did you mean 'reference'"),
        (["evaluate", "mine.drive"], "a recording is not a driver"),
        (["evaluate", "reference", "--train", "expres"], "did you mean 'express'"),
        (["evaluate", "reference", "--route", "absent.json"], "absent.json"),
        (["transfer", "--train", "express"], "needs a --route"),
    ],
)
def test_bad_options_are_named(cli, arguments, message):
    finished = cli(*arguments)
    assert finished.status == 2
    assert message in finished.err


def test_the_transfer_table_covers_each_driver_family_and_real_line(cli, tmp_path):
    (tmp_path / "level.json").write_text(json.dumps(line_data((3000,))))
    (tmp_path / "._level.json").write_bytes(b"\0\5\26\7")  # as macOS leaves on a memory stick
    (tmp_path / "wall.json").write_text(json.dumps(line_data(gradients_permil=[(0, 90)])))
    arguments = "transfer", "autopilot", "reference", "--route", tmp_path, "--train", "express"
    cells = json.loads(cli(*arguments, "--routes", 2, "--json").out)["cells"]
    table = {(cell["family"], cell["driver"]): cell for cell in cells}
    families = [*generated_families(bundled()), "level", "wall"]
    assert list(table) == [(f, driver) for f in families for driver in ("autopilot", "reference")]
    alone = api.evaluate("autopilot", routes=2, route=tmp_path / "level.json", train="express")
    assert table["level", "autopilot"]["summary"] == alone.summary.model_dump()
    assert "cannot climb" in table["wall", "reference"]["refusal"]
    printed = cli(*arguments, "--routes", 1).out
    assert "refused" in printed
    assert re.search(r"100% +\d\d\.\d", printed)


def test_a_folder_without_routes_is_refused(cli, tmp_path):
    assert "no .json route files" in cli("transfer", "--route", tmp_path).err


def test_a_driver_keeps_its_own_tick_but_meets_the_familys_railway():
    metro = generated_families(bundled())["metro"]
    railway = as_used_to(metro, bundled("rail-003b"))
    assert (railway.world.tick_s, railway.driver.attention_costs) == (1, False)
    assert (railway.route, railway.world.max_ticks) == (metro.route, 0)


def test_the_reference_driver_can_meet_every_family_on_equal_terms(cli):
    arguments = "transfer", "reference", "--experiment", "human", "--routes", 1, "--json"
    stopping = json.loads(cli(*arguments).out)["cells"][0]["summary"]
    assert stopping == api.evaluate("reference", "human", routes=1).summary.model_dump()
    families = generated_families(bundled("human"))
    assert all(family.driver.limits for family in families.values())
    assert families["night shift"].faults == bundled("night-shift").faults


@pytest.mark.parametrize("experiment", ["railsim", "night-shift-human", "rail-002"])
@pytest.mark.parametrize("driver", ["champion", "rail-002", "reference"])
def test_a_run_scores_the_same_whether_or_not_its_trace_is_kept(driver, experiment):
    recorded = [api.record(driver, experiment, seed=seed).scorecard() for seed in range(2)]
    assert api.evaluate(driver, experiment, routes=2).runs == recorded


def test_runs_too_long_to_hold_together_are_driven_in_groups(monkeypatch, short_experiment):
    together = api.evaluate("champion", short_experiment, routes=19)
    monkeypatch.setattr("railsim.driving.drivers.MOST_OUTLINE_ROWS", 1)
    assert api.evaluate("champion", short_experiment, routes=19) == together
