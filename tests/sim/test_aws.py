import pytest
from railway_kit import (
    COAST,
    bundled,
    card_of,
    empty_line,
    hold,
    hold_until,
    rolling,
    with_signal,
)

from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.storage.saved_journey import restore_journey, save_journey

PRESS = Controls(acknowledge=True)


def at_the_horn(controls=COAST, aspect=Aspect.YELLOW, **world):
    run = rolling(with_signal(empty_line(world=world), 0, best_aspect=aspect), 10.0)
    while not run.state.horn:
        run.advance(controls)
    return run


def test_a_green_rings_the_bell_183_m_before_the_signal():
    run = rolling(empty_line(), 2.0)
    state = hold_until(run, COAST, lambda s: s.bells)
    assert run.journey.signals[0].position_m - state.position_m == pytest.approx(183, abs=1)
    assert not state.horn


@pytest.mark.parametrize("aspect", [Aspect.RED, Aspect.YELLOW, Aspect.DOUBLE_YELLOW])
def test_every_other_aspect_sounds_the_horn(aspect):
    state = at_the_horn(aspect=aspect).state
    assert (state.horns, state.bells, state.sunflower) == (1, 0, False)


@pytest.mark.parametrize("tick_s", [0.1, 0.25, 0.5])
def test_a_press_made_just_within_2_5_s_is_taken_by_the_next_tick_and_is_in_time(tick_s):
    run = at_the_horn(tick_s=tick_s)
    hold(run, COAST, 2.5)
    run.advance(PRESS)
    assert (run.state.horn, run.state.sunflower, run.state.aws_missed) == (False, True, 0)
    assert run.state.false_presses == 0


@pytest.mark.parametrize("tick_s", [0.1, 0.25, 0.5])
def test_2_5_s_of_silence_apply_the_emergency_brake(tick_s):
    run = at_the_horn(tick_s=tick_s)
    assert not hold(run, COAST, 2.5).emergency_applied
    run.advance(COAST)
    assert (run.state.emergency_applied, run.state.aws_missed) == (True, 1)


def test_a_button_already_held_down_does_not_answer():
    assert hold(at_the_horn(PRESS), PRESS, 3).aws_missed == 1


def test_the_next_magnet_clears_the_sunflower():
    run = at_the_horn()
    assert hold(run, PRESS, 10).sunflower
    assert not hold_until(run, COAST, lambda s: s.bells).sunflower


def test_presses_without_a_horn_are_counted():
    run = rolling(empty_line(), 1.0)
    for controls in (PRESS, PRESS, COAST, PRESS):
        run.advance(controls)
    assert run.state.false_presses == 2


@pytest.mark.parametrize("paper", ["rail-002", "rail-003", "rail-003b"])
def test_the_papers_allow_five_seconds(paper):
    assert bundled(paper).world.aws_window_s == 5


def test_what_was_saved_with_five_ticks_keeps_them():
    experiment = bundled().varied(world={"tick_s": 0.2}).model_dump()
    journey = save_journey(empty_line(world={"tick_s": 0.2}))
    del experiment["world"]["aws_window_s"], journey.setup["aws_window_s"]
    assert Experiment.model_validate(experiment).world.aws_window_s == 1
    assert restore_journey(journey).scenario.setup.aws_window_s == 1


def test_a_missed_horn_alone_makes_a_run_unclean(short_run):
    run = short_run.branch(short_run.tick)
    assert card_of(run).clean
    run.state.aws_missed = 1
    assert not card_of(run).clean


def test_the_jerk_of_one_cut_in_power_does_not_depend_on_the_tick():
    def jerk_mps3(tick_s):
        run = rolling(empty_line(world={"tick_s": tick_s}), 5.0)
        hold(run, Controls(throttle=1.0), 5)
        hold(run, COAST, 5)
        return card_of(run).rms_jerk_mps3

    assert jerk_mps3(0.1) == pytest.approx(jerk_mps3(0.5))


def test_rail_002_charges_for_speeding_by_the_second():
    run = rolling(empty_line(world={"tick_s": 0.1, "rules": "rail-002"}), 35.0)
    assert hold(run, COAST, 1).penalty_points == pytest.approx(0.5)
