"""Tests, prediction errors, calibration, summary statistics and curves, with values from R."""

import pytest

from slr_widgets import DataError, check, datasets, fit_curve, fit_from_summary

FIVE = datasets.five_points()
SUMMARY = fit_from_summary(n=5, x_mean=4, y_mean=30, sxx=30, sxy=120, syy=526)
EXPONENTIAL = fit_curve(FIVE)
POWER = fit_curve(FIVE, x_transform="log10", y_transform="log10")
RECIPROCAL = fit_curve(FIVE, y_transform="reciprocal")
TEST_DATA = [3, 6, 7], [27, 35, 44]  # errors 1, −3 and 2


@pytest.mark.parametrize(
    ("data", "answers"),
    [
        (FIVE, {"t_value": 4.196, "p_value": 0.0247, "null_value": 1}),
        (FIVE, {"p_value": 0.0123, "null_value": 1, "alternative": "greater"}),
        (FIVE, {"p_value": 0.988, "null_value": 1, "alternative": "less"}),
        (FIVE, {"critical_value": "±3.182"}),
        *((FIVE, {"critical_value": it, "alternative": "less"}) for it in (-2.353, 2.353)),
        (FIVE, {"intercept_t_value": 4.175, "intercept_p_value": 0.025}),
        (FIVE, {"intercept_interval": (3.33, 24.7), "adjusted_r_squared": 0.883}),
        (FIVE, {"correlation_t_value": 5.595, "correlation_interval": "0.464 to 0.997"}),
        (FIVE, {"r": 0.8, "correlation_p_value": 0.104, "method": "spearman"}),
        (FIVE, {"mse": 9.2, "rmse": 3.03, "mae": 2.8}),
        (FIVE, {"mse": "14/3", "rmse": 2.16, "mae": 2, "test_data": TEST_DATA}),
        (FIVE, {"x_estimate": 5.5, "x_interval": (1.88, 10.55), "at_y": 36}),
        (SUMMARY, {"slope": 4, "intercept": 14, "r": 0.955, "x_mean": 4, "sxy": 120, "n": 5}),
        (SUMMARY, {"ss_residual": 46, "p_value": 0.0113, "slope_interval": (1.72, 6.28)}),
        (SUMMARY, {"prediction": 38, "prediction_interval": (23.6, 52.4), "at": 6}),
        (SUMMARY, {"rmse": 2.16, "test_data": TEST_DATA}),
        (EXPONENTIAL, {"multiplier": 16.78, "growth_factor": 1.14, "slope": 0.1309}),
        (EXPONENTIAL, {"prediction": 36.8, "prediction_interval": (21.9, 61.9), "at": 6}),
        (EXPONENTIAL, {"prediction": 16.8 * 1.14**6, "at": 6}),
        (EXPONENTIAL, {"x_estimate": 5.83, "at_y": 36, "rmse": 3.056}),
        (POWER, {"multiplier": 17.4, "exponent": 0.422}),
        (POWER, {"prediction": 37.07, "confidence_interval": (26.2, 52.3), "at": 6}),
        (RECIPROCAL, {"prediction": 23.87, "prediction_interval": (15.9, 48.1), "at": 3}),
        (FIVE, {"prediction": 36.79, "at": 6, "y_transform": "log"}),
    ],
)
def test_value_from_r_is_correct(data, answers):
    verdict = check(data, **answers)
    assert verdict.correct, verdict


@pytest.mark.parametrize(
    ("data", "answers", "identifier"),
    [
        (FIVE, {"t_value": 5.595, "null_value": 1}, "ignored_null_value"),
        (FIVE, {"p_value": 0.0113, "null_value": 1}, "ignored_null_value"),
        (FIVE, {"p_value": 0.0113, "alternative": "greater"}, "two_tails_for_one"),
        (FIVE, {"p_value": 0.00564, "alternative": "less"}, "complement_of_p"),
        (FIVE, {"critical_value": 3.182, "alternative": "greater"}, "two_tails_for_one"),
        (FIVE, {"critical_value": 2.132, "alternative": "greater"}, "wrong_degrees_of_freedom"),
        (FIVE, {"critical_value": 1.96}, "z_for_t"),
        (FIVE, {"intercept_t_value": 5.595}, "other_parameter"),
        (FIVE, {"r": 0.955, "method": "spearman"}, "pearson_for_spearman"),
        (FIVE, {"correlation_interval": (0.503, 3.275)}, "not_transformed_back"),
        (FIVE, {"correlation_interval": (0.412, 1.499)}, "symmetric_correlation_interval"),
        (FIVE, {"rmse": 3.916}, "degrees_of_freedom_for_n"),
        (FIVE, {"rmse": 9.2}, "no_square_root"),
        (FIVE, {"rmse": 3.03, "test_data": TEST_DATA}, "training_for_test_error"),
        (FIVE, {"mae": 0, "test_data": TEST_DATA}, "signs_cancelled"),
        (FIVE, {"x_estimate": 158, "at_y": 36}, "predicted_y_for_x"),
        (FIVE, {"x_estimate": 4 + 6 * 120 / 526, "at_y": 36}, "regressed_x_on_y"),
        (SUMMARY, {"slope": 0.228}, "swapped_x_and_y"),
        (EXPONENTIAL, {"prediction": 3.605, "at": 6}, "not_transformed_back"),
        (EXPONENTIAL, {"prediction": 10**3.60529, "at": 6}, "wrong_log_base"),
        (EXPONENTIAL, {"prediction_interval": (3.086, 4.125), "at": 6}, "not_transformed_back"),
        (EXPONENTIAL, {"growth_factor": 0.1309}, "not_transformed_back"),
        (EXPONENTIAL, {"multiplier": 1.14}, "other_coefficient"),
        (POWER, {"exponent": 2.641}, "inverted_exponent"),
        (POWER, {"prediction": 10 ** (1.2407507 + 0.4218223 * 6), "at": 6}, "x_not_transformed"),
        (POWER, {"prediction_interval": (26.25, 52.35), "at": 6}, "mean_for_new_point"),
    ],
)
def test_misconception_is_identified(data, answers, identifier):
    assert check(data, **answers).misconception.identifier == identifier


@pytest.mark.parametrize(
    ("data", "answers", "message"),
    [
        (SUMMARY, {"residual": 1, "index": 0}, "summary"),
        (SUMMARY, {"sum_x": 20}, "summary"),
        (POWER, {"prediction": 1, "at": -1}, "where the fit exists"),
        (POWER, {"growth_factor": 1}, "no growth_factor"),
        (FIVE, {"p_value": 0.5, "alternative": "bigger"}, "alternative"),
        (FIVE, {"correlation_p_value": 0.5, "null_value": 0.5}, "null_value= does not apply"),
    ],
)
def test_statistic_that_the_fit_lacks_raises(data, answers, message):
    with pytest.raises(DataError, match=message):
        check(data, **answers)


def test_unbounded_calibration_interval_is_undefined():
    verdict = check([1, 2, 3, 4], [2, 1, 4, 2], x_interval="undefined", at_y=2)
    assert verdict.correct
    assert "unbounded" in verdict.explanation


@pytest.mark.parametrize("response", [80, 300, -5])
def test_misconception_that_overflows_matches_no_response(response):
    # Solving this line for x gives about 10,000, whose power of 10 is infinite.
    curve = fit_curve([0, 10, 20, 30], [4, 5, 6.5, 8], y_transform="log10")
    verdict = check(curve, prediction=response, at=110)
    assert verdict.status == "wrong"
    assert verdict.misconception is None
