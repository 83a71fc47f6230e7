"""`fit_curve` against R, and its equations against its own predictions."""

import numpy as np
import pytest

import slr_widgets as slr
from support.reference import approx_digits, load_shipped, read_reference

pytestmark = pytest.mark.filterwarnings("error")

X = np.array([1.0, 2, 3, 4])


@pytest.mark.parametrize(
    "r",
    list(read_reference("curves").itertuples()),
    ids=lambda r: f"{r.name}-{r.x_transform}-{r.y_transform}",
)
def test_curve_and_intervals_match_r(r):
    curve = slr.fit_curve(
        load_shipped(r.name), x_transform=r.x_transform or None, y_transform=r.y_transform or None
    )
    line = curve.linear_fit
    assert (line.intercept, line.slope) == approx_digits((r.intercept, r.slope), 9)
    assert curve.predict(r.at) == approx_digits(r.prediction, 9)
    assert curve.confidence_interval(r.at, 0.9) == approx_digits((r.mean_low, r.mean_high), 9)
    low, high = curve.prediction_interval([r.at], 0.9)
    assert (*low, *high) == approx_digits((r.new_low, r.new_high), 9)


@pytest.mark.parametrize(
    ("y", "x_transform", "y_transform", "equation"),
    [
        (5 * 2**X, None, "log", "ŷ = 5·2ˣ"),
        (5 * 0.5**X, None, "log10", "ŷ = 5·0.5ˣ"),
        (3 * X**1.5, "log", "log", "ŷ = 3·x^1.5"),
        (3 * X**-2, "log10", "log", "ŷ = 3·x^−2"),
        (1 + 2 * np.log(X), "log", None, "ŷ = 1 + 2 × ln(x)"),
        ((1 + 2 * X) ** 2, None, "sqrt", "ŷ = (1 + 2x)²"),
        (1 / (1 + 2 * X), None, "reciprocal", "ŷ = 1/(1 + 2x)"),
        (1 + 12 / X, "reciprocal", None, "ŷ = 1 + 12 × 1/x"),
        (1 + 2 * X**2, "square", None, "ŷ = 1 + 2 × x²"),
    ],
)
def test_equation_has_textbook_form(y, x_transform, y_transform, equation):
    curve = slr.fit_curve(X, y, x_transform=x_transform, y_transform=y_transform)
    assert curve.equation == equation and repr(curve).startswith(equation)
    assert curve.compute_errors().rmse == 0


def test_printed_exponential_reproduces_predictions_far_from_zero():
    years, counts = np.arange(1790, 1870, 10), [3.93, 5.31, 7.24, 9.64, 12.9, 17.1, 23.2, 31.4]
    curve = slr.fit_curve(years, counts)
    a, b = map(float, curve.equation.replace("−", "-").strip("ŷ= ˣ").split("·"))
    assert a * b**years == pytest.approx(curve.predict(years), rel=5e-4)


def test_exponential_whose_coefficient_underflows_is_written_with_exp():
    assert slr.fit_curve(X + 1e6, 2**X).equation.startswith("ŷ = exp(")


def test_curve_accepts_frame_and_dates():
    days = np.datetime64("2020-03-01") + np.arange(4).astype("m8[D]")
    curve = slr.fit_curve({"day": days, "cases": [5, 10, 20, 40]}, x="day", y="cases")
    assert curve.equation == "predicted cases = 5·2^(days since 2020-03-01)"
    assert curve.predict("2020-03-06") == pytest.approx(160)


def test_back_transformed_bound_outside_range_is_its_limit():
    y = [1, 3, 2, 20]
    assert slr.fit_curve(X, y, y_transform="reciprocal").prediction_interval(2)[1] == np.inf
    assert slr.fit_curve(X, y, y_transform="sqrt").prediction_interval(1)[0] == 0


@pytest.mark.parametrize(
    ("x", "y", "keywords", "message"),
    [
        (X, X - 2, {}, "natural log of y: it needs values above 0, and 2 values are"),
        (X, X - 2, {"y_transform": "square"}, "0 or more, and 1 value is negative"),
        (X - 2, X, {"x_transform": "reciprocal"}, "other than 0, and 1 value is 0"),
        (X * 1e200, X, {"x_transform": "square"}, "too large"),
        (X, X, {"y_transform": "ln"}, "y_transform must be 'log'"),
    ],
)
def test_value_outside_domain_raises_data_error(x, y, keywords, message):
    with pytest.raises(slr.DataError, match=message):
        slr.fit_curve(x, y, **keywords)


def test_prediction_outside_domain_raises_data_error():
    with pytest.raises(slr.DataError, match="does not exist there"):
        slr.fit_curve(X, X, x_transform="log").predict(0)
