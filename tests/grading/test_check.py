"""`check` on worked examples. Expected values are from R, exact fractions or the lessons."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from slr_widgets import DataError, Dataset, RegressionModel, check, datasets, grading, least_squares
from slr_widgets.grading.checker import STATISTICS
from slr_widgets.grading.verdict import CATALOG

FIVE, FOLLOWERS, CARS = datasets.five_points(), datasets.followers(), datasets.cars()
THREE, GALTON, IRIS = datasets.three_points(), datasets.galton(), datasets.iris()
YEARS = Dataset([2001, 2002, 2004], [2, 1, 3])
EIGHT = Dataset([1, 2, 4, 6, 9, 10, 11, 14], [48, 51, 65, 64, 79, 77, 77, 89])
CAFE = Dataset([2, 4, 5, 7, 12], [44, 33, 35, 27, 20])
PENGUINS = datasets.penguins()


@pytest.mark.parametrize(
    ("data", "answers"),
    [
        *((THREE, {"slope": b}) for b in (0.43, 0.428, "3/7", Fraction(3, 7), np.float32(0.4286))),
        (FIVE, {"slope": np.int64(4), "intercept": "14", "r": 0.96, "r_squared": "91%"}),
        (FIVE, {"r_squared": 0.955**2, "ss_explained": 480, "ss_total": 526, "ss_residual": 46}),
        (FIVE, {"sxx": 30, "sxy": 120, "x_mean": 4, "y_mean": 30, "n": 5}),
        (FIVE, {"slope_se": 0.715, "intercept_se": 3.35, "t_value": 5.6, "p_value": 0.011}),
        (FIVE, {"residual_sd": 3.92, "f_value": 31.3, "slope_interval": (1.72, 6.28)}),
        (
            FIVE,
            {"confidence_interval": "30.8 to 45.2", "prediction_interval": [23.6, 52.4], "at": 6},
        ),
        (FIVE, {"leverage": 0.73, "cooks_distance": 0.336, "residual": 1, "index": 4}),
        (FIVE, {"residuals": [2, -3, 4, -4, 1]}),
        (FOLLOWERS, {"sum_x": 99, "sum_y": 229000, "sum_x_squared": 739, "sum_xy": 1694000}),
        *((FOLLOWERS, {"prediction": y, "at": 9}) for y in (20055.04, 20055.05, 20055, 20051)),
        (FOLLOWERS, {"residual": "−1,385.32", "index": 0}),
        (CARS, {"prediction": -17.6 + 3.93 * 21, "at": 21}),
        (GALTON, {"intercept": 68.1 - 0.646 * 68.3}),
        (Dataset([0.1, 0.2, 0.3], [0.3, 0.6, 0.9]), {"intercept": 0, "ss_residual": 0, "r": 1}),
        (Dataset([1, 2, 3], [5, 5, 5]), {"slope": 0, "r": "undefined"}),
        (least_squares([4, 5, 6], [3, 4, 4], through_origin=True), {"slope": 0.727}),
        (PENGUINS, {"residual": 22, "index": 259}),
        (CARS, {"slope": 3.9, "r": 0.81, "r_squared": 0.65, "intercept": -18}),
        *((CARS, {"prediction_interval": it, "at": 23}) for it in ((41.06, 104.74), (41, 105))),
        *((CARS, {"p_value": it}) for it in ("<0.001", "p < 0.001", "P ≤ .05", "less than 1e-6")),
        (FIVE, {"p_value": "0.01 < p < 0.02"}),
        (THREE, {"p_value": "p > 0.1"}),
        *(
            (CARS, {"slope_interval": it})
            for it in (
                *("(3.10,4.77)", "3.932 ± 0.836", "between 3.10 and 4.77", "3.1 to 4.8"),
                *("3.93 +/- 0.84", "3.9 ± 0.84 ft per mph", "[3,10; 4,77]", "3.10 < β < 4.77"),
            )
        ),
        (FOLLOWERS, {"intercept": "2,800", "slope": "1,917 followers per video"}),
        (CARS, {"slope": "3,932"}),
        (CARS, {"slope": "3.93 feet per mph", "ss_residual": "11354 ft²", "x_mean": "15.4 MPH"}),
        (Dataset([1, 2, 3], [1, 2, 1]), {"slope": "zero", "r": "none"}),
        (Dataset([1, 2], [1, 3]), {"slope_interval": "undefined", "p_value": "undefined"}),
    ],
)
def test_check_accepts_sound_answer(data, answers):
    assert check(data, **answers).correct


@pytest.mark.parametrize(
    ("data", "answers", "hint"),
    [
        (FIVE, {"slope": 14}, "intercept"),
        (FIVE, {"intercept": 4}, "That is the slope"),
        (FIVE, {"slope": 120 / 526}, "changed places"),
        (FIVE, {"slope": -4}, "sign"),
        (FIVE, {"slope": 4.1}, "round"),
        (FIVE, {"slope": 600 / 1600}, "(Σx)²"),
        (FIVE, {"r_squared": 0.955}, "That is r"),
        (FIVE, {"r": 0.91}, "That is R²"),
        (FIVE, {"r": 1}, "more digits"),
        (FIVE, {"r_squared": 91.25}, "percentage"),
        (FIVE, {"x_sd": 6**0.5}, "n − 1"),
        (FIVE, {"residual": 3, "index": 1}, "observed − predicted"),
        (FIVE, {"p_value": 0.0056}, "one tail"),
        (FIVE, {"slope_interval": (2.6, 5.4)}, "normal"),
        (FIVE, {"confidence_interval": (23.6, 52.4), "at": 6}, "one new point"),
        (FIVE, {"residuals": [2, -3, 4, 4, 1]}, "At index 3"),
        (FOLLOWERS, {"sum_x_squared": 9801}, "(Σx)²"),
        (FOLLOWERS, {"sum_x_squared": 740}, "Square each value"),
        (THREE, {"slope": 0}, "more digits"),
        (IRIS, {"y_sd": 0.8253}, "n − 1"),
        (GALTON, {"y_sd": float(GALTON.y.std())}, "n − 1"),
        (YEARS, {"x_mean": 2000}, "more digits"),
        (YEARS, {"prediction": -856 + 0.43 * 2003, "at": 2003}, "round early"),
        (Dataset([1, 2], [1, 3]), {"slope_se": 0}, "any two points"),
        (EIGHT, {"r_squared": 1}, "more digits"),
        (EIGHT, {"r_squared": 0.97}, "That is r."),
        (EIGHT, {"r_squared": 0.96}, "round early"),
        (PENGUINS, {"residual": -50, "index": 259}, "round early"),
        *((CAFE, {"residual": it, "index": 3}, "") for it in (-2.9, -2.3, -2.7)),
        (FIVE, {"r_squared": 0.96**2}, "round early"),
        (CARS, {"prediction": -17.6 + 3.9 * 21, "at": 21}, "round early"),
        (CARS, {"slope": "3.90"}, "round early"),
        (FIVE, {"p_value": 0.01}, "more digits"),
        (CARS, {"p_value": "p < 0.1"}, "too little"),
        (THREE, {"p_value": "p > 0.01"}, "too little"),
        (FIVE, {"p_value": "p < 0.01"}, "not in that range"),
        (CARS, {"p_value": "p > 0.05"}, "not in that range"),
        (CARS, {"prediction_interval": (41, 100), "at": 23}, "more digits"),
    ],
)
def test_check_hint_names_mistake(data, answers, hint):
    verdict = check(data, **answers)
    assert verdict.status == "wrong"
    assert hint in verdict.hint


@pytest.mark.parametrize("scale", [1, 1e170, 1e-170])
@pytest.mark.parametrize("y", [[2, 4, 5, 4, 5], [3] * 5, [2, 4, 6, 8, 10], [0] * 5, [1, 2]])
def test_every_statistic_is_graded_on_degenerate_data(y, scale):
    data = Dataset(np.arange(1, len(y) + 1) * scale, y)
    excluded = {"sum_x_squared", "sxx", "multiplier", "growth_factor", "exponent"}
    for name in STATISTICS.keys() - excluded:
        options = {"at": scale} if name.startswith(("pred", "conf")) else {}
        options = {"at_y": 3} if name in ("x_estimate", "x_interval") else options
        if name == "residual" or np.ndim(getattr(least_squares(data), name, 0)):
            options = {"index": 1}
        verdict = check(data, **{name: (77, 78) if "interval" in name else 77.7}, **options)
        assert verdict.status == "wrong", name
        assert not re.search(r"\d\.\d", verdict.hint), name


def test_catalog_lists_only_the_misconceptions_in_use():
    source = "".join(
        path.read_text("utf-8") for path in Path(grading.__file__).parent.rglob("*.py")
    )
    assert [it for it in CATALOG["misconceptions"] if not re.search(rf'"{it}"|{it}=', source)] == []


# cars at 23 mph: ŷ = 72.866, s = 15.3796, t = 2.01063, h = 0.06216; at 21 mph, h = 0.04289.
@pytest.mark.parametrize(
    ("margin", "identifier"),
    [
        (2.01063 * 15.3796, "omitted_leverage"),
        (2.01063 * 15.3796 * 1.04289**0.5, "wrong_leverage"),
        (2.01063 * 15.3796 * 1.06216, "no_square_root"),
        (1.96 * 15.3796 * 1.06216**0.5, "z_for_t"),
        (2.01063 * 15.3796 * 0.06216**0.5, "mean_for_new_point"),
        (15.3796 * 1.06216**0.5, "omitted_critical_value"),
        (-2.01063 * 15.3796 * 1.06216**0.5, "reversed_ends"),
    ],
)
def test_interval_hint_names_method_mistake(margin, identifier):
    ends = f"{72.866 - margin:.2f} to {72.866 + margin:.2f}"
    for response in (ends, f"72.87 ± {margin:.2f}")[: 1 + (margin > 0)]:
        verdict = check(CARS, prediction_interval=response, at=23)
        assert verdict.misconception.identifier == identifier
        assert "arithmetic" not in verdict.hint


def test_wrong_degrees_of_freedom_are_named_in_small_sample():
    margin = 2.776 * 0.71492  # t for 4 degrees of freedom, not 3
    verdict = check(FIVE, slope_interval=(4 - margin, 4 + margin))
    assert verdict.misconception.description == "Used the wrong degrees of freedom"


def test_response_that_a_misconception_also_explains_needs_more_digits():
    data = Dataset([1, 2, 3, 4, 5], [2.0, 4.2, 5.9, 8.3, 9.9])  # R² = 0.99681, r = 0.99840
    assert check(data, r_squared="1.0").status == "unclear"
    assert "more digits" in check(data, r_squared="1.0").hint
    assert check(data, r_squared=0.997)
    assert not check(data, r_squared=0.998)
    closer = Dataset([1, 2, 3, 4, 5], [2.0, 4.1, 5.9, 8.15, 9.95])  # R² = 0.99892, r = 0.99946
    assert check(closer, r_squared=0.999).status == "unclear"
    assert check(closer, r_squared=0.9989)


def test_approximation_that_is_right_to_three_digits_leaves_a_rounding_correct():
    # With 49 degrees of freedom for 48, the interval for cars is also 3.10 to 4.77.
    assert check(CARS, slope_interval="3.10 to 4.77", tolerance=0.05)
    assert check(CARS, slope_interval="3.09740 to 4.76741").status == "wrong"
    assert check(GALTON, y_sd=2.52)  # 2.5179, or 2.5166 with n for n − 1
    assert not check(GALTON, y_sd=2.517)


@pytest.mark.parametrize(
    "answers",
    [
        {"slope": "3.93 mph per ft"},
        {"slope": "3.93 mph/ft"},
        {"slope": "3.93 ft lower"},
        {"slope": "3.93%"},
        {"slope": "$3.93"},
        {"slope": "3.93 thousand"},
        {"y_mean": "42.98 m"},
        {"r": "0.81 ft"},
        {"slope_interval": "3.10 to 4.77 m"},
        {"slope_interval": "3.10 kg to 4.77"},
    ],
)
def test_unknown_unit_or_word_stops_the_mark(answers):
    verdict = check(CARS, **answers)
    assert verdict.status == "unclear"
    assert "is not understood" in verdict.hint


@pytest.mark.parametrize(
    ("answers", "is_correct"),
    [
        ({"slope": 4.3, "tolerance": 0.3}, True),
        ({"slope": 4.31, "tolerance": 0.3}, False),
        ({"slope": 4.04, "tolerance": "1%"}, True),
        ({"slope": 4.041, "tolerance": "1%"}, False),
        ({"r": 0.96, "tolerance": 0.001}, False),
        ({"r_squared": 0.9553, "tolerance": "10%"}, False),  # r
        ({"slope_interval": (1.5, 6.5), "tolerance": 0.25}, True),
        ({"slope_interval": "4.2 ± 2.5", "tolerance": 0.25}, False),
        ({"residuals": [2.4, -3, 4, -4, 1], "tolerance": 0.5}, True),
        ({"sum_x": 21, "tolerance": 1}, True),
    ],
)
def test_tolerance_replaces_the_rounding_rule(answers, is_correct):
    assert check(FIVE, **answers).correct == is_correct


def test_point_selects_by_row_label_or_name_and_index_by_position():
    frame = pd.DataFrame({"x": [0, 1, 2, 4, 5, 8], "y": [None, 20, 19, 34, 30, 47]})
    assert check(frame, x="x", y="y", residual=-3, point=2)
    assert check(frame, x="x", y="y", residual=4, index=2)
    model = RegressionModel(frame, x="x", y="y")
    assert grading.Exercise("?", answer="residual", point=2, data=model).grade(-3)
    assert grading.Exercise("?", answer="residual", index=2, data=model).grade(4)
    with pytest.raises(DataError, match="missing value"):
        check(frame, x="x", y="y", residual=0, point=0)
    named = FIVE.replace(names=list("ABCDE"))
    assert check(named, residual=-4, point="D")
    assert check(named, residual=-4, index="D")


def test_unanswered_verdict_does_not_depend_on_data():
    verdict = check(FIVE, slope=..., intercept=...)
    assert (verdict.correct, verdict.status) == (False, "unanswered")
    assert repr(verdict) == repr(check(CARS, slope_interval=(..., ...)))
    assert check(FIVE, slope=4, intercept=...).parts["slope"].correct


@pytest.mark.parametrize("response", ["1,234", "4+0", None, True, (0, 43), [1, 2], 10**400, np.inf])
def test_unparsable_response_is_unclear(response):
    assert check(FIVE, slope=response).status == "unclear"


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"slop": 4}, "Did you mean slope"),
        ({"R2": 4}, "r_squared"),
        ({}, "nothing to check"),
        ({"prediction": 4}, "at="),
        ({"residual": 4}, "index="),
        ({"residual": 4, "at": 2}, "use index="),
        ({"residual": 4, "index": 5}, "no point 5"),
        ({"slope_interval": (1, 2), "level": 95}, "0.95"),
        ({"slope": 4, "at": 2}, "at= does not apply"),
        ({"slope": 4, "null_value": 2}, "null_value= does not apply"),
        ({"residual": 4, "index": 1, "point": 1}, "not both"),
        ({"slope": 4, "tolerance": "1 kg"}, "tolerance="),
        ({"growth_factor": 2}, "no growth_factor"),
        ({"x_estimate": 2}, "at_y="),
    ],
)
def test_invalid_call_raises_with_advice(answers, message):
    with pytest.raises(DataError, match=message):
        check(FIVE, **answers)


@pytest.mark.parametrize("data", [GALTON, IRIS, CARS])
def test_residual_column_to_two_decimals_is_correct(data):
    assert check(data, residuals=least_squares(data).residuals.round(2))
    assert not check(data, residuals=-least_squares(data).residuals.round(2))


def test_rounded_sums_and_rounded_margin_are_correct():
    assert check(datasets.four_points(), r_squared=round(1 - 2.74 / 22.8, 3)).correct
    assert check(CARS, prediction_interval="53 ± 31.3", at=18).correct
    assert not check(CARS, prediction_interval=(23.2, 83.2), at=18).correct


def test_year_predictor_does_not_widen_band():
    rises = [0, 1.7, 4, 6.6, 8.7, 10.9, 14.3, 16.7, 18.6, 21.5, 24.3, 26.5]
    data = Dataset(range(2010, 2022), 389.9 + np.array(rises))
    line = np.polyfit(data.x, data.y, 1)
    residual = round(data.y[3] - np.polyval(line, 2013), 2)
    assert check(data, residual=residual, index=3).correct
    assert not check(data, residual=-residual, index=3).correct
    assert check(data, prediction=round(np.polyval(line, 2025)), at=2025).correct
    assert not check(data, prediction=430, at=2025).correct
    assert "not 0" in check(data, p_value=0).hint
