"""The line from the side."""

from railsim.ui.views.track.view import TrackView

__all__ = ["TrackView"]
