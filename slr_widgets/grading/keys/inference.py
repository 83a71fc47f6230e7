"""Answer keys for standard errors, tests and influence."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from slr_widgets.grading.answer_key import AnswerKey
from slr_widgets.grading.rounding import get_relative_error, get_rounding_error
from slr_widgets.stats.hypothesis import HypothesisTest

from .operands import Operands, list_neighbors

_INFLUENCE = ("leverage", "standardized_residuals", "studentized_residuals", "cooks_distance")


def build_standard_error_key(o: Operands, name: str) -> AnswerKey:
    value = np.float64(getattr(o.fit, name))
    mistakes = {
        "wrong_degrees_of_freedom": o.list_wrong_divisors(value),
        "no_square_root": [value**2, value**2 / o.s],
        "s_for_standard_error": o.s,
        "other_standard_error": [o.fit.slope_se, o.fit.intercept_se],
        "x_sd_for_root_sxx": o.s / o.x_sd if name == "slope_se" else [],
        "y_sd_for_s": o.y_sd if name == "residual_sd" else [],
    }
    root = o.s / value if name == "slope_se" else value / o.s
    error = get_relative_error(o.s, root) + get_relative_error(o.fit.ss_residual, root**2) / 2
    return AnswerKey(value, mistakes, value * error, scale=o.y_scale * (not value))


def build_t_key(o: Operands, name: str) -> AnswerKey:
    test = o.run_test(name)
    t, estimate, se = np.array([test.statistic, test.estimate, test.standard_error])
    mistakes = {
        "ignored_null_value": estimate / se,
        "pearson_for_spearman": o.fit.t_value if test.parameter == "spearman" else [],
        "f_for_t": t * t,
        "other_parameter": [o.a / o.fit.intercept_se, o.fit.t_value],
        "s_for_standard_error": t * se / o.s,
        "wrong_degrees_of_freedom": [t * se / wrong for wrong in o.list_wrong_divisors(se)],
    }
    amplification = 1 + t * t / o.df * name.startswith("correlation")  # r is in the SE too
    error = get_rounding_error(estimate) / se * amplification
    return AnswerKey(t, mistakes, error + abs(t) * get_relative_error(se, o.s, o.s / se), scale=1)


def build_f_key(o: Operands, name: str) -> AnswerKey:
    f, t = np.array([o.fit.f_value, o.fit.t_value])
    error = max(get_relative_error(t, t), get_relative_error(o.fit.ss_explained, o.s**2))
    return AnswerKey(f, {"t_for_f": t, "wrong_degrees_of_freedom": f / o.df}, f * error, scale=1)


def build_p_key(o: Operands, name: str) -> AnswerKey:
    test = o.run_test(name)
    p, t, is_two_sided = test.p_value, test.statistic, test.alternative == "two-sided"
    if test.exact_tail is not None:
        return AnswerKey(p, {"zero_p": 0.0}, kind="p_value")
    z_tail = NormalDist().cdf({"less": t, "greater": -t}.get(test.alternative, -abs(t)))
    mistakes = {
        "zero_p": 0.0,
        "one_tail_for_two": p / 2 if is_two_sided else [],
        "two_tails_for_one": [] if is_two_sided else 2 * min(p, 1 - p),
        "complement_of_p": 1 - p,
        "ignored_null_value": replace(test, null_value=0).p_value,
        "wrong_degrees_of_freedom": [it.p_value for it in _list_tests_with_wrong_df(test)],
        "z_for_t": z_tail * (1 + is_two_sided),
    }
    shift = build_t_key(o, name).band * test.standard_error
    shifted = [replace(test, estimate=test.estimate + it).p_value for it in (-shift, shift)]
    return AnswerKey(p, mistakes, np.abs(np.subtract(shifted, p)).max(), kind="p_value")


def build_critical_value_key(o: Operands, name: str) -> AnswerKey:
    test = o.run_test(name)
    return AnswerKey(abs(test.critical_value), list_wrong_critical_values(test), kind="magnitude")


def build_influence_key(o: Operands, name: str) -> AnswerKey:
    index, values = o.get_index(name), getattr(o.fit, name)
    value, h, residual = values[index], o.fit.leverage[index], o.fit.residuals[index]
    mistakes = {"other_influence_measure": [getattr(o.fit, it)[index] for it in _INFLUENCE]}
    mistakes["neighboring_point"] = list_neighbors(values, index)
    if name == "leverage":
        error = 2 * np.abs(o.x[index] - o.x_mean) * get_rounding_error(o.x_mean) / o.sxx
        error += h * get_relative_error(o.sxx, 1 / o.n)
        return AnswerKey(h, mistakes | {"omitted_1_over_n": h - 1 / o.n}, error, kind="fraction")
    error = get_relative_error(residual, o.s, h) + get_rounding_error(h) / (1 - h)
    error *= np.abs(value) * (2 if name == "cooks_distance" else 1)
    return AnswerKey(value, mistakes | {"omitted_leverage": residual / o.s}, error, scale=10)


def list_wrong_critical_values(test: HypothesisTest) -> dict[str, list[float]]:
    """Return the absolute critical value that each misconception gives."""
    is_two_sided = test.alternative == "two-sided"
    other_tails = replace(test, alternative="greater" if is_two_sided else "two-sided")
    tests = {
        "wrong_degrees_of_freedom": _list_tests_with_wrong_df(test),
        "one_tail_for_two" if is_two_sided else "two_tails_for_one": [other_tails],
        "wrong_level": [replace(test, level=level) for level in (0.9, 0.95, 0.99)],
    }
    z = abs(NormalDist().inv_cdf((1 - test.level) / (1 + is_two_sided)))
    return {"z_for_t": [z]} | {it: [abs(t.critical_value) for t in tests[it]] for it in tests}


def _list_tests_with_wrong_df(test: HypothesisTest) -> list[HypothesisTest]:
    return [replace(test, degrees_of_freedom=test.degrees_of_freedom + k) for k in (1, 2)]
