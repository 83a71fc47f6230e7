"""Notes on values that were read as written, but may not mean what they say."""

import re

import numpy as np

from .cells import format_cell


def describe_suspect_numbers(name: str, values: np.ndarray) -> list[str]:
    """Report a missing-value code such as -999, or serial dates, among the `values` of a column."""
    if values.dtype.kind != "f" or not len(values):
        return []
    minimum, maximum = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    is_serial_range = minimum >= 20_000 and maximum <= 60_000  # 1954 to 2064
    if is_serial_range and re.search(r"(?i)\b(date|day|datum|fecha)\b", name):
        return ["dates may have been saved as numbers. If so, format them as dates"]
    for code in minimum, maximum:
        if re.fullmatch(r"[-9]99+(\.9+)?", text := format_cell(code)):
            others = values[np.isfinite(values) & (values != code)]
            if len(others) > 1 and abs(others - code).min() / 2 > np.ptp(others / 2):
                return [f"{text} was read as a number. If it means missing, pass missing={text}"]
    return []
