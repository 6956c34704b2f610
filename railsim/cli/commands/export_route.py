"""`railsim export-route`."""

from pathlib import Path
from typing import Annotated

from railsim.cli import options


def export_route(
    out: Annotated[Path, options.path_option("FILE.json", "Where to write the route.")],
    experiment: options.ExperimentOption = None,
    seed: options.SeedOption = 0,
    overwrite: options.OverwriteOption = False,
) -> None:
    """Write a generated test route in the TTOBench format."""
    from railsim.files.writing import write_atomically
    from railsim.scenarios.builder import make_route
    from railsim.scenarios.experiments.experiment import DEFAULT_EXPERIMENT, load_experiment
    from railsim.scenarios.routes.route_export import route_json

    route = make_route(load_experiment(experiment or DEFAULT_EXPERIMENT), seed)
    options.refuse_existing(out, overwrite)
    write_atomically(out, route_json(route, out.stem))
    print(f"Wrote {route.name}, {route.length_m / 1000:g} km, to {out}")
