"""The cab's sounds, all synthesised."""

from railsim.ui.audio.sound import Sound

__all__ = ["Sound"]
