"""What passes from stage to stage: a replicate's gene trees at one sample size."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight.embed.scaling import without_empty_columns
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet

Rows = tuple[int, int]  # first and past the last


class Pair(NamedTuple):
    """Two species trees, and where their samples are."""

    tree_a: str
    tree_b: str
    rows_a: Rows
    rows_b: Rows


class Plan(NamedTuple):
    """The comparisons of one replicate at one sample size. A sample serves all of its pairs."""

    replicate: int
    n_taxa: int
    size_a: int
    size_b: int
    pairs: list[Pair]

    def truth(self) -> NDArray[np.int32]:
        """Which species tree each row of a pooled pair came from."""
        return np.repeat(np.arange(2, dtype=np.int32), [self.size_a, self.size_b])


def embedded(samples: Iterator[tuple[Plan, TreeSet]]) -> Iterator[tuple[Plan, csr_array]]:
    """Each plan with the split weights of its trees."""
    return ((plan, find_splits(trees).weights) for plan, trees in samples)


def pooled(weights: csr_array, pair: Pair) -> csr_array:
    """The rows of a pair, with only the splits that occur in them."""
    a, b = (weights.indptr[first : last + 1] for first, last in (pair.rows_a, pair.rows_b))
    columns, values = (
        np.concatenate([entries[a[0] : a[-1]], entries[b[0] : b[-1]]])
        for entries in (weights.indices, weights.data)
    )
    starts = np.concatenate([a[:-1] - a[0], b - b[0] + (a[-1] - a[0])])
    shape = len(starts) - 1, weights.shape[1]
    return without_empty_columns(csr_array((values, columns, starts), shape))
