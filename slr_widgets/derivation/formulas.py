"""Expression trees that are both evaluated and displayed.

Arithmetic on quantities builds a tree. The tree gives the result, the formula in symbols and the
formula with values substituted, so what is displayed cannot differ from what was computed.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from .exact import Exact, compute_signed_root, to_fraction
from .numerals import DIGITS, Numeral, to_decimal_numeral, to_numeral

_OPERATIONS: dict[str, Callable[..., Exact]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "/": operator.truediv,
    "²": lambda value: value * value,
    "√": compute_signed_root,
}


class Formula:
    """A quantity, a number, or arithmetic on them."""

    def __add__(self, other: Formula) -> Operation:
        return Operation("+", (self, other))

    def __sub__(self, other: Formula) -> Operation:
        return Operation("−", (self, other))

    def __mul__(self, other: Formula) -> Operation:
        return Operation("×", (self, other))

    def __truediv__(self, other: Formula) -> Operation:
        return Operation("/", (self, other))

    def take_square(self) -> Operation:
        return Operation("²", (self,))

    def take_root(self) -> Operation:
        return Operation("√", (self,))

    def evaluate(self) -> Any:
        """The exact value."""
        raise NotImplementedError

    def substitute_values(self, digits: int = DIGITS) -> Formula:
        """Return the formula with each known quantity replaced by its displayed value."""
        return self

    @property
    def is_rounded(self) -> bool:
        """Whether a rounded number appears in it."""
        return False


@dataclass(frozen=True)
class Number(Formula):
    numeral: Numeral

    def evaluate(self) -> Fraction:
        return self.numeral.value

    @property
    def is_rounded(self) -> bool:
        return self.numeral.is_rounded


ZERO, ONE, TWO = (Number(to_numeral(Fraction(value))) for value in range(3))


@dataclass(frozen=True)
class Quantity(Formula):
    """A symbol and its value, or an unknown. `notation` explains the syntax of symbols."""

    symbol: str
    value: Any = None

    def evaluate(self) -> Any:
        return self.value

    def substitute_values(self, digits: int = DIGITS) -> Formula:
        return self if self.value is None else Number(to_numeral(self.value, digits))


@dataclass(frozen=True)
class Operation(Formula):
    operator: str
    operands: tuple[Formula, ...]

    def evaluate(self) -> Any:
        return _OPERATIONS[self.operator](*(operand.evaluate() for operand in self.operands))

    def substitute_values(self, digits: int = DIGITS) -> Operation:
        return Operation(
            self.operator, tuple(each.substitute_values(digits) for each in self.operands)
        )

    @property
    def is_rounded(self) -> bool:
        return any(operand.is_rounded for operand in self.operands)


@dataclass(frozen=True)
class Result(Quantity):
    """A quantity that a formula defines, such as the slope. Create one with `define_result`."""

    formula: Formula = ZERO

    @cached_property
    def substituted(self) -> Formula:
        """The formula with values substituted, to enough digits that they reproduce the result."""
        target = to_fraction(self.value)
        for digits in (DIGITS, 10, 14, 20, 30, 45):
            substituted = self.formula.substitute_values(digits)
            try:
                error = abs(to_fraction(substituted.evaluate()) - target)
            except ZeroDivisionError:
                continue
            if error * 10 ** (DIGITS - 2) <= abs(target) or not target:
                break
        return substituted

    @property
    def chain(self) -> list[tuple[str, Formula]]:
        """Each form from the symbol to the result, with the sign or word that leads to it."""
        forms = [self.substituted]
        if isinstance(self.formula, Operation) and self.formula.operator == "/":
            numerator, denominator = (
                Number(to_numeral(side.evaluate())) for side in self.formula.operands
            )
            if not any(
                side.is_rounded or side.numeral.denominator for side in (numerator, denominator)
            ):
                forms.append(numerator / denominator)
        forms += [Number(to_numeral(self.value)), Number(to_decimal_numeral(self.value))]

        chain = [("", Quantity(self.symbol)), ("=", self.formula)]
        for form in forms:
            previous = chain[-1][1]
            if form.is_rounded:
                sign = "≈"
            elif previous.is_rounded:
                sign = "or exactly"
            else:
                sign = "="
            if _is_same_fraction(previous, form):
                chain.pop()
            if form != previous:
                chain.append((sign, form))
        return chain


def define_result(symbol: str, formula: Formula) -> Result:
    """Evaluate `formula`, and name the result `symbol`."""
    return Result(symbol, formula.evaluate(), formula)


@dataclass(frozen=True)
class Equation:
    """Two sides that are equal and contain unknowns, such as ŷ = a + bx."""

    left: Formula
    right: Formula

    @property
    def chain(self) -> list[tuple[str, Formula]]:
        """The equation in symbols, and then in numbers."""
        left, right = self.left.substitute_values(), self.right.substitute_values()
        sign = "≈" if left.is_rounded or right.is_rounded else "="
        return [("", self.left), ("=", self.right), ("so", left), (sign, right)]


def _is_same_fraction(quotient: Formula, number: Formula) -> bool:
    """Whether a division, such as 7 ÷ 3, would look the same as the fraction that follows it."""
    if not (isinstance(number, Number) and number.numeral.denominator):
        return False
    numerator, denominator = (
        Number(to_numeral(Fraction(n))) for n in number.evaluate().as_integer_ratio()
    )
    return quotient == numerator / denominator
