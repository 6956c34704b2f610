"""What the instruments show, worked out from a moment."""

from functools import cached_property

from railsim.driving.manual import Desk
from railsim.driving.run import controls_in
from railsim.sim.railway.motion import OVERSPEED_TOLERANCE_MPS
from railsim.sim.state import Controls, Outcome
from railsim.ui.playback.moment import Moment
from railsim.ui.views.world.signal_heads import signals_in_sight

EMERGENCY_CAUSES = {
    "signals_passed_at_danger": "signal passed at danger",
    "tpws_trips": "TPWS overspeed",
    "aws_missed": "AWS not acknowledged",
    "vigilance_trips": "vigilance alarm not answered",
}
FLASH_S = 0.5
BELL_SHOWN_S = 1.5


class Readings:
    def __init__(self, moment: Moment, advice: float | None, clock_s: float) -> None:
        """`clock_s` times the flashing of lamps."""
        self.moment, self.state, self.advice = moment, moment.state, advice
        self.is_flash_on = clock_s % FLASH_S < 0.6 * FLASH_S
        self.sightings = signals_in_sight(moment)

    @cached_property
    def controls(self) -> Controls:
        """A person's hands at once, and anyone else's moving smoothly through the tick.

        A network's throttle and brake are both always part open, so its levers show their net.
        """
        if self.moment.hands:
            return self.moment.hands
        moment, desk = self.moment, Desk()
        desk.set_handle(moment.between("throttle") - moment.between("brake"))
        return controls_in(moment.next_state)._replace(throttle=desk.throttle, brake=desk.brake)

    @property
    def is_overspeed(self) -> bool:
        return bool(self.moment.speed_mps > self.state.limit_mps + OVERSPEED_TOLERANCE_MPS)

    @property
    def has_crashed(self) -> bool:
        return bool(self.state.outcome == Outcome.CRASHED.value)

    @property
    def has_bell_rung(self) -> bool:
        moment = self.moment
        ticks = round(BELL_SHOWN_S / moment.setup.tick_s)
        return bool(self.state.bells > moment.trace[max(0, moment.tick - ticks)].bells)

    @cached_property
    def emergency_causes(self) -> list[str]:
        """The tallies that have risen since the emergency brake went on."""
        if not self.state.emergency_applied:
            return []
        applied = self.moment.trace["emergency_applied"][: self.moment.tick + 1]
        before = self.moment.trace[len(applied) - 1 - int(applied[::-1].argmin())]
        return [tally for tally in EMERGENCY_CAUSES if getattr(self.state, tally) > before[tally]]
