"""Guards the functions that take a fit's data and compute a straight line of their own."""

from typing import Any

from slr_widgets.errors import DataError

from .curve import CurveFit
from .fit import Fit


def reject_unsupported_fits(*arguments: Any) -> None:
    """Raise DataError if a data argument is a fit whose model the caller would silently replace."""
    for argument in arguments:
        if isinstance(argument, Fit) and argument.through_origin:
            raise DataError(
                "This fit has through_origin=True, which is not supported here. "
                "To use its points with a line that has an intercept, pass fit.data."
            )
        if isinstance(argument, CurveFit):
            raise DataError(
                "A curve is not supported here. Pass curve.linear_fit for its line on the "
                "transformed scale, or curve.data for a straight line in the original units."
            )
