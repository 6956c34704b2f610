import numpy as np
import pytest
from view_helpers import drawn, mask, xs_of

from railsim.driving.incidents import incidents_of
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.ui import theme
from railsim.ui.views.charts import Curve, LineChart, Series, SpeedDistanceChart
from railsim.ui.views.charts.speed_distance import aspects_met
from railsim.ui.views.paint import thinned
from tests.railway_kit import FunctionDriver

SIZE = (900, 300)
PLOT = np.s_[:, 30:260]


def test_a_line_chart_puts_a_peak_where_it_is_and_follows_new_data():
    chart, xs = LineChart("Fitness"), np.arange(20_000)
    for peak in (5_001, 15_003):
        pixels = drawn(chart, [Series("", xs, xs == peak, theme.ACCENT)], size=SIZE)
        top_x = np.median(xs_of(pixels[:, :100], theme.ACCENT, 70))
        assert chart.x_at(top_x) == pytest.approx(peak, abs=60)


@pytest.mark.parametrize("ys", [[], [3], [0, 0, 0], [-1e9, 1e9]])
def test_a_line_chart_copes_with_little_or_odd_data(ys):
    pixels = drawn(LineChart("Species"), [Series("", range(len(ys)), ys, theme.GOOD)], size=SIZE)
    assert mask(pixels, theme.GOOD).any() == bool(ys)


def test_thinning_keeps_the_ends_and_the_extremes():
    ys = np.random.default_rng(0).normal(size=10_007)
    xs, kept = thinned(np.arange(len(ys)), ys, 100)
    assert len(kept) < 320 and (xs[0], xs[-1]) == (0, len(ys) - 1)
    assert (kept.min(), kept.max()) == (ys.min(), ys.max())


@pytest.fixture(scope="module")
def reckless(short_journey):
    return FunctionDriver(lambda run: Controls(1.0, acknowledge=run.state.horn)).drive(
        short_journey
    )


def test_the_overlay_shows_both_runs_and_opens_at_an_incident(short_run, reckless):
    curves = [
        Curve("You", reckless.trace, theme.ACCENT),
        Curve("Rival", short_run.trace, theme.RIVAL),
    ]
    chart = SpeedDistanceChart(short_run.journey, curves)
    pixels = drawn(chart, size=SIZE)[PLOT]
    assert np.ptp(xs_of(pixels, theme.RIVAL)) > 700 and np.ptp(xs_of(pixels, theme.ACCENT)) > 300
    ticks = {incident.tick for incident in incidents_of(reckless.journey, reckless.trace)}
    assert {chart.tick_at(x) for x in xs_of(pixels[:, :225], theme.DANGER)[::7]} <= ticks
    assert mask(pixels[:, :225], theme.DANGER).any()


def test_zooming_keeps_the_place_under_the_pointer(short_run):
    chart = SpeedDistanceChart(short_run.journey, [Curve("", short_run.trace, theme.ACCENT)])
    whole = drawn(chart, size=SIZE)
    here, beside = chart.tick_at(300), chart.tick_at(400)
    chart.zoom_by(5, 300)
    drawn(chart, size=SIZE)
    assert chart.tick_at(300) == here < chart.tick_at(400) < beside
    chart.pan_by(100)
    drawn(chart, size=SIZE)
    assert chart.tick_at(400) == here
    chart.zoom_by(0.01, 700)
    assert np.array_equal(drawn(chart, size=SIZE), whole)


def test_a_held_signal_is_charted_as_the_red_that_was_met(short_run):
    met = aspects_met(short_run.journey, short_run.trace)
    held = short_run.journey.signals["hold_s"] > 0
    assert held.any() and (met[held] == Aspect.RED).all() and (met != Aspect.RED).any()
