"""Quantiles of the standard normal distribution, vectorized and without SciPy.

The coefficients are those of Wichura (1988), "Algorithm AS 241: The Percentage Points of the Normal
Distribution", Applied Statistics 37, 477–484. The relative error is about 1e-16.
"""

from statistics import NormalDist

import numpy as np

from slr_widgets.data.arrays import FloatArray

type Coefficients = tuple[float, ...]

# The numerator and denominator of a rational function, from the highest power to the constant.
# fmt: off
_CENTRAL = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959,
     1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187,
     1.0),
)
# fmt: on


def compute_normal_quantiles(probabilities: FloatArray) -> FloatArray:
    """Return z such that P(Z ≤ z) = p, for each p in an array of `probabilities` in (0, 1)."""
    flat = probabilities.ravel()
    offsets = flat - 0.5
    quantiles = offsets * _evaluate_rational(_CENTRAL, np.maximum(0.180625 - offsets**2, 0))

    tail_indices = np.flatnonzero(abs(offsets) > 0.425)
    tail = flat[tail_indices]
    radii = np.sqrt(-np.log(np.minimum(tail, 1 - tail)))
    quantiles[tail_indices] = np.copysign(_evaluate_rational(_TAIL, radii - 1.6), tail - 0.5)

    # Probabilities within 1e-11 of 0 or 1 are too rare to be worth vectorizing.
    for index in tail_indices[radii > 5]:
        quantiles[index] = NormalDist().inv_cdf(flat[index])
    return quantiles.reshape(probabilities.shape)


def _evaluate_rational(function: tuple[Coefficients, Coefficients], x: FloatArray) -> FloatArray:
    numerator, denominator = function
    return _evaluate_polynomial(numerator, x) / _evaluate_polynomial(denominator, x)


def _evaluate_polynomial(coefficients: Coefficients, x: FloatArray) -> FloatArray:
    """Horner's method, in place: np.polyval allocates two arrays for each term."""
    result = np.full_like(x, coefficients[0])
    for coefficient in coefficients[1:]:
        result *= x
        result += coefficient
    return result
