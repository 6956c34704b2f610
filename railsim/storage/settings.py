"""The choices that the window remembers from one launch to the next."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from railsim.files.errors import UserError
from railsim.files.versioned import Document
from railsim.files.writing import claim
from railsim.paths import saves_dir
from railsim.storage.joysticks import Calibration

NO_NAME = "You"
KeyPreset = Literal["railsim", "Open Rails", "OpenBVE"]
_Pixels = Annotated[int, Field(ge=1, le=16_384)]
_Code = Annotated[int, Field(ge=0, lt=512)]


class Settings(Document):
    KIND = "settings"

    volume: float = Field(0.7, ge=0, le=1)
    is_muted: bool = False
    is_full_screen: bool = False
    window_size: tuple[_Pixels, _Pixels] = (1280, 720)
    driver_name: str = Field(NO_NAME, min_length=1, max_length=40)
    has_seen_welcome: bool = False
    has_had_lesson: bool = False  # the tutorial
    rungs_won: tuple[str, ...] = Field((), max_length=100)  # the ladder's courses, by name
    races_ghost: bool = True
    shows_braking_advice: bool = False
    attract_after_min: int = Field(0, ge=0, le=120)  # 0 for never
    key_preset: KeyPreset = "railsim"
    # Changes to the preset, by action: USB scancodes for keys, and SDL's numbers for buttons.
    keys: dict[str, tuple[_Code, ...]] = Field(default_factory=dict)
    pad_buttons: dict[str, tuple[_Code, ...]] = Field(default_factory=dict)
    joysticks: dict[str, Calibration] = Field(default_factory=dict)  # by SDL's id for the model


def settings_path() -> Path:
    return saves_dir() / "settings.json"


def load_settings_or_defaults() -> tuple[Settings, str]:
    """The settings, and a complaint if the file is unusable. Such a file is kept, renamed."""
    path = settings_path()
    try:
        return Settings.load(path) if path.exists() else Settings(), ""
    except UserError as error:
        complaint = f"{error}. Default settings are in use"
    with suppress(UserError, OSError):
        kept = path.replace(claim(path.with_name("settings-unreadable.json")))
        complaint += f", and the file is now {kept.name}"
    return Settings(), f"{complaint}."
