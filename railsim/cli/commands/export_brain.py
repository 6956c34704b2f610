"""`railsim export-brain`."""

from pathlib import Path
from typing import Annotated

from railsim.cli import options


def export_brain(
    driver: options.DriverArgument,
    out: Annotated[Path, options.path_option("FILE.json", "Where to write the network.")],
    overwrite: options.OverwriteOption = False,
) -> None:
    """Write a driver's network in neat-python's JSON format."""
    from railsim import api

    options.refuse_existing(out, overwrite)
    api.export_brain(driver, out)
    print(f"Wrote {out}")
