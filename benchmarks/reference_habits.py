"""Searches for the habits with which the reference driver on equal terms scores best.

python -m benchmarks.reference_habits. It uses validation routes only, and takes a few minutes.
"""

import numba
import numpy as np

from railsim.driving.score import is_clean, score
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.scenarios.experiments.families import generated_families
from railsim.sim.compiler.records import new_table
from railsim.sim.driver.equal_reference import HABITS, Habits, decide
from railsim.sim.network.evaluator import new_values
from railsim.sim.network.wiring import wire, wire_inputs
from railsim.sim.packing import batch_of, scenario_at
from railsim.sim.state import Outcome, State
from railsim.sim.step import start, step

ROUNDS, TRIED, KEPT = 60, 32, 8
SAFE_CLOSEST_CALL = 0.92
WORSE_JUDGING = {"limits": {"judging_error": 0.13}}
"""Failures are too rare to count, so near misses and a worse eye for distance stand in for them."""


@numba.njit
def drive_all(batch, finals, values, habits):
    for index in range(len(finals)):
        scenario, state = scenario_at(batch, index), finals[index]
        start(scenario, state)
        while state.outcome == Outcome.RUNNING:
            step(scenario, state, decide(scenario, state, values, habits))


def scenarios_for(turn):
    """Mostly the `human` experiment's own routes, and some of every other kind."""
    human = load_experiment("human").varied(driver=WORSE_JUDGING)
    kinds = [human] * 10 + [load_experiment("night-shift-human").varied(driver=WORSE_JUDGING)]
    kinds += [
        human.varied(train=family.train, route=family.route)
        for name, family in generated_families().items()
        if name in ("metro", "main line", "mountain")
    ]
    seeds = range(6 * len(kinds) * turn, 6 * len(kinds) * (turn + 1))
    return batch_of([make_journey(kinds[s % len(kinds)], s, "validation").scenario for s in seeds])


def worth(habits, batch):
    finals = new_table(State, len(batch.setups))
    drive_all(batch, finals, new_values(wire(wire_inputs({}), {}, {})[0]), Habits(*habits.tolist()))
    near_miss = np.maximum(finals["closest_call"] - SAFE_CLOSEST_CALL, 0)
    unclean = ~is_clean(finals, batch.setups)
    return float(np.mean(score(finals, batch.setups) - 100 * unclean - 100 * near_miss))


def main():
    random, best = np.random.default_rng(0), np.array(HABITS)
    spread = np.maximum(0.2 * np.abs(best), 0.02)
    may_be_negative = np.array([name.endswith("_over_mps") for name in Habits._fields])
    spread[may_be_negative] = 0.2
    for turn in range(ROUNDS):
        batch = scenarios_for(turn)
        steps = spread * random.standard_normal((TRIED // 2, len(best)))
        tried = best + np.concatenate([steps, -steps])
        tried = np.where(may_be_negative, tried, np.abs(tried))
        kept = tried[np.argsort([-worth(habits, batch) for habits in tried])[:KEPT]]
        spread = np.sqrt(0.8 * spread**2 + 0.2 * np.mean((kept - best) ** 2, axis=0))
        best = kept.mean(axis=0)
        print(f"{turn + 1}: {worth(best, batch):.2f} against {worth(np.array(HABITS), batch):.2f}")
    print(Habits(*best.round(3).tolist()))


if __name__ == "__main__":
    main()
