"""Which trees show a split, which contradict it, and which lack the taxa to tell."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight._compiled.simd import count_bits
from splitweight._compiled.split_table import Bits, as_bits, new_table, place_of
from splitweight._compiled.threads import in_order
from splitweight.trees.splits import Splits, find_splits
from splitweight.trees.treeset import TreeSet

BLOCK_CELLS = 2**21


class Support(NamedTuple):
    """For each split, how many trees show it, and how many have the taxa to show it."""

    shown: NDArray[np.int64]
    informative: NDArray[np.int64]

    @property
    def share(self) -> NDArray[np.float64]:
        """The share of informative trees that show each split; NaN where there are none."""
        return self.shown / np.where(self.informative > 0, self.informative, np.nan)


def as_splits(trees: TreeSet | Splits) -> Splits:
    """The trees' splits, found now unless they were given."""
    return trees if isinstance(trees, Splits) else find_splits(trees)


def split_states(trees: TreeSet | Splits, members: NDArray[np.bool_]) -> NDArray[np.int8]:
    """A trees-by-splits table: 1 if the tree shows the split, 0 if not, -1 if it cannot tell.

    `members` has a row for each split of all taxa, true on either one of its sides. A tree shows
    a split if it has the edge that is left when the taxa it lacks are struck out. It cannot tell
    if fewer than two taxa are left on a side (fewer than one, for the edge to a tip).
    """
    blocks = matching_edges(as_splits(trees), members)
    return np.concatenate([np.where(able, edge >= 0, np.int8(-1)) for edge, able in blocks])


def split_support(trees: TreeSet | Splits, members: NDArray[np.bool_]) -> Support:
    """The column totals of `split_states`, without the table."""
    shown, informative = np.zeros((2, len(members)), dtype=np.int64)
    for edge, able in matching_edges(as_splits(trees), members):
        shown += (able & (edge >= 0)).sum(axis=0)
        informative += able.sum(axis=0)
    return Support(shown, informative)


def matching_edges(
    splits: Splits, members: NDArray[np.bool_]
) -> Iterator[tuple[NDArray[np.int32], NDArray[np.bool_]]]:
    """For blocks of trees: each split's place in `weights.data` or -1, and if the tree can tell."""
    asked = as_bits(members)
    sizes = members.sum(axis=1)
    needed = np.where(np.minimum(sizes, len(splits.taxa) - sizes) > 1, 2, 1)
    indptr, step = splits.weights.indptr, max(1, BLOCK_CELLS // max(len(members), 1))
    runs = (indptr[start : start + step + 1] for start in range(0, max(len(indptr) - 1, 1), step))
    return in_order(
        lambda run: _match(run, splits.weights.indices, splits.sides, asked, needed), runs
    )


@kernel
def _match(
    indptr: NDArray[np.int32],
    columns: NDArray[np.int32],
    sides: Bits,
    asked: Bits,
    needed: NDArray[np.int64],
) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """Look up each asked split, cut down to a tree's taxa, in a hash table of that tree's edges."""
    n_trees, n_words = len(indptr) - 1, sides.shape[1]
    edge = np.full((n_trees, len(asked)), -1, np.int32)
    able = np.zeros((n_trees, len(asked)), np.bool_)
    present = np.empty(n_words, np.uint64)
    most = 128 * n_words  # a tree has fewer edges than twice its taxa
    own = np.empty((most + 1, n_words), np.uint64)  # its sides, and last the one to look up
    table = new_table(2 * most)

    for tree in range(n_trees):
        present[:] = 0
        table[:] = -1
        for row in range(indptr[tree + 1] - indptr[tree]):
            for word in range(n_words):
                own[row, word] = sides[columns[indptr[tree] + row], word]
                present[word] |= own[row, word]
            place = place_of(table, own, row)
            table[place] = row
        n_taxa = 0
        for word in range(n_words):
            n_taxa += count_bits(present[word])

        for split in range(len(asked)):
            size = 0
            for word in range(n_words):
                size += count_bits(asked[split, word] & present[word])
            able[tree, split] = min(size, n_taxa - size) >= needed[split]
            # A tree stores the smaller side; of equal sides, try both.
            for flip in range(2 * size > n_taxa, 1 + (2 * size >= n_taxa)):
                for word in range(n_words):
                    own[most, word] = present[word] & (asked[split, word] ^ -np.uint64(flip))
                place = place_of(table, own, most)
                if table[place] >= 0:
                    edge[tree, split] = indptr[tree] + table[place]
    return edge, able
