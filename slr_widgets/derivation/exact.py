"""Exact arithmetic on columns of rational numbers, and on square roots."""

import math
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import cached_property

import numpy as np

_ROOT_CONTEXT = Context(prec=60)


@dataclass(frozen=True, eq=False)
class Column:
    """Rational numbers stored as integer multiples of `unit`, which is faster than Fractions."""

    multiples: np.ndarray
    unit: Fraction

    def __len__(self) -> int:
        return len(self.multiples)

    def __getitem__(self, index: int) -> Fraction:
        return self.multiples[index] * self.unit

    def __add__(self, other: Column | Fraction) -> Column:
        multiples, unit = (other.multiples, other.unit) if isinstance(other, Column) else (1, other)
        common = Fraction(
            math.gcd(self.unit.numerator, unit.numerator) or 1,
            math.lcm(self.unit.denominator, unit.denominator),
        )
        return Column(
            self.multiples * int(self.unit / common) + multiples * int(unit / common), common
        )

    def __sub__(self, other: Column | Fraction) -> Column:
        return self + other * Fraction(-1)

    def __mul__(self, other: Column | Fraction) -> Column:
        if isinstance(other, Column):
            return Column(self.multiples * other.multiples, self.unit * other.unit)
        return Column(self.multiples, self.unit * other)

    @cached_property
    def total(self) -> Fraction:
        return self.multiples.sum() * self.unit

    @cached_property
    def extremes(self) -> list[Fraction]:
        """The minimum and the maximum."""
        return sorted([self.multiples.min() * self.unit, self.multiples.max() * self.unit])

    @cached_property
    def denominator(self) -> int:
        """The lowest common denominator of the values."""
        return (math.gcd(*self.multiples) * self.unit).denominator

    def compute_running_totals(self) -> Column:
        return Column(self.multiples.cumsum(), self.unit)


@dataclass(frozen=True)
class Root:
    """An irrational square root, stored as its square with its sign, so that roots can cancel."""

    signed_square: Fraction

    def __mul__(self, other: Exact) -> Exact:
        return compute_signed_root(self.signed_square * _compute_signed_square(other))

    __rmul__ = __mul__

    def __truediv__(self, other: Exact) -> Exact:
        return compute_signed_root(self.signed_square / _compute_signed_square(other))

    def __rtruediv__(self, other: Exact) -> Exact:
        return compute_signed_root(_compute_signed_square(other) / self.signed_square)

    def __float__(self) -> float:
        return float(to_fraction(self))


@dataclass(frozen=True)
class Approximation:
    """A number that has no exact form, such as a quantile of t. It is always shown as rounded."""

    value: Fraction

    def __mul__(self, other: Exact) -> Approximation | Fraction:
        product = self.value * to_fraction(other)
        return Approximation(product) if product else product

    def __radd__(self, other: Fraction) -> Approximation:
        return Approximation(other + self.value)

    def __rsub__(self, other: Fraction) -> Approximation:
        return Approximation(other - self.value)

    def __float__(self) -> float:
        return float(self.value)


type Exact = Fraction | Root
type Value = Exact | Approximation


def compute_signed_root(signed_square: Fraction) -> Exact:
    """Return sign(v)·√|v| for v = `signed_square`, as a Fraction if it is rational."""
    root = Fraction(math.isqrt(abs(signed_square.numerator)), math.isqrt(signed_square.denominator))
    if root * root != abs(signed_square):
        return Root(signed_square)
    return -root if signed_square < 0 else root


def to_fraction(value: Value) -> Fraction:
    """Return `value` as a Fraction. A root is rounded to 60 digits, more than are ever shown."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, Approximation):
        return value.value
    square = value.signed_square
    root = Fraction(
        _ROOT_CONTEXT.sqrt(_ROOT_CONTEXT.divide(abs(square.numerator), square.denominator))
    )
    return -root if square < 0 else root


def _compute_signed_square(value: Exact) -> Fraction:
    return value.signed_square if isinstance(value, Root) else value * abs(value)
