"""`railsim least-energy`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from railsim.cli import options
from railsim.files.errors import UserError


def least_energy(
    route: Annotated[Path, options.path_option("FILE", "A TTOBench route.")],
    time_s: Annotated[
        float, typer.Option("--time", metavar="SECONDS", help="The time allowed, without dwells.")
    ],
    train: options.TrainOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Work out the most economical run on a route in a given time."""
    from railsim import api
    from railsim.cli.output import print_json, print_table
    from railsim.units import KMH_PER_MPS

    if not math.isfinite(time_s):
        raise UserError(f"--time: {time_s} is not a number of seconds")
    run = api.least_energy(route, train, time_s=time_s)
    if as_json:
        profile = {"positions_m": run.positions_m.tolist(), "speeds_mps": run.speeds_mps.tolist()}
        print_json(run._asdict() | profile)
        return
    rows = [
        ("Least energy at the wheel", f"{run.energy_kwh:,.1f} kWh"),
        ("Running time", f"{run.running_time_s:,.1f} s"),
        ("Top speed", f"{run.speeds_mps.max() * KMH_PER_MPS:.0f} km/h"),
        ("Energy flat out", f"{run.flat_out_energy_kwh:,.1f} kWh"),
        ("Running time flat out", f"{run.shortest_time_s:,.1f} s"),
    ]
    print_table(f"The most economical run on {route.name}, without dwells", rows)
