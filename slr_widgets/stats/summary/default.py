"""The default layout of a summary, and the brief report that is a Fit's repr."""

from slr_widgets.formatting.numbers import (
    count_resolving_digits,
    format_interval,
    format_number,
    format_p_value,
    format_percent,
)
from slr_widgets.formatting.report import Report, Row, Table
from slr_widgets.stats.hypothesis import HypothesisTest
from slr_widgets.stats.protocols import FitLike

from .base import (
    BRIEF_STATISTICS,
    Summary,
    collect_notes,
    create_anova_table,
    run_coefficient_tests,
)


def create_brief_report(fit: FitLike) -> Report:
    """Return the equation and the main statistics."""
    return Report(fit.equation, (_format_statistics(fit), *collect_notes(fit, BRIEF_STATISTICS)))


def create_summary(fit: FitLike, level: float) -> Summary:
    """Return the equation, the main statistics, and the coefficient and ANOVA tables."""
    tests = run_coefficient_tests(fit, level, "intercept", f"slope ({fit.variables.x_label})")
    headings, percent = ("Estimate", "SE", "t", "p"), format_percent(level)
    coefficients = Table(
        ("Coefficient", *headings, f"{percent} interval"),
        tuple((name, *_format_coefficient(test)) for name, test in tests.items()),
    )
    anova = create_anova_table(
        fit,
        ("Variation", "df", "Sum of squares", "Mean square", "F", "p"),
        ("explained", "residual (SSE)", "total (SST)"),
        format_number,
        format_p_value,
    )
    statistics = f"{_format_statistics(fit)}, adjusted R² = {format_number(fit.adjusted_r_squared)}"
    parts: tuple[Table | str, ...] = (statistics, coefficients, anova, *collect_notes(fit))
    return Summary(fit.equation, parts, tests, (*headings, f"{percent} low", f"{percent} high"))


def _format_statistics(fit: FitLike) -> str:
    return (
        f"n = {fit.n:,}, r = {format_number(fit.r)}, R² = {format_number(fit.r_squared)}, "
        f"residual SD = {format_number(fit.residual_sd)}"
    )


def _format_coefficient(test: HypothesisTest) -> Row:
    low, high = test.interval
    digits = max(4, count_resolving_digits(test.estimate, (high - low) / 2, 2))
    return (
        format_number(test.estimate, digits),
        format_number(test.standard_error),
        format_number(test.statistic),
        format_p_value(test.p_value),
        format_interval(low, high),
    )
