"""Splits as rows of bits, and the hash table that finds equal ones."""

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel

Bits = NDArray[np.uint64]  # a bit for each taxon, laid out as by `numpy.packbits`
Table = NDArray[np.int32]  # rows of some `Bits`, and -1 in the free places


def as_bits(members: NDArray[np.bool_]) -> Bits:
    """Each row of a table by taxa, as words of bits."""
    packed = np.packbits(members, axis=1)
    bits = np.zeros((len(members), max(1, -(-members.shape[1] // 64))), np.uint64)
    bits.view(np.uint8)[:, : packed.shape[1]] = packed
    return bits


@kernel
def new_table(n_splits: int) -> Table:
    """An empty table that this many splits fill to a half at most."""
    capacity = 16
    while capacity < 2 * n_splits:
        capacity *= 2
    return np.full(capacity, -1, np.int32)


@kernel(inline="always")
def place_of(table: Table, sides: Bits, row: int | np.uint32) -> int:
    """Where the table has, or would have, this row. Whole sides are compared, never hashes."""
    code = np.uint64(0)
    for word in range(sides.shape[1]):
        code = (code ^ sides[row, word]) * np.uint64(0x9E3779B97F4A7C15)
        code ^= code >> np.uint64(32)
    code *= np.uint64(0x9E3779B97F4A7C15)
    place = np.int64(code >> np.uint64(32)) & (len(table) - 1)
    while True:
        # A free place is compared too, with the last row: a hit is harder to predict than a clash.
        held, difference = table[np.uint64(place)], np.uint64(0)
        for word in range(sides.shape[1]):
            difference |= sides[held, word] ^ sides[row, word]
        if min(difference, np.uint64(held + 1)) == 0:
            return place  # type: ignore[return-value]
        place = (place + 1) & (len(table) - 1)
