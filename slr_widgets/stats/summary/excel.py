"""The layout of the Regression tool in Excel's Analysis ToolPak."""

from math import isnan, sqrt

from slr_widgets.formatting.numbers import format_percent
from slr_widgets.formatting.report import Table
from slr_widgets.stats.protocols import FitLike

from .base import (
    Summary,
    collect_notes,
    create_anova_table,
    get_coefficient_values,
    run_coefficient_tests,
)


def create_summary(fit: FitLike, level: float) -> Summary:
    """Return the regression statistics, ANOVA and coefficient tables."""
    values = {
        "Multiple R": sqrt(fit.r_squared),
        "R Square": fit.r_squared,
        "Adjusted R Square": fit.adjusted_r_squared,
        "Standard Error": fit.residual_sd,
        "Observations": fit.n,
    }
    statistics = Table(
        ("Regression Statistics", ""),
        tuple((name, _format_cell(value)) for name, value in values.items()),
    )
    anova = create_anova_table(
        fit,
        ("ANOVA", "df", "SS", "MS", "F", "Significance F"),
        ("Regression", "Residual", "Total"),
        _format_cell,
        _format_cell,
    )
    tests = run_coefficient_tests(fit, level, "Intercept", fit.variables.x_label)
    bounds = (f"{side} {format_percent(level)}" for side in ("Lower", "Upper"))
    headings = ("Coefficients", "Standard Error", "t Stat", "P-value", *bounds)
    rows = tuple(
        (name, *map(_format_cell, get_coefficient_values(test))) for name, test in tests.items()
    )
    parts: tuple[Table | str, ...] = (
        statistics,
        anova,
        Table(("", *headings), rows),
        *collect_notes(fit),
    )
    return Summary("SUMMARY OUTPUT", parts, tests, headings)


def _format_cell(value: float) -> str:
    if isnan(value):
        return "undefined"
    return f"{value:.0f}" if 1e7 <= abs(value) < 1e11 else f"{value:.7G}"
