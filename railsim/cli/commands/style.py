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
    from railsim.twins.likeness import kept_drivers, most_alike
    from railsim.twins.own_driving import distance_km
    from railsim.twins.sources import drivers_of, load_recordings, sources_of
    from railsim.twins.style import style_of

    sources, notices = sources_of(load_recordings(drives))
    for notice in notices:
        tell(notice)
    own = [each.drive for each in sources]
    found, alike = style_of(own), most_alike(own, kept_drivers())
    assert alike
    who, km = drivers_of(sources), distance_km(own)
    if as_json:
        about = {"driver": who, "distance_km": km, "notices": notices}
        print_json(about | {"style": found, "most_alike": alike._asdict()})
    else:
        heading = f"Most alike: {alike.name}, {alike.gap_kmh:.1f} km/h apart"
        print_styles(f"The style of {who}, over {km:.1f} km", {who: found, heading: alike.style})
