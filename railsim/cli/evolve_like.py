"""`railsim evolve --like`."""

import shlex
import time
from pathlib import Path
from typing import Any

from railsim.cli.output import console, print_json, print_summary, tell
from railsim.cli.twin_output import print_styles, progress_bar
from railsim.evolution.runs.planning import evolve_command
from railsim.files.errors import UserError
from railsim.files.writing import refuse_to_replace
from railsim.scenarios.experiments.experiment import railway_of
from railsim.storage.library.edits import keep
from railsim.storage.twin_origin import CAUTION
from railsim.twins import making
from railsim.twins.likeness import lookalike
from railsim.twins.sources import load_recordings, sources_of
from railsim.twins.style import style_of

TWIN_FILE = "champion.json"


def evolve_like(
    paths: list[Path], given: dict[str, Any], out: Path | None, workers: int, as_json: bool
) -> None:
    """`given` has the options that decide the result, with None for those left out."""
    started_s = time.perf_counter()
    if out:
        if out.is_file():
            raise UserError(f"{out} is a file, but --out needs a folder")
        refuse_to_replace(out, [TWIN_FILE, "run.json"], "a twin")
    recordings = load_recordings(paths)
    drives = [each.drive for each in sources_of(recordings)[0]]
    home = given["experiment"] or making.home_of(recordings)
    experiment = railway_of(home, given["route"], given["train"], given["weather"])
    likes = shlex.join(word for path in paths for word in ("--like", path.name))
    with progress_bar("Evolving a twin", "Nothing was saved.") as show:
        twin, generations, ticks = making.make_twin(
            recordings,
            experiment,
            seed=given["seed"] or 0,
            generations=given["generations"] or making.GENERATIONS,
            workers=workers,
            command=f"{evolve_command(given)} {likes}",
            on_progress=lambda progress: show(progress.share),
        )
    if out:
        refuse_to_replace(out, [TWIN_FILE], "a twin")
        twin.save(path := out / TWIN_FILE)
    else:
        path = keep(twin)

    assert twin.twin and twin.test and twin.brain.limits
    for notice in twin.twin.notices:
        tell(notice)
    style, twin_style = style_of(drives), lookalike(twin.driver(), drives).style
    if as_json:
        print_json(
            {
                "champion": str(path.absolute()),
                "generations": generations,
                "ticks": ticks,
                "wall_s": time.perf_counter() - started_s,
                "test": twin.test.model_dump(),
                "twin": twin.twin.model_dump(mode="json") | {"trust": twin.twin.trust},
                "limits": twin.brain.limits.model_dump(),
                "style": style,
                "twin_style": twin_style,
            }
        )
    else:
        print_summary(twin.name, twin.test)
        print_styles(twin.twin.description, {"The drives": style, "The twin": twin_style})
        console().print(twin.twin.fit, twin.twin.trust, CAUTION, sep="\n")
        print(f"Champion: {path}")
