"""Answer keys for intervals. Most misconceptions change the margin and leave the center."""

from dataclasses import replace
from typing import Any

import numpy as np

from slr_widgets.grading.answer_key import AnswerKey
from slr_widgets.grading.rounding import add_final_rounding, get_relative_error, get_rounding_error

from .inference import list_wrong_critical_values
from .operands import Operands

_SIDES = np.array([-1.0, 1.0])


def build_coefficient_interval_key(o: Operands, name: str) -> AnswerKey:
    test, ses = o.run_test(name), [o.fit.slope_se, o.fit.intercept_se]
    root = (test.standard_error / o.s) ** (-1 if name == "slope_interval" else 1)
    wrong_ses = {"s_for_standard_error": [o.s], "other_parameter": ses}
    return _build_margin_key(o, test.interval, root, wrong_ses, 0.0)


def build_band_key(o: Operands, name: str) -> AnswerKey:
    x, scatter = o.get_coordinate("at", "x"), int(name == "prediction_interval")
    other_x = np.r_[x, np.unique(o.x)[: o.MAX_ALTERNATIVES], x + np.arange(-3, 4)]
    h, *other_h = np.square(o.fit.compute_relative_se(other_x))
    variances = {  # in units of s², where a new point's own scatter is 1
        "omitted_leverage": [1],
        "omitted_distance_from_mean": [scatter + 1 / o.n],
        "omitted_1_over_n": [scatter + h - 1 / o.n],
        "no_square_root": [(scatter + h) ** 2],
        "mean_for_new_point" if scatter else "new_point_for_mean": [1 - scatter + h],
        "wrong_leverage": np.add(scatter, other_h),
    }
    wrong_ses = {mistake: o.s * np.sqrt(variance) for mistake, variance in variances.items()}
    ends, root = getattr(o.fit, name)(x, o.level), np.sqrt(scatter + h)
    key = _build_margin_key(o, ends, root, wrong_ses, o.get_prediction_error(x))
    return o.invert_key(replace(key, residual_sd=o.s), "y")


def build_correlation_interval_key(o: Operands, name: str) -> AnswerKey:
    test = o.run_test(name)
    o.undefined_reason = test.undefined_reason or "Fisher's interval needs at least four points."
    ends, z, r = np.array(test.interval), np.arctanh(test.interval), np.float64(test.estimate)
    center, margin, ratios = z.mean(), np.ptp(z) / 2, np.sqrt((o.n - 3) / (o.n - np.arange(3)))
    mistakes = {
        "not_transformed_back": z,
        "symmetric_correlation_interval": r + _SIDES * test.critical_value * test.standard_error,
        "fisher_standard_error": [np.tanh(center + _SIDES * margin * it) for it in ratios],
    }
    error = get_rounding_error(r) / (1 - r * r) + get_rounding_error(center)
    error += margin * get_relative_error(1 / np.sqrt(o.n - 3), margin)
    # An error in z moves an end furthest if it is towards 0.
    limits = np.tanh(z - np.copysign([add_final_rounding(z, error), [margin / 2] * 2], z))
    error, max_error = np.abs(limits - ends)
    return AnswerKey(ends, mistakes, error, max_error, "interval")


def build_x_interval_key(o: Operands, name: str) -> AnswerKey:
    calibration = o.fit.estimate_x(o.get_coordinate("at_y", "y"), o.level)
    ends, x = np.array(calibration.interval), np.nan_to_num(calibration.estimate)
    o.undefined_reason = calibration.undefined_reason
    bands = {"mean_for_new_point": o.fit.confidence_interval}
    bands["approximate_calibration"] = o.fit.prediction_interval
    mistakes = {it: x + _SIDES * np.ptp(bands[it](x, o.level)) / 2 / abs(o.b) for it in bands}
    error = o.get_prediction_error(x) / abs(o.b) + np.ptp(ends) * get_relative_error(o.s, o.b)
    return o.invert_key(AnswerKey(ends, mistakes, error, np.ptp(ends) / 20, "interval"), "x")


def _build_margin_key(o: Operands, ends: Any, root: Any, wrong_ses: Any, error: Any) -> AnswerKey:
    """The standard error is s times or over `root`. `error` is the center's working error."""
    ends, test = np.array(ends), o.run_test("slope_interval")
    center, margin, t = ends.mean(), np.ptp(ends) / 2, test.critical_value
    wrong_ts = {"omitted_critical_value": [1.0], **list_wrong_critical_values(test)}
    mistakes = {it: [center + _SIDES * t * se for se in wrong_ses[it]] for it in wrong_ses}
    mistakes |= {it: [center + _SIDES * margin * k / t for k in wrong_ts[it]] for it in wrong_ts}
    routes = (t, margin / t, margin), (t, o.s, root, root**2)
    error = max(error, get_rounding_error(center))
    error += margin * max(get_relative_error(*factors) for factors in routes)
    return AnswerKey(ends, mistakes, error, margin / 10 or np.inf, "interval", scale=abs(center))
