"""A Fit from summary statistics, as textbook exercises give them."""

from functools import cached_property
from math import sqrt

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.validation import validate_finite_number, validate_integer
from slr_widgets.errors import DataError, NoLineError
from slr_widgets.formatting.roundoff import remove_roundoff

from .fit import Fit, compute_line
from .sums import Center, Sums, choose_scale

_MAX_SAMPLE_SIZE = 1_000_000_000


def fit_from_summary(
    *,
    n: int,
    x_mean: float,
    y_mean: float,
    x_sd: float | None = None,
    y_sd: float | None = None,
    r: float | None = None,
    sxx: float | None = None,
    sxy: float | None = None,
    syy: float | None = None,
    x_label: str = "x",
    y_label: str = "y",
    x_unit: str = "",
    y_unit: str = "",
) -> Fit:
    """Fit the least-squares line from summary statistics.

    Parameters
    ----------
    n : int
        The number of points.
    x_mean, y_mean : float
    x_sd, y_sd, r : float, optional
        The sample standard deviations (with divisor n − 1) and the correlation.
    sxx, sxy, syy : float, optional
        Instead of those three: Σ(x − x̄)², Σ(x − x̄)(y − ȳ) and Σ(y − ȳ)².
    x_label, y_label, x_unit, y_unit : str, optional
        As for a Dataset.

    Returns
    -------
    Fit
        Its members that need the points, such as ``residuals``, raise DataError.

    Examples
    --------
    >>> fit_from_summary(n=5, x_mean=4, y_mean=30, sxx=30, sxy=120, syy=526).equation
    'ŷ = 14 + 4x'
    """
    n = validate_integer(n, "n", 2, _MAX_SAMPLE_SIZE)
    x_mean = validate_finite_number(x_mean, "x_mean")
    y_mean = validate_finite_number(y_mean, "y_mean")
    arguments = {"x_sd": x_sd, "y_sd": y_sd, "r": r, "sxx": sxx, "sxy": sxy, "syy": syy}
    values = _validate_spreads(arguments)
    if "r" in values:
        x_scale, y_scale = choose_scale(values["x_sd"]), choose_scale(values["y_sd"])
        sx, sy = values["x_sd"] / x_scale, values["y_sd"] / y_scale
        xx, xy, yy = ((n - 1) * it for it in (sx * sx, values["r"] * sx * sy, sy * sy))
    else:
        x_scale, y_scale = choose_scale(sqrt(values["sxx"])), choose_scale(sqrt(values["syy"]))
        xx, yy = values["sxx"] / x_scale / x_scale, values["syy"] / y_scale / y_scale
        xy = values["sxy"] / x_scale / y_scale
    sums = Sums(n, xx, xy, yy, Center(x_mean, 0.0, x_scale), Center(y_mean, 0.0, y_scale))
    _validate_sums(sums)

    # Displays choose their digits from the extents of the variables: here, the mean ± 2 SD.
    x_radius, y_radius = 2 * sqrt(xx / (n - 1)) * x_scale, 2 * sqrt(yy / (n - 1)) * y_scale
    variables = Dataset(
        [x_mean - x_radius, x_mean + x_radius],
        [y_mean - y_radius, y_mean + y_radius],
        x_label=x_label,
        y_label=y_label,
        x_unit=x_unit,
        y_unit=y_unit,
    )
    return SummaryFit(variables, compute_line(sums, variables), False, sums)


class SummaryFit(Fit):
    """A Fit that has sums but no points."""

    @property
    def has_points(self) -> bool:
        return False

    @property
    def data(self) -> Dataset:
        raise DataError(
            "This fit was made from summary statistics, so it has no points. "
            "For residuals, diagnostics, ranks or plots, pass the points to least_squares."
        )

    @cached_property
    def _sse(self) -> float:
        return _compute_sse(self._sums)


def _validate_spreads(arguments: dict[str, float | None]) -> dict[str, float]:
    """Return the `arguments` that are not None. Raise DataError unless they are one full set."""
    values = {
        name: validate_finite_number(value, name)
        for name, value in arguments.items()
        if value is not None
    }
    if values.keys() not in ({"x_sd", "y_sd", "r"}, {"sxx", "sxy", "syy"}):
        raise DataError(
            "Give either x_sd, y_sd and r, or sxx, sxy and syy. "
            f"The call has {', '.join(values) or 'none of them'}."
        )
    for name in ("x_sd", "y_sd", "sxx", "syy"):
        if values.get(name, 0) < 0:
            raise DataError(f"{name} cannot be negative, but is {values[name]:g}.")
    if abs(values.get("r", 0)) > 1:
        raise DataError(f"r must be from −1 to 1, not {values['r']:g}.")
    return values


def _validate_sums(sums: Sums) -> None:
    """Raise DataError unless some n points have these `sums` and a line."""
    if sums.xx == 0:
        raise NoLineError("x has no spread, so no slope fits better than another.")
    if _compute_sse(sums) < 0:
        raise DataError(
            "sxy² exceeds sxx·syy, which would put r beyond ±1. "
            "Check that all three are sums of deviations from the means."
        )
    if sums.n == 2 and _compute_sse(sums) > 0:
        raise DataError("Two points are always collinear, so with n=2, r must be 1 or −1.")


def _compute_sse(sums: Sums) -> float:
    return remove_roundoff(sums.yy - sums.xy / sums.xx * sums.xy, sums.yy)
