import pytest
from railway_kit import COAST, empty_line, hold, hold_until, rolling, with_signal

from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls

PRESS = Controls(acknowledge=True)


def at_the_horn(controls=COAST, aspect=Aspect.YELLOW):
    run = rolling(with_signal(empty_line(), 0, best_aspect=aspect), 10.0)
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


def test_a_press_made_during_the_fifth_tick_is_taken_by_the_next_and_is_in_time():
    run = at_the_horn()
    hold(run, COAST, 2.5)
    run.advance(PRESS)
    assert (run.state.horn, run.state.sunflower, run.state.aws_missed) == (False, True, 0)
    assert run.state.false_presses == 0


def test_five_ticks_of_silence_apply_the_emergency_brake():
    run = at_the_horn()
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
