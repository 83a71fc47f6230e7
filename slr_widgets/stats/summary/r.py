"""The layout of R's ``summary(lm())``, with the digits that R prints."""

import sys
from collections.abc import Iterable
from math import floor, isfinite, isnan, log10

import numpy as np

from slr_widgets.formatting.numbers import format_number
from slr_widgets.formatting.report import Row, Table
from slr_widgets.stats.hypothesis import HypothesisTest
from slr_widgets.stats.protocols import FitLike

from .base import Summary, collect_notes, run_coefficient_tests

_DIGITS = 4
_HEADINGS = ("Estimate", "Std. Error", "t value", "Pr(>|t|)")
_SIGNIFICANCE_CODES = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def create_summary(fit: FitLike, level: float) -> Summary:
    """Return the call, residuals, coefficients and F test. Only `to_frame` has the intervals."""
    data, df = fit.variables, fit.degrees_of_freedom
    x_name, y_name = _quote_name(data.x_label), _quote_name(data.y_label)
    term = x_name + (data.x_levels[1] if data.x_levels else "")
    tests = run_coefficient_tests(fit, level, "(Intercept)", term)
    coefficients = _create_coefficient_table(tests)
    (residual_sd,) = _format_column([float(f"{fit.residual_sd:.{_DIGITS}g}")], 7)
    r_squared, adjusted, f = (
        "undefined" if isnan(value) else f"{value:.{_DIGITS}g}"
        for value in (fit.r_squared, fit.adjusted_r_squared, fit.f_value)
    )
    (p_value,) = _format_p_values([fit.p_value], _DIGITS, "< 2.2e-16")
    parts = (
        *(("Residuals:", _create_residual_table(fit)) if fit.has_points else ()),
        *("Coefficients:", coefficients),
        *((_LEGEND,) if any(row[-1].strip() for row in coefficients.rows) else ()),
        f"Residual standard error: {residual_sd} on {df} degrees of freedom",
        f"Multiple R-squared: {r_squared}, Adjusted R-squared: {adjusted}",
        f"F-statistic: {f} on 1 and {df} DF, p-value: {p_value}",
        *collect_notes(fit),
    )
    call = f"Call: lm(formula = {y_name} ~ {'0 + ' if fit.through_origin else ''}{x_name})"
    bounds = (f"{format_number(50 * (1 + sign * level), 10)} %" for sign in (-1, 1))
    return Summary(call, parts, tests, (*_HEADINGS, *bounds))


def _create_residual_table(fit: FitLike) -> Table:
    """Return the quartiles of the residuals, or all of them if there are few."""
    if fit.degrees_of_freedom <= 5:
        headings = tuple(map(str, range(1, fit.n + 1)))
        return Table(headings, (_format_column(fit.residuals.tolist(), _DIGITS),))
    quartiles = np.quantile(fit.residuals, [0, 0.25, 0.5, 0.75, 1]).tolist()
    decimals = max(0, round(_DIGITS + 1 - log10(max(map(abs, quartiles)) or 1)))
    cells = _format_column([round(value, decimals) for value in quartiles], _DIGITS)
    return Table(("Min", "1Q", "Median", "3Q", "Max"), (cells,))


def _create_coefficient_table(tests: dict[str, HypothesisTest]) -> Table:
    values = [value for test in tests.values() for value in (test.estimate, test.standard_error)]
    smallest = min((abs(value) for value in values if abs(value) > 0), default=1)
    decimals = max(1, _DIGITS - 1 - floor(log10(smallest)))
    cells = _format_column([round(value, decimals) for value in values], _DIGITS)
    t_cells = _format_column([round(test.statistic, 3) for test in tests.values()], _DIGITS)
    p_values = [test.p_value for test in tests.values()]
    p_cells = _format_p_values(p_values, _DIGITS - 1, "<2e-16")
    codes = [
        next((code for limit, code in _SIGNIFICANCE_CODES.items() if p <= limit), "").ljust(3)
        for p in p_values
    ]
    rows = zip(tests, cells[::2], cells[1::2], t_cells, p_cells, codes, strict=True)
    return Table(("", *_HEADINGS, ""), tuple(rows))


def _format_p_values(p_values: list[float], digits: int, underflow_text: str) -> Row:
    """Format `p_values` in two groups, either side of 1e-4, each with its own notation."""
    texts: dict[float, str] = {}
    for low, high in ((sys.float_info.epsilon, 1e-4), (1e-4, 2)):
        group = [p for p in p_values if low <= p < high]
        texts.update(zip(group, _format_column(group, digits), strict=True))
    return tuple("undefined" if isnan(p) else texts.get(p, underflow_text) for p in p_values)


def _format_column(values: Iterable[float], digits: int) -> Row:
    """Format `values` alike, each to at least `digits` digits, in the narrower notation."""
    values = [value + 0.0 for value in values]
    finite_values = list(filter(isfinite, values)) or [0.0]
    mantissa_decimals = fixed_decimals = 0
    for value in finite_values:
        mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
        decimals = len(mantissa.rstrip("0").partition(".")[2])
        mantissa_decimals = max(mantissa_decimals, decimals)
        fixed_decimals = max(fixed_decimals, decimals - int(exponent))
    specification = min(
        (f".{fixed_decimals}f", f".{mantissa_decimals}e"),
        key=lambda candidate: max(len(format(value, candidate)) for value in finite_values),
    )
    return tuple("undefined" if isnan(value) else format(value, specification) for value in values)


def _quote_name(name: str) -> str:
    return name if name.replace(".", "_").isidentifier() else f"`{name}`"
