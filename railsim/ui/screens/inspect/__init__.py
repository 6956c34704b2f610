"""The screen that explains a brain."""

from railsim.ui.screens.inspect.screen import InspectScreen

__all__ = ["InspectScreen"]
