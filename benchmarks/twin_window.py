"""Times a twin of one challenge drive in the window, from the click until it can be raced.

python -m benchmarks.twin_window [--json]

It fails if that takes over 30 s. Windows does not count `evolving_cpu_s`.
"""

import argparse
import os
import sys
import time

import numpy as np

from benchmarks.app_rig import FRAME_S, open_rig, report
from benchmarks.visitor import Visitor
from railsim.scenarios.experiments.courses import CHALLENGE
from railsim.ui.playback.replay import Replay, course_journey

MOST_READY_S = 30


def measure():
    run = Visitor(0).drive(course_journey(CHALLENGE))
    with open_rig() as rig:
        rig.app.show("Drive")
        rig.app.debrief(Replay("Scripted visitor", "", CHALLENGE.experiment(), run))
        rig.frame()
        rig.app.screen.style.search.result()
        widgets = rig.app.screen.form.widgets
        rig.click(next(w for w in widgets if getattr(w, "text", "") == "Make a twin").rect.center)
        started_s, frames_s, frames_cpu_s, shares = time.perf_counter(), [], [], set()
        while not getattr(rig.app.screen, "result", None):
            before_s, cpu_before_s = time.perf_counter(), time.thread_time()
            rig.frame()
            frames_cpu_s.append(time.thread_time() - cpu_before_s)
            frames_s.append(time.perf_counter() - before_s)
            shares.add(rig.app.screen.share)
            time.sleep(max(0.0, FRAME_S - frames_s[-1]))
        ready_s = time.perf_counter() - started_s
        return {
            "ready_s": ready_s,
            "progress_steps": len(shares),
            "frames_per_s": len(frames_s) / ready_s,
            "frame_ms_99th": 1000 * np.quantile(frames_s, 0.99),
            "frame_ms_worst": 1000 * max(frames_s),
            "frame_cpu_ms_mean": 1000 * np.mean(frames_cpu_s),
            "frame_cpu_ms_worst": 1000 * max(frames_cpu_s),
            "evolving_cpu_s": os.times().children_user + os.times().children_system,
            "gap_kmh": rig.app.screen.result.twin.twin.fitted.twin_kmh,
            "clean_share": rig.app.screen.result.twin.test.clean_share,
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    as_json = parser.parse_args().json
    report(figures := measure(), as_json)
    sys.exit(figures["ready_s"] > MOST_READY_S)
