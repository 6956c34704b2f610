"""A change to what a run does must come with a new PHYSICS_VERSION or GENERATOR_VERSION.

After raising one, `python -m tests.sim.test_golden_traces` writes the new versions' file.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from railsim.scenarios import GENERATOR_VERSION
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim import PHYSICS_VERSION
from railsim.storage.catalogue import open_driver, open_journey

FOLDER = Path(__file__).parents[1] / "fixtures" / "golden"
GOLDEN = FOLDER / f"physics-{PHYSICS_VERSION}-generator-{GENERATOR_VERSION}.json"
FROZEN_CHAMPION = str(FOLDER.parent / "champion-v1.json")

CASES = {
    "reference": ("reference", "railsim", {}),
    "network": (FROZEN_CHAMPION, "railsim", {}),
    "inattentive": ("reference", "railsim", {"driver": {"pinned_attention": 0.2}}),
    "night": ("reference", "night-shift", {}),
    "asleep": (FROZEN_CHAMPION, "night-shift", {"driver": {"pinned_attention": 0.3}}),
    "rail-002": (FROZEN_CHAMPION, "rail-002", {}),
    "human": ("reference", "human", {}),
    "tired human": ("reference", "night-shift-human", {"driver": {"pinned_attention": 0.3}}),
    "rail-003b": ("reference", "rail-003b", {}),
}


def fingerprint(case):
    """Each column's mean and last value, over three routes."""
    driver, experiment, changes = CASES[case]
    experiment = load_experiment(experiment).varied(**changes)
    driver = open_driver(driver).driver
    trace = np.concatenate([driver.drive(open_journey(experiment, s)).trace for s in range(3)])
    return {name: [float(trace[name].mean()), float(trace[name][-1])] for name in trace.dtype.names}


@pytest.mark.parametrize("case", CASES)
def test_a_run_is_what_it_was_when_these_versions_were_set(case):
    found = fingerprint(case)
    for column, golden in json.loads(GOLDEN.read_text())[case].items():
        assert found[column] == pytest.approx(golden, rel=1e-9, abs=1e-9), column


if __name__ == "__main__":
    lines = [f'"{case}": {json.dumps(fingerprint(case))}' for case in CASES]
    with GOLDEN.open("x") as file:  # an existing version's traces are never rewritten
        file.write("{\n" + ",\n".join(lines) + "\n}\n")
