"""What a twin's champion file says of the drives that it came from, and of how far to trust it."""

from pydantic import AwareDatetime, Field

from railsim.files.checking import Checked

MAX_DRIVES = 200
ENOUGH_FITTED_KM, ENOUGH_HELD_OUT_KM = 6.0, 2.0
CAUTION = "Twins have been checked on scripted drivers only."


class SourceDrive(Checked):
    name: str = Field(max_length=200)
    driver: str = Field(max_length=200)
    by_person: bool
    created: AwareDatetime
    distance_km: float = Field(ge=0)  # of it that was used


class Likeness(Checked):
    """Root mean square differences in speed from some driving, on its own journeys."""

    distance_km: float = Field(ge=0)
    twin_kmh: float = Field(ge=0)
    champion_kmh: float = Field(ge=0)


class HeldOut(Likeness):
    """Of a second twin, evolved in the same way but never shown this driving."""

    name: str = Field(max_length=300)
    fitted_km: float = Field(ge=0)
    is_new_route: bool

    @property
    def is_enough(self) -> bool:
        fitted_km, held_out_km = round(self.fitted_km, 1), round(self.distance_km, 1)
        is_long = fitted_km >= ENOUGH_FITTED_KM and held_out_km >= ENOUGH_HELD_OUT_KM
        return is_long and self.is_new_route


class TwinOrigin(Checked):
    of: str = Field(max_length=200)
    drives: tuple[SourceDrive, ...] = Field(min_length=1, max_length=MAX_DRIVES)
    fitted: Likeness
    held_out: HeldOut | None = None
    notices: tuple[str, ...] = Field((), max_length=20)

    @property
    def description(self) -> str:
        count = len(self.drives)
        drives = f"{count} drive{'s' * (count > 1)}"
        return f"A twin of {self.of}, from {drives} ({self.fitted.distance_km:.1f} km)"

    @property
    def fit(self) -> str:
        return (
            f"Where it learned, its speed is {self.fitted.twin_kmh:.1f} km/h from the driver's, "
            f"and the champion's is {self.fitted.champion_kmh:.1f}."
        )

    @property
    def trust_in_brief(self) -> str:
        if not ((test := self.held_out) and test.is_enough):
            return "Too little driving to tell how alike it is"
        return f"{test.twin_kmh:.1f} km/h off an unseen drive; champion {test.champion_kmh:.1f}"

    @property
    def trust(self) -> str:
        too_little = "There is too little driving to tell how alike it is elsewhere."
        if not (test := self.held_out):
            needed_km = ENOUGH_FITTED_KM + ENOUGH_HELD_OUT_KM
            return f"{too_little} That takes at least {needed_km:.0f} km, best on several routes."
        where = "" if test.is_new_route else ", though on a route that it was"
        text = (
            f"On {test.distance_km:.1f} km that it was not shown{where}, its speed is "
            f"{test.twin_kmh:.1f} km/h from the driver's, and the champion's is "
            f"{test.champion_kmh:.1f}."
        )
        if not test.is_enough:
            return f"{text} {too_little}"
        is_useless = test.twin_kmh >= test.champion_kmh
        return text + " So it predicts this driver no better than the champion does." * is_useless
