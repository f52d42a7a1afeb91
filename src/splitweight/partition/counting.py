"""Counting the 16 combinations of bases for every pair of taxa, 512 sites at a time.

The sites become a row of bits for each taxon and base. A count is then the number of bits that
two rows share.
"""

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import (
    aligned_zeros,
    count_bits,
    fill,
    lane,
    load,
    total,
    transpose_bytes,
)

Words = NDArray[np.uint64]

# Words in a row. Rows stay in the cache, a count stays below 2^16, and the number is no power of
# two, which would make the rows evict each other.
_ROW = 136
_LOW_BIT_OF_BYTES = 0x0101010101010101


@kernel
def scratch_bits(words: Words) -> Words:
    """The space that `add_sites` needs."""
    return aligned_zeros(32 * words.shape[1] * _ROW, np.uint64)


@kernel
def add_sites(
    words: Words, n_taxa: int, sites: NDArray[np.int64], bits: Words, tables: NDArray[np.float64]
) -> None:
    """Add these rows of `words`, which has a byte for each taxon, to every pair's 16 counts."""
    gathered = np.empty(64, np.uint64)
    for start in range(0, len(sites), 64 * _ROW):
        chunk = sites[start : start + 64 * _ROW]
        n_words = (len(chunk) + 511) // 512 * 8
        for word in range(n_words):
            _transpose(words, chunk[64 * word : 64 * word + 64], gathered, bits, word)
        pair = 0
        for i in range(n_taxa):
            for j in range(i + 1, n_taxa):
                _add_pair(bits, 4 * i * _ROW, 4 * j * _ROW, n_words, tables, pair)
                pair += 1


@inner_kernel
def _transpose(
    words: Words, sites: NDArray[np.int64], gathered: Words, bits: Words, word: int
) -> None:
    """Write up to 64 sites to this word of each row, 4 * taxon + base."""
    if len(sites) == 0:
        for row in range(32 * words.shape[1]):
            bits[row * _ROW + word] = 0
        return
    for k in range(len(sites), 64):
        gathered[k] = 0
    for eight_taxa in range(words.shape[1]):
        for k in range(len(sites)):
            gathered[k] = words[np.uint64(sites[k]), eight_taxa]
        for base in range(4):
            planes = fill(np.uint64(0), 8)
            for k in range(8):
                planes = planes << 1 | load(gathered, 8 * k, 8) >> base & _LOW_BIT_OF_BYTES
            by_taxon = transpose_bytes(planes)
            for taxon in range(8):
                row = 32 * eight_taxa + 4 * taxon + base
                bits[np.uint64(row * _ROW + word)] = lane(by_taxon, taxon)


@inner_kernel
def _add_pair(
    bits: Words, one: int, other: int, n_words: int, tables: NDArray[np.float64], pair: int
) -> None:
    """Add the bits that four rows from `one` share with four rows from `other`."""
    for base in range(4):
        counts = fill(np.uint64(0), 8)
        for word in range(0, n_words, 8):
            row = load(bits, one + base * _ROW + word, 8)
            for against in range(4):
                shared = row & load(bits, other + against * _ROW + word, 8)
                counts = counts + (count_bits(shared) << 16 * against)  # four counts in a lane
        summed = np.int64(total(counts))
        for against in range(4):
            tables[np.uint64(pair), 4 * base + against] += summed >> 16 * against & 0xFFFF
