"""Counting the 16 combinations of bases for every pair of taxa, 512 sites at a time.

The sites become a row of bits for each taxon and base. A count is then the number of bits that
two rows share. Bases that a run of sites lacks are skipped, so sites with the same bases are
quickest side by side.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import (
    aligned_zeros,
    count_bits,
    fill,
    lane,
    load,
    store,
    total,
    transpose_bytes,
)

Words = NDArray[np.uint64]

# Words in a row. Rows stay in the cache, a count stays below 2^16, and the number is no power of
# two, which would make the rows evict each other.
_ROW = 136
_RUN = 64 * _ROW  # sites
_LOW_BIT_OF_BYTES = 0x0101010101010101


class Columns(NamedTuple):
    """Each site's bases, eight taxa to a word, and its kind: a bit for each base that it has."""

    words: Words
    kinds: NDArray[np.uint8]
    n_taxa: int

    @property
    def n_pairs(self) -> int:
        return self.n_taxa * (self.n_taxa - 1) // 2


@kernel
def scratch_bits(words: Words, n_runs: int) -> Words:
    """Room for the bits of so many runs. `add_sites` needs one."""
    return aligned_zeros(n_runs * 32 * words.shape[1] * _ROW, np.uint64).reshape(n_runs, -1)


@kernel
def add_sites(
    columns: Columns, sites: NDArray[np.int64], bits: Words, tables: NDArray[np.float64]
) -> None:
    """Add these sites to every pair's 16 counts."""
    for start in range(0, len(sites), _RUN):
        run = sites[start : start + _RUN]
        _add_pairs(bits, columns.n_taxa, _n_words(len(run)), _lay_out(columns, run, bits), tables)


class LaidOut(NamedTuple):
    """All sites as bits, by kind, in runs; each run's kind; and each site's place."""

    runs: Words
    kinds: NDArray[np.int64]
    places: NDArray[np.uint32]
    n_taxa: int


def laid_out(columns: Columns) -> LaidOut:
    """For counting many large subsets, where gathering each would cost more than counting it."""
    order = np.argsort(columns.kinds, kind="stable")
    parts = np.split(order, range(_RUN, len(order), _RUN))
    runs = scratch_bits(columns.words, len(parts))
    kinds = np.array([_lay_out(columns, *each) for each in zip(parts, runs, strict=True)])
    return LaidOut(runs, kinds, np.argsort(order).astype(np.uint32), columns.n_taxa)


@kernel
def count_subsets(laid: LaidOut, subsets: NDArray[np.int64]) -> NDArray[np.float64]:
    """Subsets by pairs by 16 counts, for rows of sites. The other sites are masked out."""
    runs, kinds, places, n_taxa = laid
    tables = np.zeros((len(subsets), n_taxa * (n_taxa - 1) // 2, 16))
    bits, mask = aligned_zeros(runs.shape[1], np.uint64), np.empty(len(runs) * _ROW, np.uint64)
    for subset, sites in enumerate(subsets):
        mask[:] = 0
        for site in sites:
            place = places[np.uint64(site)]
            # `_transpose` puts site 8 k + j of a word in bit k of byte j.
            mask[place >> 6] |= np.uint64(1) << np.uint64(8 * (place & 7) + (place >> 3 & 7))
        for run, kind in enumerate(kinds):
            n_words = _n_words(min(len(places) - run * _RUN, _RUN))
            for row in range(4 * n_taxa):
                for word in range(0, n_words * (kind >> row % 4 & 1), 8):
                    whole = load(runs, run * runs.shape[1] + row * _ROW + word, 8)
                    store(bits, row * _ROW + word, whole & load(mask, run * _ROW + word, 8))
            _add_pairs(bits, n_taxa, n_words, kind, tables[subset])
    return tables


@inner_kernel
def _n_words(n_sites: int) -> int:
    return (n_sites + 511) // 512 * 8


@kernel
def _lay_out(columns: Columns, sites: NDArray[np.int64], bits: Words) -> int:
    """Write one run of sites as bits, and give its kind."""
    gathered, kind = np.empty(64, np.uint64), 0
    for site in sites:
        kind |= columns.kinds[np.uint64(site)]
    for word in range(_n_words(len(sites))):
        _transpose(columns.words, sites[64 * word : 64 * word + 64], kind, gathered, bits, word)
    return kind


@kernel
def _add_pairs(
    bits: Words, n_taxa: int, n_words: int, kind: int, tables: NDArray[np.float64]
) -> None:
    pair = 0
    for i in range(n_taxa):
        for j in range(i + 1, n_taxa):
            _add_pair(bits, 4 * i * _ROW, 4 * j * _ROW, n_words, kind, tables, pair)
            pair += 1


@inner_kernel
def _transpose(
    words: Words, sites: NDArray[np.int64], kind: int, gathered: Words, bits: Words, word: int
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
            if not kind >> base & 1:
                continue
            planes = fill(np.uint64(0), 8)
            for k in range(8):
                planes = planes | (load(gathered, 8 * k, 8) >> base & _LOW_BIT_OF_BYTES) << k
            by_taxon = transpose_bytes(planes)
            for taxon in range(8):
                row = 32 * eight_taxa + 4 * taxon + base
                bits[np.uint64(row * _ROW + word)] = lane(by_taxon, taxon)


@inner_kernel
def _add_pair(
    bits: Words,
    one: int,
    other: int,
    n_words: int,
    kind: int,
    tables: NDArray[np.float64],
    pair: int,
) -> None:
    """Add the bits that four rows from `one` share with four rows from `other`."""
    for base in range(4):
        if not kind >> base & 1:
            continue
        counts = fill(np.uint64(0), 8)
        for against in range(4):
            if kind >> against & 1:
                shared = fill(np.uint64(0), 8)
                for word in range(0, n_words, 8):
                    row = load(bits, one + base * _ROW + word, 8)
                    shared = shared + count_bits(row & load(bits, other + against * _ROW + word, 8))
                counts = counts + (shared << 16 * against)  # four counts in a lane
        summed = np.int64(total(counts))
        for against in range(4):
            tables[np.uint64(pair), 4 * base + against] += summed >> 16 * against & 0xFFFF
