"""The library of champions and recorded drives."""

from railsim.ui.screens.library.screen import LibraryScreen

__all__ = ["LibraryScreen"]
