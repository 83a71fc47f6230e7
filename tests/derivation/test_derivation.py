import math
import re
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from slr_widgets import DataError, Dataset, NoLineError, by_hand, datasets, least_squares
from slr_widgets.derivation import METHODS

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def parse_html(derivation, **options):
    return BeautifulSoup(derivation.to_html(**options), "html.parser")


def get_formula_texts(derivation):
    return [re.sub(r"\s", "", line.text) for line in parse_html(derivation).select(".slr-formula")]


@pytest.mark.parametrize(
    ("data", "method", "expected"),
    [
        ("followers", "sums", {"Σx": 99, "Σy": 229000, "Σx²": 739, "Σxy": 1694000}),
        ("followers", "sums", {"b": F(209000, 109), "a": F(305000, 109)}),
        ("three_points", "means", {"x̄": F(7, 3), "ȳ": 2, "mean(xy)": F(16, 3), "mean(x²)": 7}),
        ("three_points", "means", {"b": F(3, 7), "a": 1}),
        ("four_points", "means", {"b": F(41, 42), "a": F(-5, 21), "R²": F(1681, 1911)}),
        ("four_points", "means", {"SSE": F(115, 42), "SST": F("22.75")}),
        ("five_points", "deviations", {"Sxy": 120, "Sxx": 30, "explained": 480, "SST": 526}),
        ("five_points", "calculator", {"Σx": 20, "Σy": 150, "Σxy": 720, "b": 4, "a": 14}),
        ("five_points", "normal_equations", {"Σe": 0, "Σxe": 0, "b": 4, "a": 14}),
    ],
)
def test_values_match_published_examples(data, method, expected):
    values = by_hand(getattr(datasets, data)(), method=method).values
    assert {symbol: values[symbol] for symbol in expected} == expected


def test_iris_coefficients_match_r():
    sepals = by_hand(datasets.iris(), method="correlation")
    assert [round(float(each), 4) for each in (sepals.intercept, sepals.slope)] == [6.5262, -0.2234]
    assert float(sepals.r_squared) == pytest.approx(0.01382265, abs=5e-9)
    petals = by_hand(datasets.iris("petal width", "petal length"), method="means")
    actual = petals.intercept, petals.slope, petals.r**2
    assert list(map(float, actual)) == pytest.approx([1.083558, 2.22994, 0.92711], abs=5e-7)


def test_tables_contain_residuals_and_running_sums():
    steps = by_hand(datasets.five_points(), method="calculator").steps
    columns = {k: list(v) for step in steps if step.table for k, v in step.table.columns.items()}
    assert columns["Σxy"] == [20, 58, 194, 344, 720]
    assert columns["e"] == [2, -3, 4, -4, 1]
    assert (
        "| 1 | 5 | 11000 | ≈ 12385.32 | ≈ −1385.32" in by_hand(datasets.followers()).to_markdown()
    )


decimals = st.integers(-9999, 9999).map(lambda k: k / 100)


@pytest.mark.slow
@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.tuples(decimals, decimals), min_size=2, max_size=9).filter(
        lambda points: len({x for x, _ in points}) > 1
    )
)
def test_all_methods_agree_with_least_squares(points):
    x, y = zip(*points, strict=True)
    fit, derivations = least_squares(x, y), [by_hand(x, y, method=method) for method in METHODS]
    assert len({(w.slope, w.intercept, w.values.get("r")) for w in derivations}) == 1
    for derivation in derivations:
        actual = [float(derivation.slope), float(derivation.intercept), derivation.r]
        assert actual == pytest.approx([fit.slope, fit.intercept, fit.r], abs=1e-7, nan_ok=True)
        assert derivation.values["Σe"] == derivation.values["Σxe"] == 0
        (r_squared_step,) = (step for step in derivation.steps if step.title == "R² three ways")
        assert len({line.value for line in r_squared_step.lines}) <= 1
        assert "Total" in derivation.to_html()


def test_formula_shows_symbols_then_values_then_result():
    rendered = get_formula_texts(by_hand(datasets.followers()))
    assert rendered[0] == (
        "b=(nΣxy−(Σx)(Σy))/(nΣx2−(Σx)2)=(14×1694000−99×229000)/(14×739−992)"
        "=(1045000)/(545)=(209000)/(109)≈1917.431"
    )
    markdown = by_hand(datasets.three_points(), method="means").to_markdown()
    assert r"\hat{y} = 1 + \frac{3}{7} x" in markdown


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("x", "slope"),
    [
        ([k + 1.7e9 for k in X], F(3, 5)),
        ([float(f"{k}e170") for k in X], F("6e-171")),
        ([float(f"{k}e-170") for k in X], F("6e169")),
        ([k / 10 for k in X], 6),
        (np.array(X, dtype=np.int32) * 20000, F("3e-5")),
    ],
)
def test_extreme_scales_give_exact_results(x, slope, method):
    derivation = by_hand(x, Y, method=method)
    assert (derivation.slope, derivation.r_squared) == (slope, F(3, 5))
    assert not re.search(r"\d{30}", derivation.to_markdown())


def test_substituted_values_reproduce_result_despite_cancellation():
    derivation = by_hand([1.7e9 + k for k in (1, 2, 4)], [2, 1, 3], method="means")
    assert float(derivation.steps[2].lines[0].substituted.evaluate()) == pytest.approx(
        3 / 7, rel=1e-5
    )


@pytest.mark.parametrize("method", METHODS)
def test_constant_y_gives_zero_slope_and_undefined_r(method):
    derivation = by_hand([1, 2, 3], [0.1] * 3, method=method)
    assert (derivation.slope, derivation.intercept) == (0, F(1, 10))
    assert math.isnan(derivation.r)
    assert "r is undefined" in derivation.to_markdown()


@pytest.mark.parametrize(
    ("letters", "line"),
    [
        ("y = mx + b", "ŷ=mx+bsoŷ=4x+14"),
        ("ax+b", "ŷ=ax+bsoŷ=4x+14"),
        ("b0 + b1x", "ŷ=b0+b1xsoŷ=14+4x"),
    ],
)
def test_letters_select_coefficient_symbols(letters, line):
    assert line in get_formula_texts(by_hand(datasets.five_points(), letters=letters))


def test_interpretation_uses_data_units():
    interpretation = by_hand(datasets.cars(), inference=False).to_markdown().splitlines()[-1]
    assert all(
        part in interpretation for part in ("1 mph", "rises by about 3.932", "−17.58", "outside")
    )
    assert "outside" not in by_hand(datasets.four_points()).to_markdown()


@pytest.mark.parametrize("selected", [0, 9, 10, 11, 500, 922, 923, 927])
def test_truncated_table_keeps_selected_row_and_row_count(selected):
    rendered = parse_html(by_hand(datasets.galton()), steps=1, selected=selected)
    assert len(rendered.select(".slr-step")) == 1
    assert len(rendered.select("tbody tr")) == 16
    assert [row["data-point"] for row in rendered.select(".slr-selected")] == [str(selected)]
    hidden = sum(int(re.search(r"\d+", gap.text)[0]) for gap in rendered.select(".slr-gap"))
    assert hidden + len(rendered.select("[data-point]")) == 928


def test_labels_are_escaped():
    label = "<b>cost</b> in $ per $100"
    derivation = by_hand(Dataset([1, 2, None], [3, 5, 1], x_label=label, names=["a|b", "*c*", ""]))
    assert label in parse_html(derivation).text
    markdown = derivation.to_markdown()
    assert not any(raw in markdown for raw in ("<b>", "$100", "a|b", " *c*"))
    assert "1 pair with a missing value" in markdown


def test_repr_shows_coefficients_and_r_squared():
    expected = "Derivation(sums, n = 5, slope = 4, intercept = 14, R² ≈ 0.9125475)"
    assert repr(by_hand(datasets.five_points())) == expected


def test_invalid_input_raises_data_error():
    with pytest.raises(NoLineError, match="same x"):
        by_hand([0.1] * 3, [1, 2, 3])
    with pytest.raises(DataError, match="deviations"):
        by_hand(X, Y, method="deviation")
    with pytest.raises(DataError, match="Choose from"):
        by_hand(X, Y, letters="px + q")
    with pytest.raises(DataError, match="level"):
        by_hand(X, Y, level=95)
    with pytest.raises(DataError, match="100,000"):
        by_hand(np.arange(1e6), np.arange(1e6))
    with pytest.raises(DataError, match="digits"):
        by_hand(np.tile([1e-170, 1e170], 10_000), np.arange(20_000))


# sigma, the slope's row of summary(lm()), and confint(level = 0.9), from R 4.2.2.
R_INFERENCE = {
    "five_points": (3.91578004149, 0.714920352984, 5.59502884944, 2.31753258249, 5.68246741751),
    "cars": (15.3795867488, 0.415512776657, 9.46398999030, 3.23550067632, 4.62931684193),
    "iris": (0.825096619230, 0.155080929942, -1.44028708890, -0.480053266002, 0.0333311437425),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", R_INFERENCE)
def test_inference_matches_r(name, method):
    values = by_hand(getattr(datasets, name)(), method=method, level=0.9).values
    actual = [float(values[symbol]) for symbol in ("s", "SE", "t", "lower", "upper")]
    assert actual == pytest.approx(R_INFERENCE[name], rel=1e-10)


def test_inference_formulas_mark_rounded_values():
    texts = get_formula_texts(by_hand(datasets.five_points(), method="deviations"))
    assert "SE=(s)/(√(Sxx))≈(3.915780)/(√(30))≈0.7149204" in texts
    assert "lower=b−margin≈4−2.275196≈1.724804" in texts


def test_inference_false_omits_only_the_last_three_steps():
    full, short = (by_hand(X, Y, inference=inference) for inference in (True, False))
    assert [step.title for step in short.steps] == [step.title for step in full.steps[:-3]]
    assert not re.search("standard error|confidence", short.to_markdown())


def test_inference_explains_undefined_statistics():
    two_points, collinear = by_hand([1, 2], [3, 5]), by_hand([1, 2, 3], [0.3, 0.6, 0.9])
    assert "s" not in two_points.values and "0 degrees of freedom" in two_points.to_markdown()
    assert "t" not in collinear.values and "t is undefined" in collinear.to_markdown()
    assert collinear.values["lower"] == collinear.values["upper"] == F(3, 10)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([F(1, 3), F(22, 7), F(-5, 999_983), 2], None),
        ([F(1, 2**power) for power in (1, 20, 30)], None),
        ([Decimal("0.1"), Decimal("1700000000.123"), Decimal("2.5")], None),
        ([1048576.125, 0.5, 123456792], None),
        (np.float32([0.1, 1024.1, 3.1415927, 1e20]), ["0.1", "1024.1", "3.1415927", "1e20"]),
        (pd.Series([100000.1, 100000.2], dtype="float32"), ["100000.1", "100000.2"]),
        ([0.1 + 0.2, math.pi], ["0.30000000000000004", "3.141592653589793"]),
    ],
)
def test_input_values_are_recovered_exactly(values, expected):
    columns = by_hand(values, values).steps[0].table.columns
    assert list(columns["x"]) == list(columns["y"]) == list(map(F, expected or values))


def test_fraction_residuals_are_followed_by_decimals():
    # The line is ŷ = 1 + (3/7)x, so at x = 2, ŷ = 13/7 and e = −6/7.
    markdown = by_hand(datasets.three_points()).to_markdown()
    assert "| 2 | 1 | 13/7 ≈ 1.857 | −6/7 ≈ −0.857 |" in markdown


def test_two_level_x_is_interpreted_by_level_names():
    markdown = by_hand(["control", "control", "treated"], [1, 3, 7]).to_markdown()
    assert "from control (x = 0) to treated (x = 1), the prediction for y rises by 5" in markdown


def test_frame_with_column_keywords_is_accepted():
    assert by_hand(pd.DataFrame({"b": Y, "a": X}), x="a", y="b").slope == F(3, 5)
