"""What should be heard at a moment, and how loudly."""

from railsim.sim.state import Outcome
from railsim.ui.playback.moment import Moment

LOOPS = ("wheels", "brakes", "air", "rain", "horn", "vigilance")
STRIKES = ("bell", "doors", "crash", "rail_joint", "beep", "radio")
LOUDEST_SPEED_MPS = 35.0
JOINT_SPACING_M = 36.0
AXLES_M = (2.5, 5.1)
"""The leading bogie's axles, back from the front of the train."""
DOORS_WARNING_S = 3.0
MAX_DETAILED_RATE = 4.0
"""Any faster, and signals and rail joints would be a rattle."""
MAX_GAP_S = 2.0
"""A longer step is a seek, and what it skipped makes no sound."""


def steady_levels(moment: Moment, rate: float) -> dict[str, float]:
    """The loudness of the motor and of each loop."""
    state = moment.state
    is_running = state.outcome == Outcome.RUNNING.value
    speed_mps = moment.speed_mps if is_running else 0.0
    brake, traction = moment.between("brake_level"), moment.between("traction_level")
    pace, rolling = min(1.0, speed_mps / LOUDEST_SPEED_MPS), min(1.0, speed_mps / 1.5)
    is_detailed = is_running and rate <= MAX_DETAILED_RATE
    venting = abs(moment.next_state.brake_level - state.brake_level)
    is_dumping_air = state.emergency_applied and speed_mps > 0
    return {
        "motor": is_running * (0.04 * rolling + 0.2 * traction),
        "wheels": 0.6 * pace**0.7,
        "brakes": 0.3 * brake * rolling * (1 - 0.6 * pace),
        "air": is_detailed * (0.3 if is_dumping_air else min(0.12, 0.4 * venting)),
        "rain": 0.22 * (moment.journey.weather == "rain"),
        "horn": 0.42 * (is_detailed and state.horn),
        "vigilance": 0.25 * (is_detailed and state.vigilance_alarm),
    }


def strikes(before: Moment, now: Moment, rate: float) -> dict[str, float]:
    """The single sounds that fall between two frames."""
    is_next_frame = before.journey is now.journey and 0 < now.time_s - before.time_s <= MAX_GAP_S
    if not is_next_frame or rate > MAX_DETAILED_RATE:
        return {}
    old, new = before.state, now.state
    is_over_joint = any(
        (before.position_m - axle_m) // JOINT_SPACING_M
        < (now.position_m - axle_m) // JOINT_SPACING_M
        for axle_m in AXLES_M
    )
    levels = {
        "bell": 0.6 * (new.bells > old.bells),
        "radio" if now.setup.own_call_number else "beep": 0.45 * (new.calls > old.calls),
        "doors": 0.3 * (new.dwell_left_s <= DOORS_WARNING_S < old.dwell_left_s),
        "crash": 1.0 * (new.outcome == Outcome.CRASHED.value != old.outcome),
        "rail_joint": is_over_joint * 0.45 * min(1.0, now.speed_mps / LOUDEST_SPEED_MPS) ** 0.5,
    }
    return {name: level for name, level in levels.items() if level}
