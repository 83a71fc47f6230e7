"""Answer keys for r, R², the sums of squares and the errors of predictions."""

import numpy as np

from slr_widgets.data.inputs import to_compatible_dataset
from slr_widgets.grading.answer_key import MAX_BAND_FRACTION, AnswerKey
from slr_widgets.grading.rounding import get_relative_error, get_rounding_error

from .operands import Operands


def build_r_key(o: Operands, name: str) -> AnswerKey:
    method = o.get_option("method", "pearson")
    r = o.r if method == "pearson" else np.float64(o.fit.test_correlation(method).estimate)
    mistakes = {
        "r_squared_for_r": r * r,
        "pearson_for_spearman": o.r,
        "slope_for_r": o.b,
        "mixed_divisors": o.list_mixed_divisors(r),
        "covariance_for_r": o.sxy / (o.n - 1),
        "no_square_root": o.sxy / (o.sxx * o.syy),
    }
    routes = (o.sxy, o.sxx, o.syy), (o.b, o.x_sd, o.y_sd), (r * r,)
    error = abs(r) * max(get_relative_error(*factors) for factors in routes)
    return AnswerKey(r, mistakes, error, kind="fraction", scale=1)


def build_r_squared_key(o: Operands, name: str) -> AnswerKey:
    fit, value = o.fit, np.float64(getattr(o.fit, name))
    mistakes = {
        "r_for_r_squared": [o.r, abs(o.r)],
        "unexplained_fraction": 1 - value,
        "percentage_for_fraction": value * 100,
        "adjusted_r_squared": [fit.r_squared, fit.adjusted_r_squared],
    }
    error = max(get_relative_error(o.r, o.r), get_relative_error(fit.ss_explained, fit.ss_total))
    from_sse = (1 - value) * get_relative_error(fit.ss_residual, fit.ss_total)
    return AnswerKey(value, mistakes, max(from_sse, error * o.r**2), kind="fraction", scale=1)


def build_sum_of_squares_key(o: Operands, name: str) -> AnswerKey:
    value, fitted, dy = np.float64(getattr(o.fit, name)), o.a + o.b * o.x, o.y - o.y_mean
    terms = {"ss_residual": o.y - fitted, "ss_explained": fitted - o.y_mean, "ss_total": dy}[name]
    mistakes = {
        "other_sum_of_squares": [o.fit.ss_residual, o.fit.ss_explained, o.fit.ss_total],
        "not_squared": [0.0, np.abs(terms).sum()],
        "negative_square": terms @ np.abs(terms),
        "mean_for_total": [value / (o.n - k) for k in range(3)],
    }
    term_errors = get_rounding_error(terms) + get_rounding_error(fitted) * (name != "ss_total")
    from_sums = o.syy * get_relative_error(o.syy, o.b, o.b, o.sxy)
    error = np.fmax(2 * np.abs(terms) @ term_errors, from_sums * (name != "ss_total"))
    return AnswerKey(value, mistakes, error, scale=o.y_scale * np.sqrt(o.n * value + 1e-13 * o.syy))


def build_prediction_error_key(o: Operands, name: str) -> AnswerKey:
    fit, test_data = o.curve or o.fit, o.get_option("test_data")
    arguments = test_data if isinstance(test_data, tuple) else [test_data]
    data = fit.data if test_data is None else to_compatible_dataset(o.variables, *arguments)
    errors, predictions, n = fit.compute_errors(data), fit.predict(data.x), np.float64(data.n)
    value, power = getattr(errors, name), 0.5 if name == "rmse" else 1
    mistakes = {
        "training_for_test_error": getattr(fit.compute_errors(), name) if o.fit.has_points else [],
        "no_square_root": errors.mse if name == "rmse" else [],
        "other_error_measure": [errors.mse, errors.rmse, errors.mae],
        "total_for_mean": value * n**power,
        "degrees_of_freedom_for_n": [value * (n / (n - k)) ** power for k in (1, 2)],
        "signs_cancelled": abs(np.mean(data.y - predictions)),
    }
    return AnswerKey(value, mistakes, value * MAX_BAND_FRACTION, scale=o.y_scale * (not value))
