"""`railsim running-time`."""

from pathlib import Path
from typing import Annotated

from railsim.cli import options


def running_time(
    route: Annotated[Path, options.path_option("FILE", "A TTOBench route.")],
    train: options.TrainOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Work out a train's shortest running time on a route."""
    from railsim import api
    from railsim.cli.output import print_json, print_table
    from railsim.scenarios.running_time import Leg
    from railsim.units import KMH_PER_MPS

    total_s, legs = api.running_time(route, train)
    if as_json:
        print_json({"running_time_s": total_s, "legs": [leg._asdict() for leg in legs]})
        return
    whole = Leg(0.0, legs[-1].to_m, total_s, max(leg.top_speed_mps for leg in legs))
    named = [*enumerate(legs, 1), ("All", whole)] if len(legs) > 1 else [("All", whole)]
    rows = [
        (
            str(name),
            f"{leg.from_m / 1000:.2f} km",
            f"{leg.to_m / 1000:.2f} km",
            f"{leg.running_time_s:.1f} s",
            f"{leg.top_speed_mps * KMH_PER_MPS:.0f} km/h",
        )
        for name, leg in named
    ]
    headings = ("Leg", "From", "To", "Running time", "Top speed")
    print_table(f"Shortest running times on {route.name}, without dwells", rows, headings)
