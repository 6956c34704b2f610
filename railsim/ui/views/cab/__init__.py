"""The view from the driver's seat."""

from railsim.ui.views.cab.layout import Control
from railsim.ui.views.cab.view import CabView
from railsim.ui.views.raster.warm_up import compile_painters

__all__ = ["CabView", "Control", "compile_painters"]
