"""Numbers, equations and tables as the reader sees them."""

from fractions import Fraction

import numpy as np
import pytest
from bs4 import BeautifulSoup

import slr_widgets as slr
from slr_widgets.formatting.numbers import format_number, format_p_value
from slr_widgets.stats.equation import format_equation

pytestmark = pytest.mark.filterwarnings("error")

X, Y = np.array([1, 2, 3, 4, 5]), np.array([2, 4, 5, 4, 5])


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-17.57909, "−17.58"),
        (0.6000000000000001, "0.6"),
        (-0.0, "0"),
        (12385.32, "12385"),
        (9999.7, "10000"),
        (0.00012346, "0.0001235"),
        (5.773503e-8, "5.774e−8"),
        (6e169, "6e169"),
        (Fraction(3, 7), "0.4286"),
        (np.nan, "undefined"),
    ],
)
def test_format_number_rounds_to_significant_digits(value, text):
    assert format_number(value) == text


def test_format_p_value_never_returns_zero():
    texts = [format_p_value(p) for p in (0.0112783, 1.4898e-12, 0.0, np.nan)]
    assert texts == ["0.0113", "1.49e−12", "< 1e−300", "undefined"]


@pytest.mark.parametrize(
    ("x", "y", "text"),
    [
        (X, Y, "ŷ = 2.2 + 0.6x"),
        (X, -Y, "ŷ = −2.2 − 0.6x"),
        ([0.1, 0.2, 0.3], [0.3, 0.6, 0.9], "ŷ = 3x"),
        ([0.1, 0.2, 0.3], [0.1, 0.1, 0.1], "ŷ = 0.1"),
        ([0.1, 0.2, 0.3], [1, 4, 1], "ŷ = 2"),
        ([0.1, 0.2, 0.3], [0, 0, 0], "ŷ = 0"),
        (X + 1.7e9, Y, "ŷ = −1019999997.8 + 0.6x"),
        (X + 1.7e15, Y, "ŷ = 2.8 + 0.6 × (x − 1700000000000001)"),
        (X * 1e-170, Y, "ŷ = 2.2 + 6e169 × x"),
        (X, Y * 1e-170, "ŷ = 2.2e−170 + 6e−171 × x"),
    ],
)
def test_equation_text_matches_expected(x, y, text):
    assert slr.least_squares(x, y).equation == text


def test_equation_uses_data_labels():
    cars, co2 = slr.datasets.cars(), slr.datasets.co2()
    assert slr.least_squares(cars).equation.endswith("distance = −17.58 + 3.932 × speed")
    assert format_equation(slr.Line(intercept=0, slope=2), cars).endswith("distance = 2 × speed")
    assert slr.least_squares(co2).equation.endswith("310.2 + 0.003677 × (days since 1958-03-29)")


@pytest.mark.parametrize(("x_offset", "y_offset"), [(2000, 0), (1.7e9, 0), (0, 1.7e9), (1e6, 1e9)])
def test_printed_equation_reproduces_predictions(x_offset, y_offset):
    fit = slr.least_squares(np.array([1, 2, 4]) + x_offset, np.array([2, 1, 3]) + y_offset)
    a, b = fit.equation.replace("−", "-").removeprefix("ŷ = ").removesuffix("x").split(" + ")
    for x in (1, 2, 4):
        printed = Fraction(a) + Fraction(b) * int(x + x_offset)
        assert abs(printed - (int(y_offset) + 1 + Fraction(3, 7) * x)) <= Fraction(1, 1000)


def test_default_summary_text_matches_expected():
    fit = slr.least_squares([1, 2, 4, 5, 8], [20, 19, 34, 30, 47])
    assert repr(fit) == "ŷ = 14 + 4x\nn = 5, r = 0.9553, R² = 0.9125, residual SD = 3.916"
    assert str(fit.summary()).splitlines()[3:] == [
        "Coefficient  Estimate      SE      t       p    95% interval",
        "intercept          14   3.353  4.175   0.025  3.328 to 24.67",
        "slope (x)           4  0.7149  5.595  0.0113  1.725 to 6.275",
        "",
        "Variation       df  Sum of squares  Mean square     F       p",
        "explained        1             480          480  31.3  0.0113",
        "residual (SSE)   3              46        15.33",
        "total (SST)      4             526",
    ]


def test_summary_distinguishes_bounds_of_narrow_interval():
    summary = str(slr.least_squares(X, 1000 * X + Y / 100).summary())
    assert "999.997 to 1000.015" in summary


def test_summary_shows_roundoff_as_zero():
    assert "e−" not in str(slr.least_squares([0.1, 0.2, 0.3], [1, 4, 1]).summary())
    assert "e−" not in str(slr.least_squares([0.1, 0.2, 0.3], [0.3, 0.6, 0.9]).summary())


def test_repr_explains_undefined_statistic():
    assert "r = undefined" in (text := repr(slr.least_squares(X, [0.1] * 5)))
    assert "Every y is the same" in text


def test_displays_include_remarks_and_escape_labels():
    label = "<b>cost</b> in $ per $100 \\(a\\)"
    data = slr.Dataset([*X, None], [*Y, 1], x_label=label, notes=["<i>A note</i>."])
    fit = slr.least_squares(data)
    for shown in (data, fit, fit.summary()):
        page = BeautifulSoup(shown._repr_html_(), "html.parser")
        assert not page.find(["b", "i"])
        for text in (repr(shown), page.get_text()):
            assert label in text
            assert "1 pair with a missing value was left out." in text
            assert "<i>A note</i>." in text


def test_long_dataset_html_shows_head_and_tail():
    page = BeautifulSoup(slr.Dataset(range(1000), range(1000))._repr_html_(), "html.parser")
    rows = [row.th.get_text() for row in page.tbody.children]
    assert rows == ["0", "1", "2", "3", "4", "…", "995", "996", "997", "998", "999"]
