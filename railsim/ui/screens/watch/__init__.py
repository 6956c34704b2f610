"""Watching a driver or a recording."""

from railsim.ui.screens.watch.tab import WatchScreen

__all__ = ["WatchScreen"]
