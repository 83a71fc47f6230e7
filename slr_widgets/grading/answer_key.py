"""The grading rule.

A number is correct if it is the true value rounded to two or more significant digits, or if it
lies in the band that working with three-digit operands can reach. If a misconception gives the
same number, the response is ambiguous and earns no mark. Responses are arrays, so that the one
rule serves a number, an interval's ends and a column.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from .rounding import add_final_rounding, get_digit_unit, round_significant
from .verdict import Misconception, Verdict

# These slips have many possible values, so a match chooses a hint but cannot deny a mark.
HINT_ONLY = {"power_of_ten", "omitted_row", "neighboring_point", "wrong_leverage"}
MAX_BAND_FRACTION = 0.02
_HALF = 0.500001  # a tie may be rounded either way
_AMBIGUOUS = "A common mistake gives that number too. Give it again with more digits."
_FROM_ROUNDED = "The last digits differ from the exact value only through rounding along the way."


@dataclass(frozen=True, repr=False)
class AnswerKey:
    """A true value, and all that is needed to grade a response to it."""

    value: Any
    # From an identifier in catalog.toml, or an author's Misconception, to a value or a list.
    misconceptions: Mapping[Any, Any] = field(default_factory=dict)
    working_error: Any = 0.0  # the most that three-digit operands move the result
    max_error: Any = np.inf  # for a position: the year 2000 is no rounding of 2004
    kind: Literal["number", "fraction", "p_value", "magnitude", "interval", "column"] = "number"
    min_digits: int = 2  # above 2 for a total, which has no band
    residual_sd: Any = 0.0  # for a value in y's units, whose band scales with it near 0
    scale: Any = 0.0  # the size of the operands, which sets the round-off error
    tolerance: tuple[float, float] | None = None  # (absolute, relative); replaces the rule
    approximations: Collection[str] = ()  # misconceptions that are harmless if three digits agree
    units: tuple[str, ...] = ()
    method_hint: str = ""  # for a wrong response that no misconception explains
    undefined_reason: str = ""  # applies if `value` is NaN

    def grade(self, response: np.ndarray, last_digit: np.ndarray) -> Verdict:
        """Grade `response`, whose last digits have the place values `last_digit`."""
        error = np.abs(response - self.value)
        if np.all(error <= self._roundoff):
            return Verdict("correct")

        # Each number must be a rounding of the true value, or lie in the band.
        is_rounding = self._is_rounding_of(self.value, response, last_digit, self.min_digits)
        is_rounding &= error <= self.max_error
        is_accepted = error <= self.band + self._roundoff
        if not self.tolerance:
            is_accepted = is_rounding | (is_accepted & (response * np.sign(self.value) >= 0))
        if not is_accepted.all():
            return self._explain_rejection(response, last_digit, is_accepted)

        # No misconception may explain the response as well.
        for misconception, value in self.list_rivals(skip_harmless=is_rounding.all()):
            if self._is_rounding_of(value, response, last_digit).all():
                # A match to six digits, or with a value in the author's hints, is no coincidence.
                is_listed = misconception in self.misconceptions and np.all(response == value)
                has_six_digits = np.any(last_digit < 2 * get_digit_unit(value, 6))
                if (is_listed or has_six_digits) and not is_rounding.all():
                    return Verdict("wrong", misconception.hint, misconception=misconception)
                return Verdict("unclear", _AMBIGUOUS)
        return Verdict("correct", "", "" if is_rounding.all() or self.tolerance else _FROM_ROUNDED)

    @cached_property
    def band(self) -> Any:
        """The half-width of the band of accepted values around `value`."""
        if self.tolerance:
            absolute, relative = self.tolerance
            return absolute + relative * np.abs(self.value)
        if self.min_digits > 2:
            return 0.0
        error = np.fmax(self.working_error, 0)  # NaN becomes 0
        # The result is rounded too, but a position only by a small part of `max_error`.
        error = np.fmin(add_final_rounding(self.value, error), error + self.max_error / 5)
        limit = MAX_BAND_FRACTION * np.fmax(np.abs(self.value), self.residual_sd)
        return np.fmin(error, np.fmin(limit, self.max_error))

    @np.errstate(all="ignore")
    def list_rivals(self, skip_harmless: Any = True) -> list[tuple[Misconception, np.ndarray]]:
        """Return the misconceptions that can deny a mark, each with its value."""
        return [
            (it, value)
            for it, value in self._mistakes
            if it.identifier not in HINT_ONLY
            and not (skip_harmless and self._is_harmless(it, value))
        ]

    def list_values(self, misconception: Any) -> list[np.ndarray]:
        """Return each value that `misconception` gives, in the shape of a response."""
        values, zeros = self.misconceptions[misconception], np.zeros(np.size(self.value))
        return [value + zeros for value in (values if isinstance(values, list) else [values])]

    def transform(self, function: Callable[[Any], Any]) -> AnswerKey:
        """Return the key with `function` applied to the true value and to each mistaken one."""
        mistakes = {it: [*map(function, self.list_values(it))] for it in self.misconceptions}
        return replace(self, value=function(np.atleast_1d(self.value)), misconceptions=mistakes)

    @cached_property
    def _roundoff(self) -> Any:
        return 1e-13 * np.fmax(10 * np.abs(self.value), np.nan_to_num(self.scale, posinf=0))

    @cached_property
    def _mistakes(self) -> list[tuple[Misconception, np.ndarray]]:
        """Each mistaken value that is finite and differs from the true value, with its cause."""
        truth = np.atleast_1d(self.value)
        pairs = [(it, value) for it in self.misconceptions for value in self.list_values(it)]
        is_interval = self.kind == "interval"
        pairs += [("reversed_ends", truth[::-1]) if is_interval else ("wrong_sign", -truth)]
        pairs += [("power_of_ten", truth * 10.0**k) for k in (-3, -2, -1, 1, 2, 3)]
        return [
            (Misconception.from_catalog(it), value)
            for it, value in pairs
            if np.isfinite(value).all() and (np.abs(value - truth) > 100 * self._roundoff).any()
        ]

    def _is_rounding_of(self, value: Any, response: Any, last_digit: Any, digits: int = 2) -> Any:
        """Whether each number of `response` is `value` rounded to at least `digits` digits."""
        unit = np.fmin(last_digit, get_digit_unit(value, digits))
        return np.abs(response - value) <= np.fmax(_HALF * unit, 10 * self._roundoff)

    def _is_harmless(self, misconception: Misconception, value: np.ndarray) -> bool:
        """Whether `value` comes from one of `approximations`, and is right to three digits."""
        return misconception.identifier in self.approximations and bool(
            np.all(round_significant(value) == round_significant(self.value))
            and np.all(np.abs(value - self.value) <= self.max_error / 5)
        )

    def _explain_rejection(self, response: Any, last_digit: Any, is_accepted: Any) -> Verdict:
        """Return the verdict on a wrong response. Of a column, only the first wrong entry."""
        index = is_accepted.argmin()
        entries = slice(index, index + 1) if self.kind == "column" else slice(None)
        prefix = f"At index {index}: " if self.kind == "column" else ""
        error = np.abs(response - self.value)
        is_coarse = (is_accepted | (error <= _HALF * last_digit))[entries].all()

        # Name the nearest misconception that fits, allowing for its own rounding along the way.
        values = np.reshape([value for _, value in self._mistakes], (-1, len(response)))
        distances = np.abs(response - values)
        margins = np.fmin(0.005 * np.abs(values) + self.band, np.abs(values - self.value) / 4)
        matches = self._is_rounding_of(values, response, last_digit) | (distances <= margins)
        if is_coarse:  # too few digits fit many values, so the match must be exact
            matches = distances <= self._roundoff
        if len(rows := np.flatnonzero(matches[:, entries].all(axis=1))):
            misconception, _ = self._mistakes[rows[distances[rows, entries].sum(axis=1).argmin()]]
            return Verdict("wrong", prefix + misconception.hint, misconception=misconception)

        # Two-digit operands are about ten times further off than three-digit ones.
        near = np.fmax(np.fmin(0.05 * np.abs(self.value), self.max_error), 10 * self.working_error)
        if self.tolerance or not (is_coarse or (error <= near + self.band)[entries].all()):
            return Verdict("wrong", prefix + self.method_hint)
        slip = Misconception.from_catalog("too_few_digits" if is_coarse else "rounded_early")
        return Verdict("wrong", f"{prefix}{slip.hint} {self.method_hint}", misconception=slip)
