"""How some recordings were driven, and which kept driver is most alike."""

from collections.abc import Sequence
from typing import NamedTuple

from railsim.storage.recording import Recording
from railsim.twins.likeness import Lookalike, kept_drivers, most_alike
from railsim.twins.own_driving import distance_km
from railsim.twins.sources import drivers_of, sources_of
from railsim.twins.style import Style, style_of


class Portrait(NamedTuple):
    driver: str
    distance_km: float
    notices: list[str]
    style: Style
    most_alike: Lookalike


def portrait_of(recordings: Sequence[Recording]) -> Portrait:
    sources, notices = sources_of(recordings)
    drives = [each.drive for each in sources]
    alike = most_alike(drives, kept_drivers())
    assert alike  # every source is long enough to compare
    return Portrait(drivers_of(sources), distance_km(drives), notices, style_of(drives), alike)
