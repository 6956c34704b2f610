"""`railsim style`."""

from pathlib import Path
from typing import Annotated

from railsim.cli import options


def style(
    drives: Annotated[list[Path], options.path_argument("DRIVE...", "Recordings, or folders.")],
    saves_dir: options.SavesDirOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Say how some recordings were driven, and which kept driver is most alike."""
    from railsim.cli.output import print_json, tell
    from railsim.cli.twin_output import print_styles
    from railsim.twins.portrait import portrait_of
    from railsim.twins.sources import load_recordings

    portrait = portrait_of(load_recordings(drives))
    for notice in portrait.notices:
        tell(notice)
    who, alike = portrait.driver, portrait.most_alike
    if as_json:
        print_json(portrait._asdict() | {"most_alike": alike._asdict()})
    else:
        heading = f"Most alike: {alike.name}, {alike.gap_kmh:.1f} km/h apart"
        title = f"The style of {who}, over {portrait.distance_km:.1f} km"
        print_styles(title, {who: portrait.style, heading: alike.style})
