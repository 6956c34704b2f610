"""A brain's wiring, still or at work."""

from railsim.ui.views.connectome.diagram import Contrast
from railsim.ui.views.connectome.view import ConnectomeView

__all__ = ["ConnectomeView", "Contrast"]
