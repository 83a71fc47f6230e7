"""Vectorized, correctly rounded parsing of plain decimal numbers from a byte buffer.

NumPy's own text parsers convert one cell at a time, which is three to four times as slow.
"""

import math

import numpy as np

MAX_LENGTH = 24  # exceeds a decimal mark and _MAX_DIGITS digits, and is a multiple of 4
_MAX_DIGITS = 19  # the most that fit in a uint64
_CHUNK_SIZE = 16_384  # cells; keeps the temporary arrays in the CPU cache
_POWERS_OF_FIVE = 5 ** np.arange(_MAX_DIGITS + 1, dtype=np.uint64)
_POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(_MAX_DIGITS + 1)])


def parse_decimals(
    buffer: np.ndarray, starts: np.ndarray, ends: np.ndarray, decimal_mark: str
) -> np.ndarray:
    """Parse each ``buffer[start:end]``, giving NaN unless it has the form ``-123.45``.

    `buffer` must have at least `MAX_LENGTH` bytes before the first cell.
    """
    values = np.empty(len(starts))
    for first in range(0, len(starts), _CHUNK_SIZE):
        chunk = slice(first, first + _CHUNK_SIZE)
        values[chunk] = _parse_chunk(buffer, starts[chunk], ends[chunk], ord(decimal_mark))
    return values


def _parse_chunk(buffer: np.ndarray, starts: np.ndarray, ends: np.ndarray, mark: int) -> np.ndarray:
    is_negative = (buffer.take(starts) == ord("-")) & (starts < ends)
    lengths = np.minimum(ends - starts - is_negative, MAX_LENGTH).astype(np.uint8)
    width = 4 * math.ceil(max(int(lengths.max()), 1) / 4)
    # One row for each character position, with the cells right-aligned.
    windows = np.ndarray(len(buffer) - width + 1, f"V{width}", buffer, strides=(1,))
    characters = windows[ends - width].view(np.uint8).reshape(-1, width).T.copy()
    distances_from_end = np.arange(width, dtype=np.uint8)[::-1, None]
    is_inside = distances_from_end < lengths
    digits = characters - np.uint8(ord("0"))
    is_digit, is_mark = (digits < 10) & is_inside, (characters == mark) & is_inside
    digit_counts, mark_counts = is_digit.sum(0, np.uint8), is_mark.sum(0, np.uint8)
    is_valid = (digit_counts + mark_counts == lengths) & (mark_counts <= 1)
    is_valid &= (digit_counts > 0) & (digit_counts <= _MAX_DIGITS)

    # Horner's rule, with the mark as a digit of base 1, over four positions at a time.
    digits, bases = digits * is_digit, 10 - np.uint8(9) * is_mark
    for dtype in np.uint8, np.uint16:
        low_bases = bases[1::2].astype(dtype)
        digits, bases = digits[::2] * low_bases + digits[1::2], bases[::2] * low_bases
    mantissas = digits[0].astype(np.uint64)
    for digit, base in zip(digits[1:], bases[1:], strict=True):
        mantissas = mantissas * base + digit
    decimal_counts = (is_mark * distances_from_end).sum(0, np.uint8) * is_valid
    mantissas[~is_valid] = 0
    values = _scale_exactly(mantissas, decimal_counts)
    values[is_negative] *= -1
    values[~is_valid] = np.nan
    return values


def _scale_exactly(mantissas: np.ndarray, exponents: np.ndarray) -> np.ndarray:
    """Return mantissas / 10**exponents, correctly rounded even if float64 cannot hold them."""
    if mantissas.max() < 2**53:
        return mantissas.view(np.int64) / _POWERS_OF_TEN.take(exponents)
    divisors = _POWERS_OF_FIVE.take(exponents)
    quotients = mantissas / divisors
    # Scaled to an integer, a quotient leaves a remainder so small that it is exact modulo 2**64.
    shifts = np.maximum(53 - np.frexp(quotients)[1], 0)
    scaled = np.ldexp(quotients, shifts)
    remainders = (mantissas << shifts.astype(np.uint64)) - scaled.astype(np.uint64) * divisors
    return np.ldexp(scaled + remainders.view(np.int64) / divisors, -shifts - exponents)
