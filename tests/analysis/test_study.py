import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from csv_tables import table

from railsim.analysis.study.evolving import evolve_missing
from railsim.analysis.study.plan import StudyPlan, add_arms, arm_of, stored_arms
from railsim.evolution.many_evolutions import generations_done
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.trainer import Trainer
from railsim.files.errors import UserError
from railsim.processes import cluster
from railsim.processes.cluster import Workers
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.champion import Champion

AWKWARD = "=Zoë <b>$x$"


@pytest.fixture
def threads(monkeypatch):
    """Workers that cost nothing to start, also for the command line."""
    with ThreadPoolExecutor(2) as pool:
        workers = Workers(pool, lambda: 2)
        monkeypatch.setattr(cluster, "local_workers", lambda _: nullcontext(workers))
        yield workers


def test_study_writes_its_results_with_names_kept_as_text(local_study):
    champions = table(local_study, "champions")
    assert [(row["experiment"], row["seed"]) for row in champions] == [
        (name, seed) for name in (f"'{AWKWARD}", "many") for seed in "34"
    ]
    for row in champions:
        tested = Champion.load(local_study / row["file"]).test
        assert float(row["mean_score"]) == pytest.approx(tested.mean_score, abs=1e-5)
    page = (local_study / "report.html").read_text(encoding="utf-8")
    assert "=Zoë &lt;b&gt;$x$" in page
    assert "<b>$x$" not in page
    assert "src=" not in page
    assert page.count("<svg role") == 3
    errors = [row for row in table(local_study, "habits") if row["habit"] == "very_tired_errors"]
    assert [row["samples"] for row in errors if row["driver"] == "reference"] == ["100", "100"]


def test_equal_ticks_takes_the_costlier_arm_earlier(local_study):
    tables = (local_study / "verdicts.md").read_text(encoding="utf-8").splitlines()
    equal_generations, equal_ticks = (
        [float(cell) for cell in line.split("|")[2:4]]
        for line in tables
        if line.startswith("| Generations")
    )
    assert equal_generations == [4, 4]
    assert equal_ticks[0] == 4 > equal_ticks[1]


def test_a_study_cut_short_resumes_within_a_run_to_the_plain_result(
    tmp_path, tiny_experiment, threads
):
    out = tmp_path / "study"
    (arm,) = add_arms(out, [arm_of(tiny_experiment, "own", [7])], None)

    def stop_halfway(text):
        if "generation 2/" in text:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evolve_missing(out, [arm], threads, stop_halfway, stint_s=0)
    folder, told = arm.run_folder(out, 7), []
    assert generations_done(folder) == 2
    evolve_missing(out, [arm], threads, told.append, stint_s=0)
    assert [text.rpartition(" ")[2] for text in told[1:]] == ["3/4", "4/4"]

    plain = plan_evolution(tiny_experiment, 7, out=tmp_path / "plain")
    Trainer(plain).run(1)
    assert folder.log() == plain.log()
    assert folder.checkpoint() == plain.checkpoint()


def test_a_run_that_fails_does_not_hold_up_the_others(tmp_path, tiny_experiment, threads):
    (arm,) = add_arms(tmp_path, [arm_of(tiny_experiment, "own", [0, 1])], 1)
    broken = plan_evolution(arm.experiment, 0, out=arm.run_folder(tmp_path, 0).path)
    Trainer(broken).run(1)
    checkpoint = broken.checkpoint()
    checkpoint.leader.genes.links.append(("throttle", "throttle", False, 1.0))
    broken.save_checkpoint(checkpoint.model_copy(update={"generation": 0}))
    with pytest.raises(UserError, match="does not allow"):
        evolve_missing(tmp_path, [arm], threads._replace(present=lambda: 1), lambda _: None)
    assert generations_done(arm.run_folder(tmp_path, 1)) == 1


def test_only_what_is_missing_is_evolved(cli, local_study, experiment_files, tmp_path, threads):
    out = shutil.copytree(local_study, tmp_path / "more")
    first = ("--experiment", experiment_files[0])

    def evolved(*arguments):
        return json.loads(cli("study", "--out", out, "--no-report", "--json", *arguments).out)

    assert evolved() == {"evolved": 0}
    assert evolved(*first, "--first-seed", 4, "--seeds", 2) == {"evolved": 1}
    assert [arm.seeds for arm in stored_arms(out)] == [(3, 4, 5), (3, 4)]
    assert evolved(*first, "--first-seed", 3, "--seeds", 1, "--generations", 6) == {"evolved": 1}

    earlier = json.loads(cli("study", "--out", out, "--no-evolve", "--generations=4", "--json").out)
    assert earlier["champions"] == 5
    unchanged = [row for row in table(out, "champions") if row["seed"] != "5"]
    assert unchanged == table(local_study, "champions")


def test_settings_are_named_for_what_they_are():
    paper, default = load_experiment("rail-003"), load_experiment()
    assert arm_of(paper, "own", [0]).settings == "published"
    assert arm_of(default, "own", [0]).settings == "tuned"
    published = arm_of(default, "published", [0]).experiment
    assert (published.evolution.neat, published.world) == (paper.evolution.neat, default.world)


def test_bad_requests_are_refused_and_change_nothing(cli, local_study, tmp_path, threads):
    changed = tmp_path / "many.toml"
    changed.write_text("route.length_km = 9\n")
    before = (local_study / "study.json").read_bytes()
    for arguments, cause in [
        (["--experiment", changed, "--seeds", 1, "--settings", "own"], "with a different"),
        (["--generations", 2], "already takes"),
        (["--experiment", "rail-03", "--seeds", 1], "did you mean"),
        (["--experiment", "rail-003"], "--seeds"),
        (["--tuned"], "need --experiment"),
        (["--scheduler", "nonsense://"], "--scheduler"),
    ]:
        done = cli("study", "--out", local_study, *arguments)
        assert (done.status, cause in done.err) == (2, True), done.err
    assert (local_study / "study.json").read_bytes() == before
    assert "holds no study" in cli("study", "--out", tmp_path / "new").err


def test_a_study_does_not_move_in_on_another_report(tmp_path, tiny_experiment):
    (tmp_path / "report.html").write_text("a trial's")
    with pytest.raises(UserError, match=r"already has a report\.html"):
        add_arms(tmp_path, [arm_of(tiny_experiment, "own", [0])], None)


def test_a_saved_plan_still_opens(fixtures_dir):
    (arm,) = StudyPlan.load(fixtures_dir / "study-v1.json").arms
    assert (arm.label, arm.seeds) == ("tiny (published)", (0, 1))
