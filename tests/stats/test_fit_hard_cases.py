"""Data that defeats the textbook formulas in floating point, and undefined statistics."""

import subprocess
import sys
from fractions import Fraction
from math import isnan, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slr_widgets as slr
from slr_widgets.stats.groups import fit_groups, get_group_indices, is_slope_reversed

pytestmark = pytest.mark.filterwarnings("error")

X, Y = np.array([1.0, 2, 3, 4, 5]), np.array([2.0, 4, 5, 4, 5])
SCALARS = (
    *("slope", "intercept", "r", "r_squared", "ss_residual", "ss_explained", "ss_total"),
    *("residual_sd", "slope_se", "intercept_se", "t_value", "p_value", "f_value"),
    *("x_mean", "y_mean", "x_sd", "y_sd"),
)
INFLUENCE = ("cooks_distance", "standardized_residuals", "studentized_residuals")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def approx_relative(expected, rel=1e-12):
    return pytest.approx(expected, rel=rel, abs=0)


def compute_exact_line(x, y):
    """Return the slope, intercept and SSE as fractions."""
    x, y = [Fraction(v) for v in x], [Fraction(v) for v in y]
    x_mean, y_mean = sum(x) / len(x), sum(y) / len(y)
    sxy = sum((u - x_mean) * (v - y_mean) for u, v in zip(x, y, strict=True))
    b = sxy / sum((u - x_mean) ** 2 for u in x)
    return b, y_mean - b * x_mean, sum((v - y_mean) ** 2 for v in y) - b * sxy


def assert_undefined(fit, names, reason):
    for name in names:
        assert np.isnan(getattr(fit, name)).all(), name
        assert reason in fit.why_undefined(name), name


def test_base_line_matches_reference():
    fit = slr.least_squares(X, Y)
    assert (fit.slope, fit.intercept, fit.r_squared) == approx_relative((0.6, 2.2, 0.6))
    assert (fit.slope_se, fit.p_value) == approx_relative((0.282842712, 0.1240270627), 2e-9)


@pytest.mark.parametrize("value", [0.1, 0.0, 1.7e9 + 0.1, 1e-170])
def test_constant_x_has_no_line(value):
    with pytest.raises(slr.NoLineError, match="same x"):
        slr.least_squares([value] * 3, [1, 2, 4])


@pytest.mark.parametrize("x", [[], [1], [1, None]])
def test_too_few_points_raise_no_line_error(x):
    with pytest.raises(slr.NoLineError, match="at least two points"):
        slr.least_squares(x, x)


@pytest.mark.parametrize("value", [0.1, 0.0, 1e170])
def test_constant_y_has_zero_slope_and_undefined_r(value):
    fit = slr.least_squares([0.1, 0.2, 0.7], [value] * 3)
    assert (fit.slope, fit.intercept, fit.ss_total, fit.slope_se) == (0, value, 0, 0)
    assert_undefined(fit, ("r", "r_squared", "t_value", "p_value", *INFLUENCE), "Every y")


def test_two_points_have_line_but_undefined_inference():
    fit = slr.least_squares([0.1, 0.3], [0.7, 0.2])
    assert (fit.slope, fit.r, fit.r_squared) == (approx_relative(-2.5), -1, 1)
    assert fit.leverage.tolist() == [1, 1]
    names = ("residual_sd", "slope_se", "intercept_se", "t_value", "p_value", *INFLUENCE)
    assert_undefined(fit, names, "two points")
    bands = fit.slope_interval(), fit.confidence_interval(1), fit.prediction_interval(1)
    assert np.isnan(bands).all()
    assert "two points" in fit.why_undefined("prediction_interval")


def test_three_points_have_undefined_studentized_residuals():
    fit = slr.least_squares([1, 2, 4], [2, 1, 3])
    assert fit.standardized_residuals == approx_relative([1, -1, 1])
    assert fit.cooks_distance == approx_relative([5 / 4, 5 / 18, 13 / 2])  # h / (1 − h) / 2
    assert_undefined(fit, ["studentized_residuals"], "too few")


def test_leverage_one_has_undefined_diagnostics():
    fit = slr.least_squares(slr.datasets.anscombe(4))
    assert fit.leverage[7] == 1
    for name in INFLUENCE:
        assert np.flatnonzero(np.isnan(getattr(fit, name))).tolist() == [7]
        assert "leverage 1" in fit.why_undefined(name, 7)
        assert fit.why_undefined(name, 0) is None


@pytest.mark.parametrize(
    ("x", "y"),
    [([1, 2, 3, 4, 1e9], [2, 4, 5, 4, 7]), ([1, 2, 3, 4, 7], [2.1, 3.9, 6.2, 1e9, 9.8])],
    ids=["far in x", "far in y"],
)
def test_extreme_point_diagnostics_match_exact_refit(x, y):
    fit = slr.least_squares(x, y)
    b, a, sse = compute_exact_line(x, y)
    for i in range(5):
        b_out, a_out, sse_out = compute_exact_line(x[:i] + x[i + 1 :], y[:i] + y[i + 1 :])
        moved = sum((a - a_out + (b - b_out) * Fraction(v)) ** 2 for v in x)
        assert fit.cooks_distance[i] == approx_relative(float(moved / (2 * sse / 3)), 1e-7)
        rstudent = sqrt((sse - sse_out) / (sse_out / 2))
        assert abs(fit.studentized_residuals[i]) == approx_relative(rstudent, 1e-7)


def test_outlier_from_exact_line_has_undefined_studentized_residual():
    fit = slr.least_squares([0.1, 0.2, 0.3, 0.4, 0.5], [0.3, 0.6, 5, 1.2, 1.5])
    assert np.flatnonzero(np.isnan(fit.studentized_residuals)).tolist() == [2]
    assert "other points lie exactly" in fit.why_undefined("studentized_residuals")


@seeded
@given(
    st.lists(st.integers(-999, 999), min_size=3, max_size=30, unique=True),
    st.integers(-9999, 9999),
    st.integers(-999, 999).filter(bool),
    st.sampled_from([0, 20_000, 17_000_000_000]),
)
@pytest.mark.slow
def test_collinear_decimals_give_exact_fit(tenths, intercept, slope, offset):
    x = [Fraction(value + offset, 10) for value in tenths]
    fit = slr.least_squares(x, [Fraction(intercept + slope * value, 100) for value in tenths])
    assert (fit.ss_residual, fit.slope_se, fit.r_squared, abs(fit.r)) == (0, 0, 1, 1)
    assert not fit.residuals.any()
    assert_undefined(fit, ("t_value", "p_value", "f_value", *INFLUENCE), "exactly on the line")


def test_million_collinear_points_give_exact_fit():
    x = np.random.default_rng(1).normal(size=1_000_000)
    assert slr.least_squares(x, 0.3 + 0.7 * x).is_exact


def test_r_is_clamped_to_minus_one():
    assert slr.least_squares([0.1, 0.2, 0.6], [-0.3, -0.6, -1.8]).r == -1


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_small_real_scatter_is_not_roundoff(offset):
    y = [10.0000001, 19.9999998, 30, 40.0000002, 49.9999999]
    assert slr.least_squares(X + offset, y).slope_se == approx_relative(5.773503e-8, 1e-6)


@pytest.mark.parametrize("offset", [1.7e9, -1.7e12, 1.7e15])
def test_offset_does_not_reduce_accuracy(offset):
    x, y = np.array([1.0, 2, 4, 5, 8, 9]), np.array([2.0, 4, 5, 4, 5, 9])  # with inexact means
    plain, in_x = slr.least_squares(x, y), slr.least_squares(x + offset, y)
    assert in_x.predict(x + offset) == approx_relative(plain.fitted)
    assert in_x.prediction_interval(offset + 6) == approx_relative(plain.prediction_interval(6))
    for name in ("slope", "r", "p_value", "residuals", "leverage", *INFLUENCE):
        for fit in (in_x, slr.least_squares(x, y + offset)):
            assert getattr(fit, name) == approx_relative(getattr(plain, name)), name


@pytest.mark.parametrize("through_origin", [False, True])
@pytest.mark.parametrize(
    ("x_scale", "y_scale"),
    [
        *((scale, 1) for scale in (1e-8, 1e-170, 1e170)),
        *((1, scale) for scale in (1e-170, 1e170)),
        *((scale, scale) for scale in (1e-290, 1e-45, 1e45, 1e290)),
    ],
)
def test_statistics_are_scale_equivariant(x_scale, y_scale, through_origin):
    plain = slr.least_squares(X, Y, through_origin=through_origin)
    fit = slr.least_squares(X * x_scale, Y * y_scale, through_origin=through_origin)
    for name in ("slope", "slope_se"):
        assert getattr(fit, name) == approx_relative(getattr(plain, name) * y_scale / x_scale), name
    for name in ("intercept", "residual_sd", "residuals", "y_sd"):
        assert getattr(fit, name) == approx_relative(getattr(plain, name) * y_scale), name
    for name in ("r", "r_squared", "p_value", "f_value", "leverage", *INFLUENCE):
        assert getattr(fit, name) == approx_relative(getattr(plain, name)), name
    band = np.multiply(plain.prediction_interval(6), y_scale)
    assert fit.prediction_interval(6 * x_scale) == approx_relative(band)


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_overflowing_sums_of_squares_are_undefined(scale):
    fit = slr.least_squares(X, Y * scale)
    assert_undefined(fit, ("ss_residual", "ss_explained", "ss_total"), "units")
    with pytest.raises(slr.NoLineError, match="units"):
        slr.least_squares(X / scale, Y * scale)


@pytest.mark.parametrize("shape", ["sorted", "spikes"])
@pytest.mark.slow
def test_long_data_matches_exact_fractions(shape):
    rng = np.random.default_rng(2)
    x = np.sort(rng.integers(0, 1000, 30_000)) + 1_700_000_000
    if shape == "spikes":  # the values sampled for a first guess at the mean are all unusual
        x[::4] += 10**7
    y = rng.integers(0, 1000, len(x)) + x // 3
    fit, (b, _, sse) = slr.least_squares(x, y), compute_exact_line(x.tolist(), y.tolist())
    assert (fit.slope, fit.ss_residual) == approx_relative((float(b), float(sse)), 1e-13)
    assert fit.x_mean == approx_relative(sum(x.tolist()) / len(x), 1e-15)


def test_through_origin_accepts_constant_x():
    fit = slr.least_squares([2, 2, 2], [1, 2, 6], through_origin=True)
    assert (fit.slope, fit.degrees_of_freedom, fit.ss_total) == (1.5, 2, 41)
    assert_undefined(fit, ["intercept_se"], "fixed at 0")
    assert_undefined(fit, ["r"], "Every x")
    assert slr.least_squares([2], [3], through_origin=True).slope == 1.5
    with pytest.raises(slr.NoLineError, match="Every x is 0"):
        slr.least_squares([0, 0], [1, 2], through_origin=True)


@seeded
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), max_size=6), st.booleans())
@pytest.mark.slow
def test_every_statistic_is_finite_or_has_reason(points, through_origin):
    data = slr.Dataset([x / 10 for x, _ in points], [y / 10 for _, y in points])
    if len(set(data.x) | ({0} if through_origin else set())) < 2:
        with pytest.raises(slr.NoLineError):
            slr.least_squares(data, through_origin=through_origin)
        return
    fit = slr.least_squares(data, through_origin=through_origin)
    for name in SCALARS:
        value = getattr(fit, name)
        assert type(value) is float
        assert isnan(value) if fit.why_undefined(name) else np.isfinite(value)
    for name in ("leverage", *INFLUENCE):
        for i, value in enumerate(getattr(fit, name)):
            assert isnan(value) if fit.why_undefined(name, i) else abs(value) < 1e6
    assert {type(end) for end in (*fit.slope_interval(), *fit.prediction_interval(1))} == {float}
    assert fit.residuals @ data.x == pytest.approx(0, abs=1e-14)
    assert through_origin or fit.residuals.sum() == pytest.approx(0, abs=1e-14)
    assert "nan" not in str(fit.summary())


@pytest.mark.parametrize("level", [95, 0, 1, -0.5, float("nan"), "95%", None])
def test_level_outside_unit_interval_raises_data_error(level):
    with pytest.raises(slr.DataError, match=r"level=0\.95"):
        slr.least_squares(X, Y).slope_interval(level)


@pytest.mark.slow
def test_fit_and_repr_import_only_numpy():
    code = (
        "import sys, slr_widgets as slr; repr(slr.least_squares([1, 2, None, 4], [2, 1, 0, 3]));"
        "print(*{'pandas', 'scipy', 'traitlets', 'ipywidgets', 'bqplot'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_roundoff_statistics_are_exactly_zero():
    assert slr.least_squares(X, [1.2, 1.9, 3.1, 4.3, 5.0]).residuals[2] == 0
    flat = slr.least_squares([1000.1, 1000.2, 1000.3], [0.1, -0.2, 0.1])
    assert (flat.slope, flat.r, flat.r_squared, flat.y_mean, flat.p_value) == (0, 0, 0, 0, 1)
    proportional = slr.least_squares([10.1, 10.2, 10.4], [30.3, 30.6, 31.2])
    assert proportional.intercept == 0
    assert slr.least_squares([0.1, 0.2, 0.3], [0, 0.3, 0.6]).fitted[0] == 0
    cars = slr.least_squares(slr.datasets.cars())
    assert slr.least_squares(cars.data.x, cars.residuals).slope == 0


def test_small_exact_statistics_are_not_roundoff():
    assert slr.least_squares(X + 1.7e15, X + 1.7e15 + 3).intercept == 3
    assert slr.least_squares([-1, 0, 1], [1, 0, 1 + 2**-36]).slope == approx_relative(2**-37, 1e-4)


def test_zero_overall_slope_is_not_simpsons_paradox():
    data = slr.Dataset([0.1, 0.2, 0.3, 0.4], [0.7, 0.4, 0.85, 0.55], groups=list("aabb"))
    group_fits = fit_groups(data, get_group_indices(data.groups)).values()
    assert not is_slope_reversed(slr.least_squares(data), group_fits)
    assert is_slope_reversed(slr.least_squares(data.with_point_moved(3, y=0.6)), group_fits)
