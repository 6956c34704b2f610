"""The statistics on plain arrays, against SciPy's own tests and against planted truths."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.trial_statistics import FACTORS, NOTHING, PLACES, PLANTED, rates, simulated
from railsim.trials.design.analysis_plan import AnalysisPlan
from railsim.trials.design.design import Factor
from railsim.trials.measures.run_measures import AMOUNT, ANY, COUNT, Range
from railsim.trials.statistics.contrasts import Sample, against_a_driver, contrasted, precision_of
from railsim.trials.statistics.effects import effects_of, terms_of
from railsim.trials.statistics.intervals import mean_interval
from railsim.trials.statistics.sample_size import sample_sizes, single_differences

PLAN = AnalysisPlan(primary="y")
TWO, THREE = ("p", "q"), ("p", "q", "r")


def _sample(values, groups=None, possible=ANY):
    nobody = np.zeros(len(values), int)
    return Sample(values[:, None, :], nobody if groups is None else groups, nobody, 1, possible)


def _noise(*shape):
    return np.random.default_rng(1).normal(size=shape)


def test_a_planted_main_effect_and_interaction_come_back():
    sample = simulated("lateness", PLANTED, 48, np.random.default_rng(2))
    a, b, both = effects_of({"y": sample}, FACTORS, PLAN)
    assert (a.contrast, both.effect) == ("a1 less a0", "A × B")
    for effect, planted in ((a, 16), (b, 10), (both, 20)):
        assert effect.ci_low < planted < effect.ci_high and effect.p_holm < 0.001
        assert effect.ci_high - effect.ci_low < 14


@pytest.mark.parametrize("kind", ["score", "count"])
def test_with_nothing_planted_few_trials_are_significant_and_intervals_cover(kind, monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)  # statsmodels calls it at every correction
    found = rates(kind, NOTHING, 16, 150)
    assert 0.005 < found["any_significant"] < 0.1
    assert 0.92 < found["coverage"] < 0.98 and 0.9 < found["driver_coverage"] < 0.995


def test_a_hard_route_is_no_effect_even_when_the_orders_are_uneven():
    rows = np.array([0] * 9 + [1, 2, 3])
    values = np.array([50.0, 0, 0, 0])[PLACES[rows]] + 0.1 * _noise(12, 4)
    sample = Sample(values[:, None, :], 0 * rows, rows, 4, ANY)
    for effect in effects_of({"y": sample}, FACTORS, PLAN):
        assert abs(effect.difference) < 0.5 and effect.df_error == 8


def test_a_mixed_design_matches_t_tests():
    factors = Factor(name="W", levels=TWO), Factor(name="G", levels=TWO, between=True)
    values, groups = _noise(11, 2), np.arange(11) % 2
    _, between, both = effects_of({"y": _sample(values, groups)}, factors, PLAN)
    for effect, own in ((between, values.mean(axis=1)), (both, values[:, 1] - values[:, 0])):
        test = stats.ttest_ind(own[groups == 1], own[groups == 0])
        assert (effect.p, effect.df_error) == pytest.approx((test.pvalue, 9))
        assert (effect.ci_low, effect.ci_high) == pytest.approx(test.confidence_interval())


def test_three_levels_match_an_anova_between_and_hotelling_within():
    values, groups = _noise(12, 3), np.arange(12) % 3
    factor = Factor(name="G", levels=THREE, between=True)
    [effect] = effects_of({"y": _sample(values[:, :1], groups)}, [factor], PLAN)
    assert (effect.f, effect.p) == pytest.approx(stats.f_oneway(*values[:, 0].reshape(4, 3).T))
    [effect] = effects_of({"y": _sample(values)}, [Factor(name="W", levels=THREE)], PLAN)
    steps = np.diff(values)
    t2 = 12 * steps.mean(axis=0) @ np.linalg.inv(np.cov(steps.T)) @ steps.mean(axis=0)
    assert (effect.f, effect.df_effect, effect.df_error) == pytest.approx((t2 * 10 / 22, 2, 10))


def test_an_interaction_of_two_long_factors_is_tested_by_pillais_trace():
    values, groups = _noise(12, 3), np.arange(12) % 3
    factors = Factor(name="W", levels=THREE), Factor(name="G", levels=THREE, between=True)
    effect = effects_of({"y": _sample(values, groups)}, factors, PLAN)[-1]
    steps = np.diff(values)
    means = steps.reshape(4, 3, 2).mean(axis=0)
    pillai = np.trace(4 * 2 * np.cov(means.T) @ np.linalg.inv(11 * np.cov(steps.T)))
    expected = 18 / 4 * pillai / (2 - pillai), 4, 18
    assert (effect.f, effect.df_effect, effect.df_error) == pytest.approx(expected)


def test_only_repeats_with_every_condition_are_compared():
    values = np.array([[[0, 1], [100, np.nan]], [[0, 2], [0, 4]], [[np.nan, 9], [5, np.nan]]])
    nobody = np.zeros(3, int)
    [term] = terms_of([Factor(name="W", levels=TWO)])
    result = contrasted(Sample(values, nobody, nobody, 1, ANY), term.contrast)
    assert (result.participants, result.difference, result.p) == (2, 2.0, None)


def test_secondary_tests_are_corrected_together_and_the_primary_apart():
    samples = {name: _sample(_noise(10, 8)[:, 2 * n : 2 * n + 2]) for n, name in enumerate("uvwy")}
    plan = AnalysisPlan(primary="y", secondary=("u", "v"))
    primary, *others = effects_of(samples, [Factor(name="W", levels=TWO)], plan)
    assert (primary.measure, primary.p_holm) == ("y", primary.p)
    least, most = sorted(others, key=lambda effect: effect.p)
    assert least.p_holm == min(1, 2 * least.p) and most.p_holm == max(most.p, least.p_holm)


def test_intervals_keep_to_what_a_measure_can_be():
    scores = np.array([100.0, 95.0, 0.0])
    low, high = against_a_driver(scores, np.full((3, 1), 100.0), Range(0, 100)).interval
    assert -100 < low < -35 < high < 0
    pairs = _sample(np.array([[100.0, 0], [90, 100], [100, 80]]), possible=Range(0, 100))
    [effect] = effects_of({"y": pairs}, [Factor(name="W", levels=TWO)], PLAN)
    assert -100 < effect.ci_low < effect.difference < effect.ci_high < 100
    reds = np.array([0.0] * 11 + [1.0])
    low, high = mean_interval(reds.mean(), precision_of(reds), COUNT)
    assert 0 < low < 0.03 and 0.4 < high < 0.7
    assert mean_interval(0, precision_of(0 * reds), COUNT) == pytest.approx(
        (0, 1.96**2 / 12), abs=1e-3
    )
    assert mean_interval(0, precision_of(0 * reds), AMOUNT) is None


def test_a_drivers_own_luck_widens_the_interval():
    own, lucky = 50 + _noise(10), np.tile([40.0, 60.0], (10, 2))
    steady = against_a_driver(own, np.full((10, 4), 50.0), ANY)
    assert steady.interval == pytest.approx(stats.ttest_1samp(own - 50, 0).confidence_interval())
    error = np.hypot(stats.sem(own), stats.sem(lucky[0]))
    assert against_a_driver(own, lucky, ANY).t == pytest.approx((own.mean() - 50) / error)


def test_sample_sizes_match_the_textbook():
    """Half a standard deviation takes 34 pairs, or 64 in each of two groups."""
    own = stats.zscore(_noise(10), ddof=1)
    halves = np.repeat(stats.zscore(_noise(5), ddof=1), 2)[:, None]
    for between, sample, wanted in (
        (False, _sample(np.column_stack([0 * own, own])), 34),
        (True, _sample(halves, np.arange(10) % 2), 128),
    ):
        [term] = single_differences([Factor(name="F", levels=TWO, between=between)])
        [size] = sample_sizes({"F": contrasted(sample, term.contrast)}, 2, 0.5, 0.8)
        assert size.participants == wanted and size.cautious_participants > 1.4 * wanted
    pilot = dict.fromkeys("abc", contrasted(sample, term.contrast))
    assert sample_sizes(pilot, 2, 0.5, 0.8)[0].participants == 172  # at a third of the 5%
