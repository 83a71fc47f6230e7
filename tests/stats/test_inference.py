"""Tests, calibration, prediction errors and fits from summaries, against R and SciPy."""

from math import isnan

import numpy as np
import pytest
from scipy import stats

import slr_widgets as slr
from support.reference import approx_digits, load_shipped, read_reference

pytestmark = pytest.mark.filterwarnings("error")

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]
R_TESTS, R_CALIBRATIONS = read_reference("tests"), read_reference("calibrations")
R_FITS = read_reference("fits").query("not through_origin")
FIVE_POINT_SUMMARY = {"n": 5, "x_mean": 4, "y_mean": 30, "sxx": 30, "sxy": 120, "syy": 526}


@pytest.mark.parametrize("name", R_TESTS.name.unique())
def test_hypothesis_tests_match_r(name):
    fit, rows = slr.least_squares(load_shipped(name)), R_TESTS[R_TESTS.name == name]
    assert len(rows) == 12
    for r in rows.itertuples():
        if r.parameter in ("slope", "intercept"):
            test = getattr(fit, f"test_{r.parameter}")(r.null_value, r.alternative, level=0.9)
        else:
            test = fit.test_correlation(r.parameter, r.alternative, level=0.9)
        if r.parameter == "spearman" and r.estimate > 1 - 1e-12:
            continue  # R's t approximation gives p = 0. The next test has the exact value.
        for field in ("estimate", "statistic", "degrees_of_freedom", "p_value", "critical_value"):
            assert getattr(test, field) == approx_digits(getattr(r, field), 9), (field, r)
        assert test.interval == approx_digits((r.low, r.high), 9), r
        assert test.is_significant == (r.p_value < 0.1)
        if r.parameter == "intercept":
            assert fit.intercept_interval(0.9) == approx_digits((r.low, r.high), 9)


@pytest.mark.parametrize(
    ("x", "sign", "expected"),
    [
        # Two-sided, less and greater, from R's cor.test(method = "spearman", exact = TRUE).
        ([1, 2, 3], 1, (0.3333333, 1, 0.1666667)),
        ([1, 2, 3, 4, 5], -1, (0.01666667, 0.008333333, 1)),
        (range(1, 10), 1, (5.511464e-06, 1, 2.755732e-06)),
        # R has no exact value with ties. Of the 120 permutations, 2! × 2! keep the ranks.
        ([1, 1, 2, 3, 3], 1, (8 / 120, 1, 4 / 120)),
    ],
)
def test_perfectly_correlated_ranks_have_exact_p_value(x, sign, expected):
    fit = slr.least_squares(x, sign * np.exp(x))
    tests = [fit.test_correlation("spearman", it) for it in ("two-sided", "less", "greater")]
    assert [test.p_value for test in tests] == approx_digits(expected, 6)
    assert tests[0].estimate == sign and isnan(tests[0].statistic)
    assert ("do not reject" in tests[0].conclusion) == (expected[0] > 0.05)
    assert "p is exact" in repr(tests[0])
    assert slr.check(fit, correlation_p_value=expected[0], method="spearman")


def test_hypothesis_test_displays_hypotheses_and_conclusion_in_data_units():
    fit = slr.least_squares(slr.datasets.cars())
    assert repr(fit.test_slope(3, "greater")).splitlines()[1:] == [
        "H₀: true slope = 3 ft per mph",
        "Hₐ: true slope > 3 ft per mph",
        "estimate = 3.932, two-sided 95% interval: 3.097 to 4.768",
        "t = 2.244, df = 48, critical value = 1.677, p = 0.0147",
        "At the 5% significance level, reject H₀: there is evidence that the true slope of "
        "stopping distance on speed is greater than 3 ft per mph.",
    ]
    assert "do not reject H₀" in fit.test_slope(3, "less")._repr_html_()


def test_two_level_slope_test_equals_pooled_two_sample_t_test():
    fit = slr.least_squares(["b", "a", "b", "a", "a", "b", "b"], [7, 2, 9, 4, 3, 6, 12])
    test = fit.test_slope()
    expected = stats.ttest_ind([7, 9, 6, 12], [2, 4, 3])
    assert (test.statistic, test.p_value) == approx_digits(
        (expected.statistic, expected.pvalue), 12
    )
    assert "the mean y for b minus that for a" in test.conclusion


@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([1, 2], [3, 5], "any two points"),
        ([0.1, 0.2, 0.3, 0.4], [0.3, 0.6, 0.9, 1.2], "exactly on the line"),
        ([1, 2, 3, 4], [7, 7, 7, 7], "Every y is the same"),
    ],
)
def test_degenerate_tests_are_undefined_with_reason(x, y, reason):
    fit = slr.least_squares(x, y)
    for test in (fit.test_slope(1), fit.test_intercept(1, "less"), fit.test_correlation()):
        assert isnan(test.statistic) and isnan(test.p_value) and not test.is_significant
        assert reason in repr(test) and "nan" not in repr(test)
    assert isnan(fit.test_correlation("spearman").p_value) == (reason != "exactly on the line")


def test_fisher_interval_needs_four_points():
    test = slr.least_squares([1, 2, 4], [2, 1, 3]).test_correlation()
    assert np.isnan(test.interval).all() and "at least four points" in repr(test)
    assert 0 < test.p_value < 1


def test_through_origin_fit_tests_correlation_about_means():
    fit = slr.least_squares(X, Y, through_origin=True)
    assert "fixed at 0" in fit.test_intercept().undefined_reason
    assert fit.test_correlation().p_value == approx_digits(0.0112783456837, 10)
    constant_x = slr.least_squares([2, 2, 2], [1, 2, 6], through_origin=True)
    for method in ("pearson", "spearman"):
        assert "Every x is the same" in constant_x.test_correlation(method).undefined_reason


@pytest.mark.parametrize(
    ("method", "keywords"),
    [
        ("test_slope", {"alternative": "two.sided"}),
        ("test_slope", {"null_value": "1"}),
        ("test_intercept", {"level": 95}),
        ("test_correlation", {"method": "kendall"}),
        ("summary", {"style": "spss"}),
        ("summary", {"level": 95}),
        ("estimate_x", {"y": [1, 2]}),
    ],
)
def test_invalid_argument_raises_data_error_naming_it(method, keywords):
    with pytest.raises(slr.DataError, match=f"{next(iter(keywords))} must be"):
        getattr(slr.least_squares(X, Y), method)(**keywords)


@pytest.mark.parametrize("r", list(R_CALIBRATIONS.itertuples()), ids=list(R_CALIBRATIONS.name))
def test_calibration_and_held_out_errors_match_r(r):
    data = load_shipped(r.name)
    result = slr.least_squares(data).estimate_x(r.y, level=0.8)
    assert (result.estimate, *result.interval) == approx_digits((r.estimate, r.low, r.high), 9)
    assert ("unbounded" in repr(result)) == isnan(r.low)
    if not isnan(r.mse):
        fit = slr.least_squares(data.x[::2], data.y[::2])
        errors = fit.compute_errors(data.x[1::2], data.y[1::2])
        assert (errors.mse, errors.rmse, errors.mae) == approx_digits((r.mse, r.rmse, r.mae), 9)


def test_calibration_through_origin_inverts_prediction_band():
    fit = slr.least_squares(X, Y, through_origin=True)
    low, high = fit.estimate_x(30).interval
    assert (fit.prediction_interval(low)[1], fit.prediction_interval(high)[0]) == pytest.approx(
        (30, 30)
    )


def test_degenerate_calibration_is_undefined_with_reason():
    assert "slope is 0" in repr(slr.least_squares([0.1, 0.2, 0.3], [1, 4, 1]).estimate_x(2))
    two_points = slr.least_squares([1, 2], [3, 5]).estimate_x(9)
    assert two_points.estimate == 4 and two_points.is_extrapolation
    assert "any two points" in two_points.undefined_reason
    assert slr.least_squares([1, 2, 3], [3, 5, 7]).estimate_x(4).interval == (1.5, 1.5)


def test_errors_default_to_training_data():
    errors = slr.least_squares(X, Y).compute_errors()
    assert (errors.mse, errors.mae, errors.n) == pytest.approx((46 / 5, 14 / 5, 5))


def test_errors_code_test_data_like_training_data():
    days = np.datetime64("2020-01-01") + np.array(X, "m8[D]")
    dated = slr.least_squares(days, Y)
    assert dated.compute_errors(days[3:], Y[3:]).mae == pytest.approx(2.5)
    with pytest.raises(slr.DataError, match="x must be dates"):
        dated.compute_errors([2020, 2021], [1, 2])
    levels = slr.least_squares(["a", "a", "b", "b"], [1, 3, 6, 10])
    assert levels.compute_errors(["b", "b"], [7, 9]).mae == 1
    reordered = slr.Dataset(["a", "b"], [2, 8], x_levels=("b", "a"))
    assert levels.compute_errors(reordered).mae == 0
    with pytest.raises(slr.DataError, match="no level 'c'"):
        levels.compute_errors(["c"], [1])


@pytest.mark.parametrize("r", list(R_FITS.itertuples()), ids=list(R_FITS.name))
def test_fit_from_summary_matches_r(r):
    names = ("n", "x_mean", "y_mean", "x_sd", "y_sd", "r")
    fit = slr.fit_from_summary(**{name: getattr(r, name) for name in names})
    for name in R_FITS.loc[:, "n":"y_sd"]:
        assert getattr(fit, name) == approx_digits(getattr(r, name), 9), name
    assert fit.prediction_interval(r.at, 0.99) == approx_digits((r.new_low_99, r.new_high_99), 9)


def test_fit_from_sums_supports_all_but_point_statistics():
    fit, full = slr.fit_from_summary(**FIVE_POINT_SUMMARY), slr.least_squares(X, Y)
    for style in (None, "minitab", "excel"):
        assert str(fit.summary(style=style)) == str(full.summary(style=style))
    assert "Residuals:" not in str(fit.summary(style="r"))
    assert repr(fit.test_correlation()) == repr(full.test_correlation())
    assert fit.estimate_x(30).interval == pytest.approx(full.estimate_x(30).interval)
    assert fit.compute_errors(X, Y).mse == pytest.approx(9.2)
    for name in ("data", "fitted", "residuals", "leverage", "cooks_distance"):
        with pytest.raises(slr.DataError, match="summary statistics"):
            getattr(fit, name)
    for call in (fit.to_frame, fit.compute_errors, lambda: fit.test_correlation("spearman")):
        with pytest.raises(slr.DataError, match="summary statistics"):
            call()


def test_fit_from_summary_with_perfect_correlation_is_exact():
    fit = slr.fit_from_summary(n=9, x_mean=0.1, y_mean=0.3, x_sd=0.1, y_sd=0.3, r=1)
    assert fit.equation == "ŷ = 3x" and "exactly on the line" in fit.why_undefined("t_value")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"r": 0.5}, "either x_sd, y_sd and r"),
        ({"syy": None}, "either x_sd, y_sd and r"),
        ({"sxx": -1}, "sxx cannot be negative"),
        ({"sxx": 0}, "no spread"),
        ({"sxy": 720}, "beyond ±1"),
        ({"n": 1}, "n must be"),
        ({"n": 2}, "n=2"),
        ({"x_mean": np.nan}, "x_mean must be"),
        ({"sxx": None, "sxy": None, "syy": None, "x_sd": 1, "y_sd": 1, "r": 1.2}, "r must be"),
    ],
)
def test_fit_from_summary_rejects_impossible_statistics(changes, message):
    with pytest.raises(slr.DataError, match=message):
        slr.fit_from_summary(**FIVE_POINT_SUMMARY | changes)
