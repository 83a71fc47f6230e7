"""Conversion of a response, typed or from Python, to the numbers that an AnswerKey grades."""

from dataclasses import replace
from typing import Any

import numpy as np

from slr_widgets.errors import DataError
from slr_widgets.formatting import parsing
from slr_widgets.formatting.parsing import Quantity, to_quantity

from .answer_key import AnswerKey
from .verdict import UNANSWERED, Verdict

_SIGNIFICANCE_LEVEL = 0.05
_TO_CENTER_AND_MARGIN = np.array([[0.5, 0.5], [-0.5, 0.5]])


def is_blank(response: Any) -> bool:
    if isinstance(response, tuple | list):
        return any(item is ... for item in response)
    return response is ... or (isinstance(response, str) and response.strip() in ("", "...", "…"))


@np.errstate(all="ignore")
def grade_response(response: Any, key: AnswerKey) -> Verdict:
    """Grade any value against `key`. No response raises an error."""
    if is_blank(response):
        return UNANSWERED
    try:
        may_be_bounds = key.kind == "p_value" and isinstance(response, str)
        if may_be_bounds and (bounds := parsing.parse_p_value_bounds(response)):
            return _grade_bounds(*bounds, key)
        return _grade_quantities(*_split_response(response, key))
    except DataError as error:
        return Verdict("unclear", str(error))


def parse_author_value(value: Any, keyword: str) -> np.ndarray:
    """Return the number, or the pair of them, that a question's author gave as `keyword`."""
    try:
        quantities = [to_quantity(it) for it in (value if np.ndim(value) == 1 else [value])]
        if len(quantities) not in (1, 2) or None in quantities:
            raise DataError("It must be a finite number, or a pair for an interval.")
        return np.array([float(it.remove_unit(is_fraction=True).value) for it in quantities if it])
    except DataError as error:
        raise DataError(f"{keyword}= cannot take {value!r}. {error}") from None


def parse_tolerance(tolerance: Any) -> tuple[float, float] | None:
    """Return a margin such as 0.5 or "1%" as (absolute, relative)."""
    if tolerance is None:
        return None
    margin, *others = parse_author_value(tolerance, "tolerance")
    if margin < 0 or others:
        raise DataError(f'tolerance= must be one margin such as 0.5 or "1%", not {tolerance!r}.')
    is_relative = isinstance(tolerance, str) and parsing.parse_quantity(tolerance).unit
    return (0.0, margin) if is_relative else (margin, 0.0)


def _split_response(response: Any, key: AnswerKey) -> tuple[list[Any], AnswerKey]:
    """Return one item for each of the key's values, and the key in the response's form."""
    count, is_text = np.size(key.value), isinstance(response, str)
    if key.kind == "magnitude" and is_text:
        return [response.replace("±", "", 1)], key
    if key.kind not in ("interval", "column") or (is_text and response.strip() == "undefined"):
        return [response] * count, key
    if is_text and key.kind == "interval":
        (first, second), has_margin = parsing.parse_interval(response, key.value.tolist())
        if has_margin and key.tolerance is not None:  # a tolerance applies to the ends
            ends = first.value - second.value, first.value + second.value
            return [Quantity(ends[0], first.unit), Quantity(ends[1], second.unit)], key
        return [first, second], key.transform(_TO_CENTER_AND_MARGIN.dot) if has_margin else key
    items = parsing.split_list(response[: parsing.MAX_CHARACTERS * count]) if is_text else response
    if not hasattr(items, "__len__") or getattr(items, "ndim", 1) == 0 or len(items) != count:
        advice = "Give one value for each point, or name one point: index=0 is the first."
        raise DataError(advice if key.kind == "column" else parsing.INTERVAL_EXAMPLES)
    return list(items), key


def _grade_quantities(items: list[Any], key: AnswerKey) -> Verdict:
    expected = np.atleast_1d(key.value)
    numbers, last_digits = np.zeros((2, len(items)))
    for index, (item, value) in enumerate(zip(items, expected.tolist(), strict=True)):
        quantity = to_quantity(item, value)
        if quantity is None and not np.isnan(value):
            return Verdict("wrong", f"This does have a value. {key.method_hint}")
        if quantity is not None and np.isnan(value):
            return Verdict("wrong", f"No number is right for this data. {key.undefined_reason}")
        if quantity is not None:
            bare = quantity.remove_unit(key.units, is_fraction=key.kind in ("fraction", "p_value"))
            numbers[index] = abs(bare.value) if key.kind == "magnitude" else bare.value
            last_digits[index] = bare.get_last_digit_unit(value)
    if np.isnan(expected).all():
        return Verdict("correct", explanation=key.undefined_reason)
    if np.isnan(expected).any():  # some entries of a column
        key = replace(key, value=np.nan_to_num(expected))
    return key.grade(numbers, last_digits)


def _grade_bounds(low: float, high: float, key: AnswerKey) -> Verdict:
    if not (low <= key.value <= high and high > 0):
        return Verdict("wrong", f"The p-value is not in that range. {key.method_hint}")
    if low < _SIGNIFICANCE_LEVEL < high:
        return Verdict("wrong", "That bound says too little. Give the p-value, or a closer bound.")
    return Verdict("correct")
