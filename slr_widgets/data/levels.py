"""A text or boolean x with exactly two levels, coded 0 and 1."""

from typing import Any

import numpy as np

from slr_widgets.errors import DataError

from .arrays import MISSING_TEXTS, FloatArray, has_numeric_dtype, is_missing, to_list

Levels = tuple[str, str]


def encode_levels(values: Any, levels: Any = None) -> tuple[FloatArray, Levels] | None:
    """Return the 0/1 codes and the levels of `values`, or None if they are not two-level.

    Unless `levels` gives the order, level 0 is False, the first category of a categorical, or
    else the first alphabetically, as in R. Numerals are not levels: coding "10" and "20" as 0
    and 1 would change the slope.
    """
    if has_numeric_dtype(values):
        return None
    first = next((item for item in values if not is_missing(item)), None)
    if not isinstance(first, str | bool | np.bool_):
        return None
    items = to_list(values)
    types = {type(item) for item in items if not is_missing(item)}
    if types <= {bool, np.bool_}:
        return _encode_items([False, True], items), validate_levels(levels or ("False", "True"))
    if not types <= {str, np.str_}:
        return None
    texts = {str(item) for item in items if isinstance(item, str)} - MISSING_TEXTS
    if levels is not None:
        levels = validate_levels(levels)
        for text in texts:
            get_level_code(text, levels)
        return _encode_items(list(levels), items), levels
    if len(texts) != 2 or any(map(_is_numeral, texts)):
        return None
    categories = getattr(getattr(values, "dtype", None), "categories", None)
    order = sorted(sorted(texts), key=str.casefold) if categories is None else categories
    low, high = (str(text) for text in order if text in texts)
    return _encode_items([low, high], items), (low, high)


def validate_levels(levels: Any) -> Levels:
    """Return `levels` as two strings. Raise DataError unless they are two and distinct."""
    texts = () if isinstance(levels, str) else tuple(map(str, levels))
    if len(texts) != 2 or texts[0] == texts[1]:
        raise DataError(f"x_levels must be two different names, not {levels!r}.")
    return texts[0], texts[1]


def is_binary(codes: FloatArray) -> bool:
    """Return whether each of `codes` is 0, 1 or NaN."""
    return bool(((codes == 0) | (codes == 1) | np.isnan(codes)).all())


def get_level_code(text: str, levels: Levels) -> float:
    """Return the code of the level `text`, or NaN if it marks a missing value."""
    if text in levels:
        return float(levels.index(text))
    if text in MISSING_TEXTS:
        return np.nan
    raise DataError(f"x has no level {text!r}. Choose {levels[0]!r} or {levels[1]!r}.")


def _encode_items(levels: list[Any], items: list[Any]) -> FloatArray:
    codes = {level: float(code) for code, level in enumerate(levels)}
    return np.array([np.nan if is_missing(item) else codes.get(item, np.nan) for item in items])


def _is_numeral(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
