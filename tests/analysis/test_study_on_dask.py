import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
from distributed import LocalCluster

from railsim.analysis.study.evolving import evolve_missing
from railsim.analysis.study.plan import REPORT_OUTPUTS, add_arms, stored_arms
from railsim.analysis.study.report import write_report
from railsim.processes.cluster import cluster_workers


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
    for name in REPORT_OUTPUTS:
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
        self.executor, self.scheduler, self.processes = executor, scheduler, processes
        self.count = 0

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
