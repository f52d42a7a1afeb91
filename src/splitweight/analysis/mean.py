"""A cluster's mean tree in the embedding, and the variance around it."""

from dataclasses import replace

import numpy as np

from splitweight.analysis.sampling import Indices
from splitweight.trees.consensus import Consensus
from splitweight.trees.edit import drop_tips
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet, concatenate

MAX_TIPS = 250_000  # in the evenly spaced trees that the variance is measured on


def mean_and_variance(
    summary: Consensus, trees: TreeSet, members: Indices
) -> tuple[TreeSet, float]:
    """The consensus with each split's mean weight, which is 0 in a tree that lacks the split.

    The variance is the mean squared distance to it, on each tree's own taxa. Without lengths,
    every edge weighs 1.
    """
    some = trees[members[:: 1 + len(members) * len(trees.taxa) // MAX_TIPS]]
    is_measured = np.isfinite(some.length[some.parent >= 0]).all()
    length = summary.tree.length if is_measured else np.where(summary.tree.parent < 0, np.nan, 1)
    mean = replace(summary.tree, length=length * np.nan_to_num(summary.support, nan=1))

    copies = mean[np.zeros(len(some), int)]
    lacking = ~some.presence()[copies.tree_of_node(), copies.taxon] & (copies.taxon >= 0)
    both = find_splits(concatenate([some, drop_tips(copies, lacking)])).weights
    if not is_measured:
        both.data[: both.indptr[len(some)]] = 1
    return mean, float((both[: len(some)] - both[len(some) :]).power(2).sum() / len(some))
