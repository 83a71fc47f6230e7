"""`Summary`, and the content that all its layouts share."""

from collections.abc import Callable
from dataclasses import dataclass
from math import nan
from typing import Any

from slr_widgets.data.frames import create_pandas_frame
from slr_widgets.formatting.report import Report, Row, Table
from slr_widgets.stats.hypothesis import Coefficient, HypothesisTest, run_coefficient_test
from slr_widgets.stats.protocols import FitLike

BRIEF_STATISTICS = {"r": "r", "r_squared": "R²", "residual_sd": "residual SD"}
_ALL_STATISTICS = BRIEF_STATISTICS | {
    "adjusted_r_squared": "adjusted R²",
    "slope_se": "SE",
    "t_value": "t",
    "p_value": "p",
    "f_value": "F",
    "ss_total": "sums",
}


@dataclass(frozen=True, repr=False)
class Summary(Report):
    """The tables of a fit. HTML in a notebook, plain text under `print`.

    Attributes
    ----------
    coefficients : dict of str to HypothesisTest
        The test of each coefficient against 0, by its name in this layout.
    column_headings : tuple of str
        This layout's names for the estimate, its standard error, t, p, and the interval's bounds.
    """

    coefficients: dict[str, HypothesisTest]
    column_headings: Row

    def to_frame(self) -> Any:
        """Return the coefficient table as a pandas frame of unrounded numbers."""
        columns = zip(*map(get_coefficient_values, self.coefficients.values()), strict=True)
        named_columns = zip(self.column_headings, columns, strict=True)
        return create_pandas_frame(named_columns, list(self.coefficients))


def run_coefficient_tests(
    fit: FitLike, level: float, intercept_name: str, slope_name: str
) -> dict[str, HypothesisTest]:
    """Return the two-sided test against 0 of each coefficient that was fitted, by its name."""
    slope_name += "_" if slope_name == intercept_name else ""
    names: dict[Coefficient, str] = {"intercept": intercept_name, "slope": slope_name}
    if fit.through_origin:
        del names["intercept"]
    return {
        name: run_coefficient_test(fit, coefficient, 0, "two-sided", level)
        for coefficient, name in names.items()
    }


def get_coefficient_values(test: HypothesisTest) -> tuple[float, ...]:
    """Return the estimate, its standard error, t, p, and the bounds of the interval."""
    return test.estimate, test.standard_error, test.statistic, test.p_value, *test.interval


def create_anova_table(
    fit: FitLike,
    headings: Row,
    row_names: Row,
    format_value: Callable[[float], str],
    format_p: Callable[[float], str],
) -> Table:
    """Return the ANOVA table, whose `row_names` name the explained, residual and total rows."""
    df = fit.degrees_of_freedom
    explained, residual, total, mean_square, f = map(
        format_value,
        (
            fit.ss_explained,
            fit.ss_residual,
            fit.ss_total,
            fit.ss_residual / df if df else nan,
            fit.f_value,
        ),
    )
    rows = (
        (row_names[0], "1", explained, explained, f, format_p(fit.p_value)),
        (row_names[1], str(df), residual, mean_square, "", ""),
        (row_names[2], str(df + 1), total, "", "", ""),
    )
    return Table(headings, rows)


def collect_notes(fit: FitLike, statistics: dict[str, str] = _ALL_STATISTICS) -> list[str]:
    """Return the reason for each of `statistics` that is undefined, and the data's remarks."""
    labels_by_reason: dict[str, list[str]] = {}
    for name, label in statistics.items():
        if reason := fit.why_undefined(name):
            labels_by_reason.setdefault(reason, []).append(label)
    notes = [
        f"Undefined ({', '.join(labels)}): {reason}" for reason, labels in labels_by_reason.items()
    ]
    if fit.through_origin:
        notes.append("The line is held through the origin, so R² and SST are measured from 0.")
    return [*notes, *fit.variables.remarks]
