"""Ctrl-C belongs to the parent, even while its workers are still importing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from railsim.files.errors import UserError
from railsim.processes.spawning import process_pool

PARENT = """
import ctypes, os, signal, sys, time
from pathlib import Path
from railsim.processes.spawning import process_pool

importing = Path(__file__).with_name("importing")
if __name__ != "__main__":
    importing.touch()
    time.sleep(60)
else:
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    with process_pool(1) as pool:
        pool.submit(int)
        while not importing.exists():
            time.sleep(0.01)
        try:
            os.kill(0, signal.CTRL_C_EVENT if sys.platform == "win32" else signal.SIGINT)
            for _ in range(2000):
                time.sleep(0.01)
        except KeyboardInterrupt:
            time.sleep(0.5)  # time for the worker to complain
            print("interrupted")
"""


def test_ctrl_c_while_a_worker_starts_reaches_only_the_parent(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    (script := tmp_path / "parent.py").write_text(PARENT)
    is_windows = sys.platform == "win32"
    apart = {"creationflags": subprocess.CREATE_NO_WINDOW} if is_windows else {"process_group": 0}
    ended = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, timeout=60, check=False, **apart
    )
    assert (ended.stdout.strip(), ended.stderr) == ("interrupted", "")


def test_a_dead_worker_is_reported():
    with pytest.raises(UserError, match="a worker process died"), process_pool(1) as pool:
        pool.submit(os._exit, 1).result()
