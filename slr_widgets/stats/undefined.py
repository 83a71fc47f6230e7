"""The reasons why a line, or one of its statistics, is undefined."""

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError

from .protocols import FitLike

_ALL_Y_EQUAL = "Every y is the same, so there is no variation to explain."
_EXACT = "Every point lies exactly on the line, so there is no scatter to measure against."


def explain_no_line(data: Dataset, through_origin: bool = False) -> str | None:
    """Return the reason that `data` has no least-squares line, or None if it has one."""
    low, high = data.x_extent
    if data.n < (1 if through_origin else 2):
        requirement = "at least one point" if through_origin else "at least two points"
        actual = "there is only one" if data.n else "there are none"
        reason = f"A line needs {requirement}, and {actual}. Add more points."
    elif through_origin and low == high == 0:
        reason = "Every x is 0, so no slope fits better than another. Add a point at another x."
    elif not through_origin and low == high:  # not Sxx == 0, which round-off can defeat
        reason = (
            f"Every point has the same x ({data.format_x(low)}), so no slope fits better than "
            "another. Add a point at another x."
        )
    else:
        return None
    return f"{reason} {data.remarks[0]}" if data.dropped else reason


def explain_undefined(fit: FitLike, name: str, index: int | None) -> str | None:
    """See `Fit.why_undefined`."""
    if name.startswith("_") or not hasattr(type(fit), name):
        raise DataError(f"A fit has no statistic called {name!r}. Use a name such as 'p_value'.")
    if name.endswith("_interval"):
        name = "intercept_se" if name == "intercept_interval" else "residual_sd"
    value = getattr(fit, name)
    if isinstance(value, np.ndarray):
        index = int(np.isnan(value).argmax()) if index is None else fit.data.validate_index(index)
        return _explain_point_statistic(fit, index) if np.isnan(value[index]) else None
    return _explain_fit_statistic(fit, name) if value != value else None


def _explain_fit_statistic(fit: FitLike, name: str) -> str:
    y_is_constant = fit.variables.y_extent[0] == fit.variables.y_extent[1]
    if name.startswith("ss_"):
        return "The squares overflow or underflow a float. Change the units of y."
    if name == "intercept_se" and fit.through_origin:
        return "The intercept is fixed at 0, not estimated."
    if name in ("x_sd", "y_sd", "r") and fit.n == 1:
        return "One point has no spread."
    if name == "r" and not y_is_constant:
        return "Every x is the same, so x cannot vary with y."
    if name in ("r", "r_squared"):
        return _ALL_Y_EQUAL
    if fit.degrees_of_freedom == 0:
        return (
            f"The line passes through {'any one point' if fit.n == 1 else 'any two points'} "
            "exactly, which leaves nothing to measure the scatter with."
        )
    return _ALL_Y_EQUAL if y_is_constant else _EXACT


def _explain_point_statistic(fit: FitLike, index: int) -> str:
    if fit.degrees_of_freedom > 0 and fit.leverage[index] == 1:
        return (
            "This point has leverage 1: it alone sets the slope, "
            "so the line passes through it wherever it is."
        )
    if fit.is_exact:
        return _explain_fit_statistic(fit, "t_value")
    if fit.degrees_of_freedom == 1:
        return "Without this point, too few are left to measure the scatter."
    return "The other points lie exactly on a line, so there is no scatter to measure against."
