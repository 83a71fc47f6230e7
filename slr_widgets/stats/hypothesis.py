"""t tests of the slope, the intercept and the correlation."""

from dataclasses import dataclass
from functools import cached_property
from math import asinh, exp, isnan, lgamma, nan, sqrt, tanh
from typing import Any, Literal

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.validation import validate_choice, validate_finite_number
from slr_widgets.formatting.numbers import (
    format_interval,
    format_number,
    format_p_value,
    format_percent,
)
from slr_widgets.formatting.report import Report
from slr_widgets.formatting.roundoff import remove_roundoff

from . import student_t
from .protocols import FitLike

Alternative = Literal["two-sided", "less", "greater"]
Coefficient = Literal["slope", "intercept"]
Method = Literal["pearson", "spearman"]

METHODS: tuple[Method, ...] = ("pearson", "spearman")
_RELATIONS: dict[Alternative, tuple[str, str]] = {
    "two-sided": ("≠", "differs from"),
    "less": ("<", "is less than"),
    "greater": (">", "is greater than"),
}
_PARAMETER_NAMES = {
    "slope": "slope",
    "intercept": "intercept",
    "pearson": "correlation",
    "spearman": "rank correlation",
}
_PERFECT_RANKS = "The ranks are perfectly correlated, so t is undefined and p is exact."


def validate_alternative(alternative: Any) -> Alternative:
    """Return `alternative`. Raise DataError unless it is "two-sided", "less" or "greater"."""
    return validate_choice(alternative, "alternative", _RELATIONS)


@dataclass(frozen=True, repr=False)
class HypothesisTest:
    """A t test, as `Fit.test_slope`, `test_intercept` and `test_correlation` return it.

    It displays both hypotheses and a conclusion at the significance level 1 − `level`.

    Attributes
    ----------
    parameter : {"slope", "intercept", "pearson", "spearman"}
    estimate, standard_error, null_value : float
    alternative : {"two-sided", "less", "greater"}
    level : float
    degrees_of_freedom : int
    variables : Dataset
        The source of the labels and units.
    undefined_reason : str or None
        Why the statistic is NaN, if it is. So is the p-value, unless it is exact.
    exact_tail : float or None
        For perfectly correlated ranks, the probability of the estimate under H₀.
    """

    parameter: Coefficient | Method
    estimate: float
    standard_error: float
    null_value: float
    alternative: Alternative
    level: float
    degrees_of_freedom: int
    variables: Dataset
    undefined_reason: str | None
    exact_tail: float | None = None

    def __post_init__(self) -> None:
        vars(self).update(
            null_value=validate_finite_number(self.null_value, "null_value"),
            alternative=validate_alternative(self.alternative),
            level=student_t.validate_level(self.level),
        )

    @property
    def statistic(self) -> float:
        """t = (estimate − null value) / standard error."""
        difference = remove_roundoff(self.estimate - self.null_value, abs(self.null_value))
        return difference / self.standard_error if self.standard_error else nan

    @cached_property
    def p_value(self) -> float:
        """The probability under H₀ of a t at least this extreme, in the direction of Hₐ."""
        if self.exact_tail is not None:
            if self.alternative == "two-sided":
                return min(2 * self.exact_tail, 1.0)
            is_in_tail = (self.estimate > 0) == (self.alternative == "greater")
            return self.exact_tail if is_in_tail else 1.0
        t = self.statistic
        two_sided = student_t.compute_two_sided_p_value(t, self.degrees_of_freedom)
        if self.alternative == "two-sided":
            return two_sided
        return two_sided / 2 if (t > 0) == (self.alternative == "greater") else 1 - two_sided / 2

    @property
    def critical_value(self) -> float:
        """The t beyond which H₀ is rejected: negative for "less", and ± this for "two-sided"."""
        tail_probability = (1 - self.level) / (2 if self.alternative == "two-sided" else 1)
        t = student_t.compute_upper_quantile(tail_probability, self.degrees_of_freedom)
        return -t if self.alternative == "less" else t

    @property
    def interval(self) -> tuple[float, float]:
        """The two-sided confidence interval at `level`. For a correlation, Fisher's."""
        df = self.degrees_of_freedom
        if self.parameter not in METHODS:
            margin = student_t.compute_critical_value(self.level, df) * self.standard_error
            return self.estimate - margin, self.estimate + margin
        if df < 2:
            return nan, nan
        z = asinh(self.statistic / sqrt(df))  # equals atanh(r), and stays accurate near r = ±1
        margin = student_t.compute_normal_upper_quantile((1 - self.level) / 2) / sqrt(df - 1)
        return tanh(z - margin), tanh(z + margin)

    @property
    def is_significant(self) -> bool:
        """Whether the p-value is below 1 − `level`."""
        return self.p_value < 1 - self.level

    @property
    def conclusion(self) -> str:
        """The decision, and what it means in the data's names and units."""
        if self.undefined_reason and self.exact_tail is None:
            return f"The test is undefined. {self.undefined_reason}"
        relation = _RELATIONS[self.alternative][1]
        claim = f"{self._describe_parameter()} {relation} {self._format_null_value()}"
        prefix = f"At the {format_percent(1 - self.level, 10)} significance level,"
        if self.is_significant:
            return f"{prefix} reject H₀: there is evidence that {claim}."
        return f"{prefix} do not reject H₀: there is not enough evidence that {claim}."

    def __repr__(self) -> str:
        return str(self._create_report())

    def _repr_html_(self) -> str:
        return self._create_report().to_html()

    def _create_report(self) -> Report:
        name, null_value = _PARAMETER_NAMES[self.parameter], self._format_null_value()
        critical_value = format_number(self.critical_value)
        if self.alternative == "two-sided" and not isnan(self.critical_value):
            critical_value = f"±{critical_value}"
        p_value = format_p_value(self.p_value)
        lines = [
            f"H₀: true {name} = {null_value}",
            f"Hₐ: true {name} {_RELATIONS[self.alternative][0]} {null_value}",
            f"estimate = {format_number(self.estimate)}, two-sided {format_percent(self.level)} "
            f"interval: {format_interval(*self.interval)}",
            f"t = {format_number(self.statistic)}, df = {self.degrees_of_freedom:,}, "
            f"critical value = {critical_value}, p {'' if '<' in p_value else '= '}{p_value}",
            self.conclusion,
        ]
        if self.exact_tail is not None:
            lines.append(_PERFECT_RANKS)
        elif isnan(self.interval[0]) and not self.undefined_reason:
            lines.append("Undefined (interval): Fisher's interval needs at least four points.")
        method = f" ({self.parameter.capitalize()})" if self.parameter in METHODS else ""
        return Report(f"t test of the {name}{method}", (*lines, *self.variables.remarks))

    def _describe_parameter(self) -> str:
        data = self.variables
        if self.parameter == "intercept":
            return f"the mean {data.y_label} at {data.x_label} = {data.format_x(0)}"
        if self.parameter != "slope":
            name = _PARAMETER_NAMES[self.parameter]
            return f"the true {name} of {data.y_label} with {data.x_label}"
        if data.x_levels:
            return (
                f"the mean {data.y_label} for {data.x_levels[1]} minus that for {data.x_levels[0]}"
            )
        return f"the true slope of {data.y_label} on {data.x_label}"

    def _format_null_value(self) -> str:
        data = self.variables
        unit = "" if self.parameter in METHODS else data.y_unit
        if self.parameter == "slope" and data.x_unit:
            unit += f" per {'day' if data.x_unit == 'days' else data.x_unit}"
        return f"{format_number(self.null_value, 10)} {unit.strip()}".strip()


def run_coefficient_test(
    fit: FitLike, name: Coefficient, null_value: float, alternative: Alternative, level: float
) -> HypothesisTest:
    """Test whether the coefficient `name` of `fit` equals `null_value`."""
    estimate, standard_error = getattr(fit, name), getattr(fit, f"{name}_se")
    reason = fit.why_undefined(f"{name}_se") or fit.why_undefined("t_value")
    df = fit.degrees_of_freedom
    return HypothesisTest(
        name, estimate, standard_error, null_value, alternative, level, df, fit.variables, reason
    )


def run_correlation_test(
    fit: FitLike, variables: Dataset, method: Method, alternative: Alternative, level: float
) -> HypothesisTest:
    """Test whether the correlation of `fit` (to values or to ranks) is 0."""
    df, exact_tail = max(fit.n - 2, 0), None
    reason = fit.why_undefined("r") or fit.why_undefined("t_value")
    if method == "spearman" and df and abs(fit.r) == 1:
        reason, exact_tail = _PERFECT_RANKS, _compute_perfect_rank_probability(fit.data.x)
    # √((1 − r²) / df), from the residuals, since 1 − r² cancels when r is near ±1.
    standard_error = nan if reason else fit.residual_sd / fit.y_sd / sqrt(fit.n - 1)
    return HypothesisTest(
        method, fit.r, standard_error, 0.0, alternative, level, df, variables, reason, exact_tail
    )


def _compute_perfect_rank_probability(ranks: FloatArray) -> float:
    """Return the fraction of the n! permutations that only exchange tied `ranks`."""
    _, counts = np.unique(ranks, return_counts=True)
    return exp(sum(map(lgamma, counts[counts > 1] + 1)) - lgamma(len(ranks) + 1))


def compute_average_ranks(values: FloatArray) -> FloatArray:
    """Return the rank of each of `values`, from 1. Ties share the mean of their ranks."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[inverse]
