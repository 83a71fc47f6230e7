"""Answer keys for the coefficients, predictions and residuals of a line or a curve."""

from dataclasses import replace

import numpy as np

from slr_widgets.errors import DataError
from slr_widgets.grading.answer_key import AnswerKey
from slr_widgets.grading.rounding import add_final_rounding, get_relative_error

from .operands import Operands, list_neighbors

_LOGS = ("log", "log10")
_X_TRANSFORMS = {"multiplier": (None, *_LOGS), "growth_factor": (None,), "exponent": _LOGS}


def build_slope_key(o: Operands, name: str) -> AnswerKey:
    n, sum_x_squared, ends = o.n, o.sxx + o.n * o.x_mean**2, [o.x.argmin(), o.x.argmax()]
    mistakes = {
        "intercept_for_slope": o.a,
        "swapped_x_and_y": o.r * o.x_sd / o.y_sd,
        "r_for_slope": o.r,
        "inverted_slope": 1 / o.b,
        "square_of_sum": [n * o.sxy / (n - 1) / it for it in ((n * o.x_mean) ** 2, sum_x_squared)],
        "slope_without_means": (o.sxy + n * o.x_mean * o.y_mean) / sum_x_squared,
        "mixed_divisors": o.list_mixed_divisors(o.b),
        "sd_ratio_for_slope": o.y_sd / o.x_sd,
        "joined_end_points": np.diff(o.y[ends]) / np.diff(o.x[ends]),
    }
    error = max(get_relative_error(o.r, o.y_sd, o.x_sd), get_relative_error(o.sxy, o.sxx))
    return AnswerKey(o.b, mistakes, abs(o.b) * error, scale=o.y_sd and o.y_scale / o.x_sd)


def build_intercept_key(o: Operands, name: str) -> AnswerKey:
    mistakes = {
        "slope_for_intercept": o.b,
        "added_slope_term": o.y_mean + o.b * o.x_mean,
        "swapped_x_and_y": o.x_mean - o.r * o.x_sd / o.y_sd * o.y_mean,
        "mean_for_intercept": o.y_mean,
        "intercept_not_divided": o.a * o.n,
    }
    error, max_error = o.get_prediction_error(0), (o.y_sd + abs(o.b * o.x_mean)) / 4 or np.inf
    return AnswerKey(o.a, mistakes, error, max_error, residual_sd=o.s, scale=o.y_scale)


def build_curve_coefficient_key(o: Operands, name: str) -> AnswerKey:
    curve = o.curve
    if not (curve and curve.y_transform in _LOGS and curve.x_transform in _X_TRANSFORMS[name]):
        raise DataError(f"This fit has no {name}: y = multiplier·growth_factorˣ or ·x^exponent.")
    key = (build_intercept_key if name == "multiplier" else build_slope_key)(o, name)
    if name == "exponent":
        mistakes = {"inverted_exponent": [np.exp(o.b), 10**o.b], "other_coefficient": curve.a}
        return AnswerKey(curve.b, mistakes, key.working_error)
    return o.invert_key(replace(key, misconceptions={"other_coefficient": [o.a, o.b]}), "y")


def build_prediction_key(o: Operands, name: str) -> AnswerKey:
    a, b = o.a, o.b
    x = o.x[o.get_index(name)] if name == "fitted" else o.get_coordinate("at", "x")
    mistakes = {
        "swapped_coefficients": b + a * x,
        "omitted_intercept": b * x,
        "slope_sign": a - b * x,
        "intercept_sign": b * x - a,
        "solved_for_x": (x - a) / b,
        "observed_for_predicted": o.y if np.ndim(x) else list(o.y[o.x == x][: o.MAX_ALTERNATIVES]),
    }
    if name == "prediction":
        mistakes["x_not_transformed"] = a + b * o.variables.to_x_number(o.get_option("at"))
    extrapolation = np.fmax(np.abs(x - o.x_mean) - 2 * o.x_sd, 0) * abs(b)
    error, max_error = o.get_prediction_error(x), (o.y_sd or np.inf) / 4 + extrapolation / 20
    key = AnswerKey(o.fit.line.predict(x), mistakes, error, max_error)
    key = replace(key, residual_sd=o.s, scale=o.y_scale)
    return key if name == "fitted" else o.invert_key(key, "y")


def build_x_estimate_key(o: Operands, name: str) -> AnswerKey:
    calibration = o.fit.estimate_x(y := o.get_coordinate("at_y", "y"))
    x, o.undefined_reason = calibration.estimate, calibration.undefined_reason
    mistakes = {
        "predicted_y_for_x": o.a + o.b * y,
        "regressed_x_on_y": o.x_mean + o.r * o.x_sd / o.y_sd * (y - o.y_mean),
        "intercept_sign": (y + o.a) / o.b,
        "omitted_intercept": y / o.b,
    }
    error, max_error = o.get_prediction_error(x) / abs(o.b), (o.x_sd + abs(x - o.x_mean)) / 4
    return o.invert_key(AnswerKey(x, mistakes, error, max_error, scale=o.x_sd), "x")


def build_residual_key(o: Operands, name: str) -> AnswerKey:
    index = o.get_index(name)
    x, y, residual = o.x[index], o.y[index], o.fit.residuals[index]
    mistakes = {
        "reversed_residual": -residual,
        "predicted_for_residual": y - residual,
        "observed_for_residual": y,
        "deviation_for_residual": y - o.y_mean,
        "swapped_coefficients": y - o.b - o.a * x,
        "omitted_intercept": residual + o.a,
        "neighboring_point": list_neighbors(o.fit.residuals, index),
    }
    error = add_final_rounding(y - residual, o.get_prediction_error(x))
    return AnswerKey(residual, mistakes, error, residual_sd=o.s, scale=o.y_scale)
