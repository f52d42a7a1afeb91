"""The splits of many trees, found exactly and without an object for each node."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight._compiled.jit import kernel
from splitweight._compiled.split_table import Bits, new_table, place_of
from splitweight.errors import InputError
from splitweight.io.names import in_list
from splitweight.trees.treeset import TreeSet

MAX_SPLIT_BYTES = 8 * 2**30


@dataclass(frozen=True, eq=False)
class Splits:
    """Which tree has which split, and at what length.

    A split is known by its smaller side among the taxa of its own tree; of two equal sides, by
    the one with the first taxon. Splits are ordered by size, then by their taxa.

    Attributes
    ----------
    taxa : the names, sorted
    sides : a row of bits for each split, laid out as by `numpy.packbits`
    weights : trees by splits. Every edge is stored, also those of length 0 or NaN (not given).
    """

    taxa: tuple[str, ...]
    sides: Bits
    weights: csr_array

    def sizes(self) -> NDArray[np.int64]:
        """The number of taxa on each split's smaller side; 1 for the edge to a tip."""
        return _sizes(self.sides)

    def members(self, columns: NDArray[np.integer] | slice = slice(None)) -> NDArray[np.bool_]:
        """A splits-by-taxa table of each smaller side."""
        packed = np.ascontiguousarray(self.sides[columns]).view(np.uint8)
        return np.unpackbits(packed, axis=1, count=len(self.taxa)).view(bool)

    def labels(self, columns: NDArray[np.integer] | slice = slice(None)) -> list[str]:
        """Each split as the names of its smaller side, as a row of CSV."""
        names = np.array([*map(in_list, self.taxa)], dtype=object)
        return [",".join(names[side]) for side in self.members(columns)]


def find_splits(trees: TreeSet) -> Splits:
    """The unrooted splits of every tree.

    Edges with the same split, such as the two at a root, are summed. An edge above all taxa is
    dropped.
    """
    n_words = max(1, -(-len(trees.taxa) // 64))
    most = MAX_SPLIT_BYTES // (8 * n_words)
    indptr, columns, lengths, sides = _find(
        trees.offsets, trees.parent, trees.taxon, trees.length, n_words, most
    )
    if len(sides) > most:
        raise InputError(
            f"these trees of {len(trees.taxa):,} taxa have more than {most:,} different splits, "
            f"the most that fit the limit of {MAX_SPLIT_BYTES >> 30} GiB; keep fewer trees or taxa"
        )
    by_taxa = np.argsort(sides.view(f"S{8 * n_words}").ravel())[::-1]
    order = by_taxa[np.argsort(_sizes(sides)[by_taxa], kind="stable")]
    rank = np.empty(len(order), dtype=np.int32)
    rank[order] = np.arange(len(order))
    weights = csr_array((lengths, rank[columns], indptr), shape=(len(trees), len(sides)))
    weights.sort_indices()
    return Splits(trees.taxa, sides[order], weights)


def _sizes(sides: Bits) -> NDArray[np.int64]:
    return np.bitwise_count(sides).sum(axis=1, dtype=np.int64)


@kernel
def _find(
    offsets: NDArray[np.int64],
    parent: NDArray[np.int32],
    taxon: NDArray[np.int32],
    length: NDArray[np.float64],
    n_words: int,
    most: int,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64], Bits]:
    """CSR arrays and sides, in order of first appearance. Stops once past `most` splits."""
    n_trees = len(offsets) - 1
    largest = np.diff(offsets).max() if n_trees else 0
    below = np.empty((largest, n_words), np.uint64)
    count = np.empty(largest, np.int64)
    first = np.empty(largest, np.int64)

    indptr = np.zeros(n_trees + 1, np.int32)
    columns = np.empty(len(parent), np.int32)
    lengths = np.empty(len(parent))
    sides = np.empty((0, n_words), np.uint64)
    last_entry = np.empty(0, np.int32)
    table = np.empty(0, np.int32)
    n_splits = n_entries = 0

    for tree in range(n_trees):
        start, size = offsets[tree], offsets[tree + 1] - offsets[tree]
        if n_splits + size > len(sides):
            sides, last_entry, table = _grown(sides, last_entry, n_splits, size)
        _clades(parent[start : start + size], taxon[start : start + size], below, count, first)
        root = size - 1
        for node in range(root):
            if count[node] == count[root]:
                continue
            twice = 2 * count[node]
            flip = twice > count[root] or (twice == count[root] and first[node] != first[root])
            for word in range(n_words):
                sides[n_splits, word] = below[node, word] ^ (below[root, word] * np.uint64(flip))
            place = place_of(table, sides, n_splits)
            if table[place] < 0:
                table[place] = n_splits
                last_entry[n_splits] = -1
                n_splits += 1
            column = table[place]
            if last_entry[column] >= indptr[tree]:
                lengths[last_entry[column]] += length[start + node]
            else:
                last_entry[column] = n_entries
                columns[n_entries] = column
                lengths[n_entries] = length[start + node]
                n_entries += 1
        indptr[tree + 1] = n_entries
        if n_splits > most:
            break
    return indptr, columns[:n_entries], lengths[:n_entries], sides[:n_splits]


@kernel(inline="always")
def _clades(
    parent: NDArray[np.int32],
    taxon: NDArray[np.int32],
    below: Bits,
    count: NDArray[np.int64],
    first: NDArray[np.int64],
) -> None:
    """Fill in the taxa below each node: their bits, their number and the first of them."""
    for node in range(len(parent)):
        for word in range(below.shape[1]):
            below[node, word] = 0
        count[node] = 0
        first[node] = 2**31
    for node in range(len(parent)):
        tip, above = taxon[node], parent[node]
        if tip >= 0:
            below[node, tip >> 6] = np.uint64(1) << np.uint64((tip & 63) ^ 7)
            count[node] = 1
            first[node] = tip
        if above >= 0:
            for word in range(below.shape[1]):
                below[above, word] |= below[node, word]
            count[above] += count[node]
            first[above] = min(first[above], first[node])


@kernel
def _grown(
    sides: Bits, last_entry: NDArray[np.int32], n_splits: int, room: int
) -> tuple[Bits, NDArray[np.int32], NDArray[np.int32]]:
    """Larger arrays with room for more splits, and a hash table that is at most half full."""
    table = new_table(max(n_splits + room, 256))
    more_sides = np.empty((len(table) // 2, sides.shape[1]), np.uint64)
    more_entries = np.empty(len(more_sides), np.int32)
    for split in range(n_splits):
        for word in range(sides.shape[1]):
            more_sides[split, word] = sides[split, word]
        more_entries[split] = last_entry[split]
        table[place_of(table, more_sides, split)] = split
    return more_sides, more_entries, table
