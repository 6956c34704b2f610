"""Watching a driver."""

from railsim.ui.screen import Screen


class WatchScreen(Screen):
    pass
