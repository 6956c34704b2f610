import math

import pytest
from railway_kit import POWER, REFERENCE, empty_line, line

from railsim.driving.brain import Brain
from railsim.driving.drivers import NetworkDriver
from railsim.files.checking import check
from railsim.files.errors import UserError


def brain_data(*links):
    return {
        "sensors": {"current_speed": (0, 50)},
        "outputs": {"throttle": {"bias": 0.1}},
        "hidden": {"memory": {"bias": 0.001, "activation": "clamped"}},
        "links": [
            dict(zip(("source", "target", "weight", "delayed"), link, strict=False))
            for link in links
        ],
    }


@pytest.fixture
def counter():
    """Its throttle closes as a delayed link counts the ticks."""
    return NetworkDriver(
        Brain(**brain_data(("memory", "memory", 1, True), ("memory", "throttle", -2)))
    )


def test_a_recurrent_network_remembers_from_tick_to_tick(counter):
    trace = counter.drive(empty_line()).trace
    for tick in (1, 100, 400):
        expected = 1 / (1 + math.exp(-5 * (0.1 - 2 * 0.001 * tick)))
        assert trace[tick].throttle == pytest.approx(expected, rel=1e-3)


def test_a_driver_that_takes_over_its_own_run_ends_it_the_same_way(counter):
    for driver in (counter, REFERENCE):
        whole = driver.drive(empty_line(line((2000,)), held_reds=3))
        resumed = whole.branch(150)
        driver.finish(resumed)
        assert (resumed.trace == whole.trace).all()


def test_a_branch_leaves_its_parent_alone(short_run):
    before = short_run.trace.copy()
    branch = short_run.branch(100)
    branch.advance(POWER._replace(emergency=True))
    assert branch.state.emergency_applied
    assert (short_run.trace == before).all()


def test_a_finished_run_takes_no_more_ticks(short_run):
    finished = short_run.branch(short_run.tick)
    finished.advance(POWER)
    assert finished.tick == short_run.tick


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ([("memory", "throttle", 1), ("throttle", "memory", 1)], "form a cycle"),
        ([("curent_speed", "throttle", 1)], "did you mean 'current_speed'"),
        ([("memory", "current_speed", 1)], "unknown link target"),
        ([("current_speed", "throttle", 1, True)], "cannot be delayed"),
        ([("memory", "throttle", 1)] * 2, "listed twice"),
    ],
)
def test_an_ill_formed_brain_is_refused(links, message):
    with pytest.raises(UserError, match=message):
        check(Brain, brain_data(*links), "brain")
