import csv
import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext

import psutil
import pytest
from distributed import LocalCluster

from railsim.analysis.study.evolving import evolve_missing
from railsim.analysis.study.plan import StudyPlan, add_arms, arm_of, stored_arms
from railsim.analysis.study.report import write_report
from railsim.cli import main
from railsim.evolution import cluster
from railsim.evolution.cluster import Workers, cluster_workers
from railsim.evolution.relay import generations_done
from railsim.evolution.runs import plan_run
from railsim.evolution.trainer import Trainer
from railsim.files.errors import UserError
from railsim.scenarios.experiment import load_experiment
from railsim.storage.champion import Champion

AWKWARD = "=Zoë <b>$x$"
RESULTS = ("champions.csv", "probes.csv", "verdicts.csv", "curves.csv", "scenarios.csv")
RESULTS += ("verdicts.md", "report.html")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def experiment_files(tmp_path_factory, tiny_experiment_file):
    """Two experiments that differ only in their scenario count."""
    folder = tmp_path_factory.mktemp("experiments")
    shutil.copy(tiny_experiment_file, folder)
    for count, name in ((1, AWKWARD), (4, "many")):
        (folder / f"{count}.toml").write_text(
            f"name = '{name}'\nbased_on = 'tiny.toml'\n"
            f"evolution.lessons = [{{ scenarios = {count} }}]\n",
            encoding="utf-8",
        )
    return [folder / "1.toml", folder / "4.toml"]


@pytest.fixture(scope="module")
def local_study(tmp_path_factory, experiment_files):
    out = tmp_path_factory.mktemp("study")
    named = [f"--experiment={path}" for path in experiment_files]
    with pytest.raises(SystemExit) as ending:
        main(["study", *named, "--seeds=2", "--first-seed=3", "--workers=1", f"--out={out}"])
    assert not ending.value.code
    return out


@pytest.fixture
def threads(monkeypatch):
    """Workers that cost nothing to start, also for the command line."""
    with ThreadPoolExecutor(2) as pool:
        workers = Workers(pool, lambda: 2)
        monkeypatch.setattr(cluster, "local_workers", lambda _: nullcontext(workers))
        yield workers


def test_study_writes_its_results_with_names_kept_as_text(local_study):
    champions = rows(local_study / "champions.csv")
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

    plain = plan_run(tiny_experiment, 7, out=tmp_path / "plain")
    Trainer(plain).run(1)
    assert folder.log() == plain.log()
    assert folder.checkpoint() == plain.checkpoint()


def test_a_run_that_fails_does_not_hold_up_the_others(tmp_path, tiny_experiment, threads):
    (arm,) = add_arms(tmp_path, [arm_of(tiny_experiment, "own", [0, 1])], 1)
    broken = plan_run(arm.experiment, 0, out=arm.run_folder(tmp_path, 0).path)
    broken.save_plan(broken.plan().model_copy(update={"physics_version": 0}))
    with pytest.raises(UserError, match="another version"):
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
    unchanged = [row for row in rows(out / "champions.csv") if row["seed"] != "5"]
    assert unchanged == rows(local_study / "champions.csv")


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


def test_a_saved_plan_still_opens(fixtures_dir):
    (arm,) = StudyPlan.load(fixtures_dir / "study-v1.json").arms
    assert (arm.label, arm.seeds) == ("tiny (published)", (0, 1))


def test_dask_gives_the_local_results_though_a_worker_is_killed(local_study, tmp_path):
    out = tmp_path / "study"
    arms = add_arms(out, stored_arms(local_study), None)
    with ExitStack() as stack:
        dask = stack.enter_context(
            LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        )
        processes = {name: start_worker(dask, name, tmp_path, stack) for name in ("a", "b")}
        dask.wait_for_workers(2, timeout=120)
        workers = stack.enter_context(cluster_workers(dask.scheduler_address))
        saboteur = Saboteur(workers.executor, dask.scheduler, processes)
        evolve_missing(out, arms, workers._replace(executor=saboteur), lambda _: None, stint_s=0)
        write_report(out, arms, workers.executor)
        assert workers.present() == 1
    for name in RESULTS:
        assert (out / name).read_bytes() == (local_study / name).read_bytes(), name


def start_worker(dask, name, folder, stack):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", dask.scheduler_address]
    command += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
    command += ["--nthreads=1", "--no-nanny", f"--name={name}", f"--local-directory={folder}"]
    process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
    stack.callback(process.kill)
    return psutil.Process(process.pid)


class Saboteur:
    """Kills whichever worker is given the sixth stint, before it can finish it."""

    def __init__(self, executor, scheduler, processes):
        self.executor, self.scheduler, self.processes, self.count = (
            executor,
            scheduler,
            processes,
            0,
        )

    def submit(self, *task):
        self.count += 1
        if self.count != 6:
            return self.executor.submit(*task)
        known = self.scheduler.tasks.copy()
        for process in self.processes.values():
            process.suspend()
        future, deadline_s = self.executor.submit(*task), time.monotonic() + 60
        while not (holders := self.holders_of_tasks_beyond(known)):
            assert time.monotonic() < deadline_s
            time.sleep(0.01)
        for name, process in self.processes.items():
            process.kill() if name == holders[0] else process.resume()
        return future

    def holders_of_tasks_beyond(self, known):
        tasks = [task for key, task in self.scheduler.tasks.copy().items() if key not in known]
        return [task.processing_on.name for task in tasks if task.processing_on]
