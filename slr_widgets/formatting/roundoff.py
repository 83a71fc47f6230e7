"""The round-off rule: a result that is negligible beside its operands is 0.

0.1 + 0.2 − 0.3 is 5.6e-17 in floating point, and its digits differ between machines. The rule is
applied where a difference is computed, since only there is the size of the operands known. Code
that formats the result then needs no threshold of its own.
"""

import sys
from typing import Any

import numpy as np

ROUNDOFF_TOLERANCE = 16 * sys.float_info.epsilon


def is_roundoff(value: Any, scale: Any) -> Any:
    """Return whether `value` is within the round-off error of operands of magnitude `scale`."""
    return abs(value) <= ROUNDOFF_TOLERANCE * scale


def remove_roundoff(value: Any, scale: Any) -> Any:
    """Return the number or array `value`, with 0 wherever `is_roundoff` is true.

    Examples
    --------
    >>> remove_roundoff(0.1 + 0.2 - 0.3, scale=0.3), remove_roundoff(5.6e-17, scale=1e-16)
    (0.0, 5.6e-17)
    """
    if isinstance(value, np.ndarray):
        return np.where(is_roundoff(value, scale), 0.0, value)
    return 0.0 if is_roundoff(value, scale) else value
