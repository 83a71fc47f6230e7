"""Seeded random bits, and their conversion to uniform variates, indices and permutations.

Every draw is derived from the raw output of PCG64. NumPy guarantees that stream across versions and
platforms, and gives no such guarantee for the methods of ``Generator``.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import FloatArray

type RandomBits = NDArray[np.uint64]
type Indices = NDArray[np.integer]


class Stream(IntEnum):
    """The independent streams of one seed. Changing a value changes every seeded result.

    With a shared stream, permuting a sample with the seed that generated it would sort its errors.
    """

    BOOTSTRAP = 0
    PERMUTATION = 1
    POPULATION = 2
    LINEUP = 3
    INITIAL_PERMUTATION = 4
    CORRELATION_GAME = 7

    def create_generator(self, seed: int) -> np.random.PCG64:
        return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(self.value,)))


def convert_to_uniform(bits: RandomBits) -> FloatArray:
    """Map each 64-bit value to a float in the open interval (0, 1)."""
    return ((bits >> 12).view(np.int64) + 0.5) * 2.0**-52


def split_into_uint32(bits: RandomBits, column_count: int) -> NDArray[np.uint32]:
    """Return a view of the first `column_count` 32-bit values of each row, low half first."""
    return bits.astype("<u8", copy=False).view("<u4")[:, :column_count]


def convert_to_indices(values: NDArray[np.uint32], n: int) -> Indices:
    """Map each 32-bit value to an index in ``range(n)``, as floor(value × n / 2³²)."""
    products = values.astype(np.uint64)
    products *= n
    products >>= 32
    return products.view(np.int64)


def convert_to_permutations(keys: NDArray[np.unsignedinteger]) -> Indices:
    """Return the indices that sort each row of random `keys`, which is overwritten.

    The low bits of each key are replaced by its index, so that ``sort`` does the work of the slower
    ``argsort``. Keys whose remaining bits are equal stay in index order.
    """
    n = keys.shape[-1]
    index_mask = keys.dtype.type(2 ** n.bit_length() - 1)
    keys &= ~index_mask
    keys |= np.arange(n, dtype=keys.dtype)
    keys.sort()
    keys &= index_mask
    return keys.view(f"i{keys.itemsize}")
