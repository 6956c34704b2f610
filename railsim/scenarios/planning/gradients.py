"""Whether a train can stop on a line's descents and get up its climbs."""

import math
from dataclasses import replace

import numpy as np

from railsim.files.errors import UserError
from railsim.scenarios.planning.physics import fit_train
from railsim.scenarios.routes.route import Route
from railsim.scenarios.train import Train
from railsim.sim.compiler.records import Floats, Table, new_record
from railsim.sim.railway.stations import POOR_STOP_M
from railsim.sim.scenario import Setup
from railsim.units import KMH_PER_MPS

MIN_SPARE_MPS2 = 0.02
"""What brakes must have in hand over gravity, and power wherever a signal may stop the train."""
CLIMBING_SPARE_MPS2 = 0.002
"""What power must have in hand to keep a moving train going."""
RUN_UP_MARGIN_MPS = 5.0 / KMH_PER_MPS
RUN_UP_STEP_M = 5.0
EASED_SHARE = 0.6
"""How much of the train's spare traction, or of its brake, an eased gradient takes."""


class ImpossibleLineError(UserError):
    """The train cannot stop on the line, or cannot get along it."""


def refuse_impossible(
    setup: Setup, traction_mps2: Floats, sections: Table, stops_m: Floats, train: str, route: str
) -> None:
    """Raise an error that names the gradient which the train cannot stop on, or climb."""

    def refusal(verb: str, index: int, reason: str) -> ImpossibleLineError:
        section = sections[index]
        return ImpossibleLineError(
            f"'{train}' cannot {verb} the gradient of {section.gradient * 1000:+.1f} permil at "
            f"{section.start_m / 1000:.2f} km on '{route}': {reason}"
        )

    steepest = int(np.argmin(sections["braking_mps2"]))
    if sections[steepest].braking_mps2 < MIN_SPARE_MPS2:
        needs_mps2 = MIN_SPARE_MPS2 - sections[steepest].gradient * setup.gravity_mps2
        has = f"its service brake gives {setup.service_brake_mps2:.2f} m/s²"
        raise refusal("stop on", steepest, f"that takes {needs_mps2:.2f} m/s², and {has}")

    run_up_mps = _run_up_mps(setup, traction_mps2, sections)
    if not run_up_mps.any():
        return
    starts_m = np.append(0.0, stops_m[:-1])
    at_platform = _touching(sections, starts_m - POOR_STOP_M, starts_m + POOR_STOP_M)
    allowed_mps = np.where(at_platform, 0, np.maximum(0, sections["limit_mps"] - RUN_UP_MARGIN_MPS))
    if (stalls := np.flatnonzero(run_up_mps > allowed_mps)).size:
        spare_mps2 = _spare_mps2(setup, traction_mps2, 0.0, sections["gradient"])
        bank = stalls[0] + int(np.argmax(spare_mps2[stalls[0] :] < CLIMBING_SPARE_MPS2))
        pull_mps2 = min(traction_mps2[0], setup.adhesion_mps2)
        raise refusal(
            "climb",
            bank,
            f"that takes {pull_mps2 - spare_mps2[bank] + CLIMBING_SPARE_MPS2:.3f} m/s², its "
            f"tractive effort gives {pull_mps2:.3f} m/s², and momentum cannot carry it over",
        )


def eased(route: Route, train: Train, adhesion_mps2: float) -> Route:
    """The route with every gradient held to one that the train can start and stop on."""
    setup = new_record(Setup)
    traction_mps2 = fit_train(setup, train, adhesion_mps2)
    pull_mps2 = float(_spare_mps2(setup, traction_mps2, 0.0, np.zeros(1))[0])
    steepest_down, steepest_up = (
        math.floor(1e4 * EASED_SHARE * max(0, has_mps2 - MIN_SPARE_MPS2) / setup.gravity_mps2) / 1e4
        for has_mps2 in (setup.service_brake_mps2, pull_mps2)
    )
    values = route.gradients.values.clip(-steepest_down, steepest_up)
    return replace(route, gradients=route.gradients._replace(values=values))


def can_restart(
    setup: Setup, traction_mps2: Floats, sections: Table, from_m: Floats, to_m: Floats
) -> Table:
    """For each stretch, whether a train that stands anywhere in it can get going and keep going."""
    is_hard = _spare_mps2(setup, traction_mps2, 0.0, sections["gradient"]) < MIN_SPARE_MPS2
    if not is_hard.any():
        return np.ones(len(from_m), bool)
    is_hard |= _run_up_mps(setup, traction_mps2, sections) > 0
    hard_before = np.append(0, np.cumsum(is_hard))
    first, last = _spans(sections, from_m, to_m)
    return np.asarray(hard_before[last] == hard_before[first])


def _spans(sections: Table, from_m: Floats, to_m: Floats) -> tuple[Table, Table]:
    """The slice of sections that each stretch touches."""
    first = sections["end_m"].searchsorted(from_m, "right")
    return first, sections["start_m"].searchsorted(to_m, "right")


def _touching(sections: Table, from_m: Floats, to_m: Floats) -> Table:
    touched = np.zeros(len(sections), bool)
    for first, last in zip(*_spans(sections, from_m, to_m), strict=True):
        touched[first:last] = True
    return touched


def _spare_mps2(setup: Setup, traction_mps2: Floats, speed_mps: float, gradient: Floats) -> Floats:
    """Acceleration at full throttle, taking traction at the next whole km/h up."""
    speed_kmh = min(math.ceil(speed_mps * KMH_PER_MPS), len(traction_mps2) - 1)
    rising_mps2 = (setup.davis_b_per_s + setup.davis_c_per_m * speed_mps) * speed_mps
    pull_mps2: float = min(traction_mps2[speed_kmh], setup.adhesion_mps2)
    return pull_mps2 - setup.davis_a_mps2 - rising_mps2 - setup.gravity_mps2 * gradient


def _run_up_mps(setup: Setup, traction_mps2: Floats, sections: Table) -> Floats:
    """The most speed needed within each section not to stall further on, worked backwards."""
    needed_mps = np.zeros(len(sections))
    stalls = _spare_mps2(setup, traction_mps2, 0.0, sections["gradient"]) < CLIMBING_SPARE_MPS2
    speed_mps = 0.0
    for index in range(len(sections) - 2, -1, -1) if stalls.any() else ():
        if speed_mps == 0 and not stalls[index]:
            continue
        section, highest_mps = sections[index], speed_mps
        length_m, gradient = section.end_m - section.start_m, section.gradient
        steps = math.ceil(length_m / RUN_UP_STEP_M)
        for _ in range(steps):
            gain_mps2 = _spare_mps2(setup, traction_mps2, speed_mps, gradient) - CLIMBING_SPARE_MPS2
            speed_mps = math.sqrt(max(0.0, speed_mps**2 - 2 * float(gain_mps2) * length_m / steps))
        needed_mps[index] = max(highest_mps, speed_mps)
        speed_mps = min(speed_mps, section.limit_mps)  # any more is refused already
    return needed_mps
