"""The split weights of trees as users get them: checked, with notes on what limits them."""

from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np
from scipy.sparse import csr_array

from splitweight._compiled.split_table import Bits
from splitweight.embed.limits import require_room
from splitweight.errors import InputError, note
from splitweight.trees.splits import Splits, find_splits
from splitweight.trees.treeset import TreeSet

MAX_DENSE_TAXA = 20


def missing_lengths(trees: TreeSet, splits: Splits) -> str:
    """Which trees lack edge lengths, in words; empty if none does."""
    missing = np.flatnonzero(np.isnan(splits.weights.data))
    if len(missing) == 0:
        return ""
    if len(missing) == splits.weights.nnz:
        return "the trees have no edge lengths"
    rows = np.unique(np.searchsorted(splits.weights.indptr, missing, side="right") - 1)
    first = trees.names[rows[0]]
    return f"edge lengths are missing in {len(rows):,} of {len(trees):,} trees (first: {first})"


def split_weights(trees: TreeSet, *, topology_only: bool = False) -> tuple[Splits, bool]:
    """The trees' splits, and whether their weights are 1 instead of lengths."""
    splits = find_splits(trees)
    n_tips = trees.presence().sum(axis=1)
    if n_incomplete := np.count_nonzero((n_tips > 0) & (n_tips < len(trees.taxa))):
        note(
            f"{n_incomplete:,} of {len(trees):,} trees lack some taxa; a split is named by its "
            "smaller side among the taxa of its own tree"
        )
    if not topology_only and (missing := missing_lengths(trees, splits)):
        note(f"{missing}: topology only, with weight 1 for every edge")
        topology_only = True
    if topology_only:
        splits.weights.data[:] = 1
    return splits, topology_only


def split_labels(splits: Splits) -> list[str]:
    """`splits.labels()`, without a table of all splits by all taxa."""
    step = max(1, 2**22 // len(splits.taxa))
    starts = range(0, len(splits.sides), step)
    return [label for start in starts for label in splits.labels(slice(start, start + step))]


def all_sides(n_taxa: int) -> Bits:
    """Every split of these taxa in the paper's order: by size, then by their taxa."""
    if n_taxa > MAX_DENSE_TAXA:
        raise InputError(
            f"the dense matrix of {n_taxa:,} taxa has 2^{n_taxa - 1} - 1 columns, and the limit "
            f"is {MAX_DENSE_TAXA} taxa; the sparse embedding has the same distances"
        )
    bits = [1 << (taxon ^ 7) for taxon in range(n_taxa)]  # as `numpy.packbits` lays them out
    sides: list[int] = []
    for size in range(1, n_taxa // 2 + 1):
        # Of two equal sides only the one with the first taxon counts, and those come first.
        count = comb(n_taxa, size) // (2 if 2 * size == n_taxa else 1)
        sides += list(map(sum, combinations(bits, size)))[:count]
    return np.array(sides, dtype=np.uint64).reshape(-1, 1)


def require_dense_room(n_trees: int, n_splits: int) -> None:
    what = f"the dense matrix of {n_trees:,} trees and {n_splits:,} splits"
    require_room(8 * n_trees * n_splits, what, "the sparse embedding has the same distances")


def on_columns(splits: Splits, sides: Bits) -> Splits:
    """The same trees with these splits as columns. Other splits are left out."""
    keys, wanted = (bits.view(f"S{8 * bits.shape[1]}").ravel() for bits in (splits.sides, sides))
    _, old, new = np.intersect1d(keys, wanted, assume_unique=True, return_indices=True)
    column = np.full(len(keys), -1, dtype=np.int32)
    column[old] = new
    weights = splits.weights
    columns = column[weights.indices]
    kept = np.flatnonzero(columns >= 0)
    indptr = np.searchsorted(kept, weights.indptr).astype(np.int32)
    shape = (weights.shape[0], len(sides))
    return replace(
        splits, sides=sides, weights=csr_array((weights.data[kept], columns[kept], indptr), shape)
    )
