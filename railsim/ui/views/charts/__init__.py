"""Line charts, and speed against distance."""

from railsim.ui.views.charts.line_chart import Band, LineChart, Series
from railsim.ui.views.charts.speed_distance import Curve, SpeedDistanceChart

__all__ = ["Band", "Curve", "LineChart", "Series", "SpeedDistanceChart"]
