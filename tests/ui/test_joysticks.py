"""Calibrates virtual devices through the window, and drives with them."""

import json

import pytest

from railsim.driving.run import Run
from railsim.storage.settings import load_settings_or_defaults, settings_path
from railsim.ui.input.joysticks import find_joysticks
from railsim.ui.screens.dialogs.joysticks import JoysticksDialog
from railsim.ui.screens.drive import DriveOptions, DriveScreen
from tests.ui.virtual_joystick import VirtualJoystick

UNEVEN = {
    "emergency": 1.0,
    "full brake": 0.96,
    "brake notch 3": 0.7,
    "brake notch 2": 0.62,
    "brake notch 1": 0.21,
    "coast": 0.1,
    "throttle notch 1": -0.5,
    "throttle notch 2": -0.56,
    "full throttle": -0.9,
}


@pytest.fixture
def stick(window):
    stick = VirtualJoystick()
    window.show("Drive")
    window.click("Settings")
    window.click("Joysticks and train controllers…")
    yield stick
    stick.unplug()
    find_joysticks()


def calibrate(window, move_to):
    window.click("Calibrate")
    while (page := window.screen).request.startswith("Move"):
        move_to(*page.request.removeprefix("Move the ").split(" to "))
        window.frame()
        window.press("return")
        assert not page.complaint


def skip_buttons(window):
    while not isinstance(window.screen, JoysticksDialog):
        window.click("Skip")


def tap(window, stick, button):
    for held in ([button], []):
        stick.hold(*held)
        window.frame()


def levers_at(window, stick, axis, value):
    stick.move(axis, value)
    window.frame(draws=False)
    return pytest.approx((window.screen.desk.throttle, window.screen.desk.brake))


@pytest.fixture
def drive(window, stick, short_journey):
    """With a one-handle controller on axis 1, whose axis 0 wobbles as it is moved."""
    window.choose("Throttle", "3 notches")
    window.choose("Brake", "4 notches")
    window.click("There is an emergency notch beyond full brake")
    calibrate(window, lambda _, to: (stick.move(1, UNEVEN[to]), stick.move(0, len(to) / 99)))
    tap(window, stick, 5)
    window.click("Skip")
    tap(window, stick, 6)
    tap(window, stick, 2)
    stick.move(1, UNEVEN["coast"])
    return window.push(DriveScreen(window.app, Run(short_journey), DriveOptions()))


def test_a_handle_with_uneven_notches_calibrates_and_drives(window, stick, drive):
    for notch in (1, 2):
        assert levers_at(window, stick, 1, UNEVEN[f"throttle notch {notch}"]) == (notch / 3, 0)
    assert levers_at(window, stick, 1, -0.88) == (1, 0)
    window.wait_until(lambda: drive.moment().state.horn)
    tap(window, stick, 5)
    for notch in (1, 2, 3):
        assert levers_at(window, stick, 1, UNEVEN[f"brake notch {notch}"]) == (0, notch / 4)
    assert levers_at(window, stick, 1, 0.955) == (0, 1)
    window.wait(4)
    state = drive.run.state
    assert state.sunflower and state.speed_mps > 0 and not state.emergency_brakes
    stick.move(1, 1.0)
    window.wait(1)
    assert drive.run.state.emergency_brakes == 1
    stick.move(1, UNEVEN["coast"])
    window.frame()
    assert not drive.desk.emergency.is_down
    tap(window, stick, 6)
    tap(window, stick, 2)
    assert drive.is_paused and drive.desk.answer.presses == 1


def test_jitter_neither_changes_the_notch_nor_undoes_a_key(window, stick, drive):
    assert levers_at(window, stick, 1, 0.62) == (0, 0.5)
    for value in (0.655, 0.665, 0.655):
        assert levers_at(window, stick, 1, value) == (0, 0.5)
    window.press("s")
    assert levers_at(window, stick, 1, 0.61) == (0, 0.6)


def test_a_calibration_is_kept_and_unplugging_pauses(window, stick, drive):
    stick.unplug()
    window.wait(1)
    assert drive.is_paused
    assert load_settings_or_defaults() == (window.app.settings, "")
    again = VirtualJoystick()
    window.click("Resume")
    assert levers_at(window, again, 1, -0.9) == (1, 0)
    again.unplug()

    saved = json.loads(settings_path().read_text())
    next(iter(saved["joysticks"].values()))["levers"][0]["notches"][0]["readings"] = []
    settings_path().write_text(json.dumps(saved))
    assert "one reading for each input" in load_settings_or_defaults()[1]


def test_a_plain_joystick_has_ten_notches_each_way(window, stick):
    ends = {"full brake": 0.8, "coast": 0.04, "full throttle": -0.96}
    calibrate(window, lambda _, to: stick.move(1, ends[to]))
    skip_buttons(window)
    assert levers_at(window, stick, 1, 0.02) == (0, 0)
    assert levers_at(window, stick, 1, -0.26) == (0.3, 0)
    assert levers_at(window, stick, 1, 0.42) == (0, 0.5)
    window.click("Forget")
    assert levers_at(window, stick, 1, -0.96) == (0, 0.5)


def test_a_quadrants_levers_work_apart(window, stick):
    window.choose("Levers", "A throttle lever and a brake lever")
    axes = {"throttle lever": 0, "brake lever": 2}
    calibrate(window, lambda lever, to: stick.move(axes[lever], -1 if to == "off" else 1))
    skip_buttons(window)
    levers_at(window, stick, 0, -0.6)
    assert levers_at(window, stick, 2, 0.4) == (0.2, 0.7)


def test_a_handle_that_works_switches_ignores_the_patterns_between_notches(window, stick):
    patterns = {"full brake": (0, 1), "brake notch 1": (0,), "coast": ()}
    patterns |= {"throttle notch 1": (2,), "full throttle": (2, 3)}
    window.choose("Throttle", "2 notches")
    window.choose("Brake", "2 notches")
    calibrate(window, lambda _, to: stick.hold(*patterns[to]))
    skip_buttons(window)
    for held, handle in (((0,), -0.5), ((0, 1, 2, 3), -0.5), ((2, 3), 1.0), ((), 0.0)):
        stick.hold(*held)
        window.frame()
        assert window.screen.desk.handle == handle


def test_a_wrong_position_is_named_and_asked_for_again(window, stick):
    window.click("Calibrate")
    page = window.screen
    for value, complaint in (
        (0.9, ""),
        (0.9, "That reads the same as full brake"),
        (0.3, ""),
        (0.6, "That is not beyond coast"),
    ):
        stick.move(1, value)
        window.frame()
        window.click("Next")
        assert page.complaint.partition(".")[0] == complaint
    window.click("Back")
    assert page.request == "Move the handle to coast"
    stick.unplug()
    window.frame()
    assert "unplugged" in window.messages[0] and not window.app.settings.joysticks
