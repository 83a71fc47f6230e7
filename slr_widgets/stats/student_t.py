"""Student's t distribution, from mpmath or SciPy, which agree to 12 digits.

SciPy evaluates it in a microsecond but takes 300 ms to import, and has no browser build. mpmath
imports in 45 ms and evaluates it in about 1 ms. So mpmath serves the first few calls, which is all
that a widget's first paint needs, and SciPy the rest wherever it is installed.
"""

import sys
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from itertools import count
from math import exp, hypot, isnan, log, nan, sqrt
from numbers import Real
from types import ModuleType
from typing import Any

from slr_widgets.errors import DataError

_MAX_MPMATH_CALLS = 50
_LOG_SMALLEST_FLOAT = -745
_call_counter = count()


def compute_two_sided_p_value(t: float, degrees_of_freedom: int) -> float:
    """Return P(|T| ≥ |t|), or NaN if `t` is NaN or there are no degrees of freedom."""
    if isnan(t) or degrees_of_freedom < 1:
        return nan
    if special := _select_scipy():
        return 2 * float(special.stdtr(float(degrees_of_freedom), -abs(t)))
    # The series converges slowly where the result would underflow.
    if -degrees_of_freedom * log(hypot(1, t / sqrt(degrees_of_freedom))) < _LOG_SMALLEST_FLOAT:
        return 0.0
    return float(_integrate_tails(t, degrees_of_freedom))


def compute_critical_value(level: float, degrees_of_freedom: int) -> float:
    """Return the t for which P(|T| ≤ t) is `level`."""
    return compute_upper_quantile((1 - validate_level(level)) / 2, degrees_of_freedom)


@lru_cache(maxsize=256)
def compute_upper_quantile(probability: float, degrees_of_freedom: int) -> float:
    """Return the t for which P(T > t) is `probability`, or NaN with no degrees of freedom."""
    if degrees_of_freedom < 1:
        return nan
    if probability >= 0.5:
        lower_tail = 1 - probability
        return -compute_upper_quantile(lower_tail, degrees_of_freedom) if lower_tail < 0.5 else 0.0
    if special := _select_scipy():
        return -float(special.stdtrit(float(degrees_of_freedom), probability))
    # On log–log axes the tail is concave and nearly straight, so the secant method converges.
    context = _get_mpmath_context()
    start = log(compute_normal_upper_quantile(probability))
    log_t = context.findroot(
        lambda u: context.log(
            _integrate_tails(context.exp(u), degrees_of_freedom) / 2 / probability
        ),
        (start, start + 0.05),
        tol=1e-20,
    )
    return exp(log_t)


def compute_normal_upper_quantile(probability: float) -> float:
    """Return the z for which P(Z > z) is `probability`: the limit of t as df grows."""
    from statistics import NormalDist  # slow to import, and a fit does not need it

    return -NormalDist().inv_cdf(probability)


def validate_level(level: Any) -> float:
    """Return the confidence `level` as a float. Raise DataError unless it is in (0, 1)."""
    if isinstance(level, Real) and 0 < float(level) < 1:
        return float(level)
    percent = float(level) if isinstance(level, Real) and 1 < float(level) < 100 else 95
    raise DataError(
        f"level must be a number between 0 and 1, not {level!r}. "
        f"For {percent:g}%, write level={percent / 100:g}."
    )


def _select_scipy() -> ModuleType | None:
    """Return scipy.special if it is imported, or is installed and now worth importing."""
    if special := sys.modules.get("scipy.special"):
        return special
    if next(_call_counter) == _MAX_MPMATH_CALLS and find_spec("scipy"):
        return import_module("scipy.special")
    return None


def _integrate_tails(t: Any, degrees_of_freedom: int) -> Any:
    """Return P(|T| ≥ |t|) as an mpmath number, by the regularized incomplete beta function."""
    context = _get_mpmath_context()
    upper_limit = degrees_of_freedom / (context.mpf(t) ** 2 + degrees_of_freedom)
    return context.betainc(degrees_of_freedom / 2, 0.5, 0, upper_limit, regularized=True)


@cache
def _get_mpmath_context() -> Any:
    context = import_module("mpmath").mp.clone()  # leaves the user's precision alone
    context.dps = 40
    return context
