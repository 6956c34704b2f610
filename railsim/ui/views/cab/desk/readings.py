"""What the instruments show, worked out from a moment."""

from functools import cached_property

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
GLIDE_S = 0.1


def _with_handle(controls: Controls, handle: float) -> Controls:
    return controls._replace(throttle=max(0.0, handle), brake=max(0.0, -handle))


class Readings:
    def __init__(
        self, moment: Moment, advice: float | None, clock_s: float, last: Readings | None = None
    ) -> None:
        """`clock_s` times the flashing of lamps. The levers glide on from the `last` frame's."""
        self.moment, self.state, self.advice = moment, moment.state, advice
        self.is_flash_on = clock_s % FLASH_S < 0.6 * FLASH_S
        self.sightings = signals_in_sight(moment)
        self.controls = self._true_controls()
        if last and not moment.hands and not self.state.dwell_left_s:
            self._glide_from(last)

    def _true_controls(self) -> Controls:
        """A person's hands at once, and anyone else's for the tick that the brain view shows.

        A network's throttle and brake may both be part open, so its levers show their net.
        """
        moment = self.moment
        controls = moment.hands or controls_in(moment.next_state)
        if self.state.dwell_left_s > 0:
            return controls._replace(throttle=0.0, brake=1.0)
        return moment.hands or _with_handle(controls, controls.throttle - controls.brake)

    def _glide_from(self, last: Readings) -> None:
        """Only from one frame to the next, so that a pause or a seek shows the true setting."""
        elapsed_s = self.moment.time_s - last.moment.time_s
        if elapsed_s > 0:
            was, now = (each.throttle - each.brake for each in (last.controls, self.controls))
            self.controls = _with_handle(
                self.controls, now + (was - now) * max(0, 1 - elapsed_s / GLIDE_S)
            )

    @property
    def asked(self) -> Controls | None:
        """What a program is asking of the levers, which the train may not be getting."""
        moment, coming = self.moment, self.moment.next_state
        if moment.is_hand_driven or coming.by_person or self.state.dwell_left_s > 0:
            return None
        controls = controls_in(coming)
        return _with_handle(controls, coming.decided_handle) if moment.has_limits else controls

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
