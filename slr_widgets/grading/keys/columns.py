"""Answer keys for counts, totals, means and spreads."""

import numpy as np

from slr_widgets.grading.answer_key import AnswerKey
from slr_widgets.grading.rounding import get_relative_error

from .operands import Operands


def build_count_key(o: Operands, name: str) -> AnswerKey:
    if name == "degrees_of_freedom":
        return AnswerKey(o.df, {"wrong_degrees_of_freedom": [o.n, o.n - 1]}, tolerance=(0, 0))
    return AnswerKey(o.n, {"counted_missing": o.n + o.variables.dropped}, tolerance=(0, 0))


def build_total_key(o: Operands, name: str) -> AnswerKey:
    x, y = o.fit.data.x, o.fit.data.y
    terms, others = (x, y) if name.startswith("sum_x") else (y, x)
    if name == "sum_xy":
        mistakes = {"product_of_sums": x.sum() * y.sum(), "deviations_for_values": o.sxy}
        mistakes["dropped_signs"] = np.abs(terms := x * y).sum()
    elif name.endswith("squared"):
        mistakes = {"square_of_sum": terms.sum() ** 2, "negative_square": terms @ np.abs(terms)}
        mistakes |= {"other_column": others @ others, "deviations_for_values": terms.var() * o.n}
        terms = terms**2
    else:
        mistakes = {"other_column": others.sum(), "mean_for_total": terms.mean()}
    mistakes["omitted_row"] = list(terms.sum() - terms[: o.MAX_ALTERNATIVES])
    return AnswerKey(terms.sum(), mistakes, min_digits=4, scale=np.abs(terms).sum())


def build_mean_key(o: Operands, name: str) -> AnswerKey:
    mean, sd = getattr(o, name), getattr(o, f"{name[0]}_sd")
    mistakes = {"other_column": [o.x_mean, o.y_mean], "total_for_mean": mean * o.n}
    return AnswerKey(mean, mistakes, max_error=sd / 4 or np.inf, scale=sd)


def build_sd_key(o: Operands, name: str) -> AnswerKey:
    sd = np.float64(getattr(o.fit, name))
    mistakes = {
        "sd_over_n": sd * np.sqrt(1 - 1 / o.n),
        "no_square_root": [sd * sd, sd * sd * (1 - 1 / o.n)],
        "other_column": [o.x_sd, o.y_sd],
    }
    return AnswerKey(sd, mistakes, sd * get_relative_error(sd**2, sd**2 * (o.n - 1)) / 2)


def build_deviation_sum_key(o: Operands, name: str) -> AnswerKey:
    value, n, means = getattr(o, name), o.n, [getattr(o, f"{axis}_mean") for axis in name[1:]]
    correction = n * np.prod(means)
    mistakes = {
        "values_for_deviations": value + correction,
        "mean_for_total": [value / (n - 1), value / n],
        "multiplied_by_n": value * n,
        "correction_not_divided": value + correction * (1 - n),
        "other_deviation_sum": [o.sxx, o.sxy, o.syy],
    }
    if name == "sxy":
        mistakes["dropped_signs"] = np.abs((o.x - o.x_mean) * (o.y - o.y_mean)).sum()
    else:
        mistakes["square_of_sum"] = [(value + correction) * (1 - 1 / n), correction * (n - 1)]
    error = abs(correction) * get_relative_error(*means)
    return AnswerKey(value, mistakes, error, scale=n * o.x_sd * o.y_sd * (name == "sxy"))
