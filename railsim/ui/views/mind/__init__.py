"""What is going on inside the driver."""

from railsim.ui.views.mind.view import MindView

__all__ = ["MindView"]
