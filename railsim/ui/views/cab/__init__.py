"""The view from the driver's seat."""

from railsim.ui.views.cab.layout import Control
from railsim.ui.views.cab.view import CabView

__all__ = ["CabView", "Control"]
