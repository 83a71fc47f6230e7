"""The layout of Minitab's Fit Regression Model."""

from functools import partial
from math import isnan

from slr_widgets.formatting.numbers import MINUS, format_interval, format_number, format_percent
from slr_widgets.formatting.report import Row, Table
from slr_widgets.stats.equation import format_expression
from slr_widgets.stats.hypothesis import HypothesisTest
from slr_widgets.stats.protocols import FitLike

from .base import Summary, collect_notes, create_anova_table, run_coefficient_tests


def create_summary(fit: FitLike, level: float) -> Summary:
    """Return the equation, and the coefficient, model summary and ANOVA tables."""
    data, percent = fit.variables, format_percent(level)
    expression = format_expression(fit.line, data).replace(MINUS, "-").replace(" × ", " ")
    tests = run_coefficient_tests(fit, level, "Constant", data.x_label)
    coefficients = Table(
        ("Term", "Coef", "SE Coef", f"{percent} CI", "T-Value", "P-Value"),
        tuple((name, *_format_coefficient(test)) for name, test in tests.items()),
    )
    fractions = (_format_fixed(value, ".2%") for value in (fit.r_squared, fit.adjusted_r_squared))
    model = Table(("S", "R-sq", "R-sq(adj)"), ((_format_significant(fit.residual_sd), *fractions),))
    anova = create_anova_table(
        fit,
        ("Source", "DF", "Adj SS", "Adj MS", "F-Value", "P-Value"),
        ("Regression", "Error", "Total"),
        _format_significant,
        partial(_format_fixed, specification=".3f"),
    )
    parts: tuple[Table | str, ...] = (
        *("Regression Equation", f"{data.y_label} = {expression}"),
        *("Coefficients", coefficients),
        *("Model Summary", model),
        *("Analysis of Variance", anova),
        *collect_notes(fit),
    )
    headings = ("Coef", "SE Coef", "T-Value", "P-Value", f"{percent} Lower", f"{percent} Upper")
    heading = f"Regression Analysis: {data.y_label} versus {data.x_label}"
    return Summary(heading, parts, tests, headings)


def _format_coefficient(test: HypothesisTest) -> Row:
    interval = format_interval(*test.interval).replace(MINUS, "-").replace(" to ", ", ")
    return (
        _format_significant(test.estimate),
        _format_significant(test.standard_error),
        interval if isnan(test.interval[0]) else f"({interval})",
        _format_fixed(test.statistic, ".2f"),
        _format_fixed(test.p_value, ".3f"),
    )


def _format_significant(value: float) -> str:
    return format_number(value, 6).replace(MINUS, "-")


def _format_fixed(value: float, specification: str) -> str:
    return "undefined" if isnan(value) else format(value, specification)
