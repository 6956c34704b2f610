"""The code tour offers NUMBA_DISABLE_JIT=1 for stepping through a run in a debugger."""

import json
import os
import subprocess
import sys

import pytest

from railsim.driving.brain import compile_brain
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.batch import final_states
from railsim.sim.packing import batch_of
from railsim.storage.catalogue import open_driver


def ends_m():
    """Where a network stops, driven alone and in a batch."""
    driver = open_driver("champion").driver
    journey = make_journey(load_experiment().varied(route={"length_km": 1, "stations": 1}), 0)
    batched = final_states(batch_of([journey.scenario]), [compile_brain(driver.brain)[0]])
    return [float(driver.drive(journey).state.position_m), float(batched[0, 0].position_m)]


def test_a_network_drives_uncompiled_as_it_does_compiled():
    plain = subprocess.run(
        [sys.executable, "-W", "error", __file__],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        check=True,
    )
    assert json.loads(plain.stdout) == pytest.approx(ends_m(), abs=0.5)


if __name__ == "__main__":
    print(json.dumps(ends_m()))
