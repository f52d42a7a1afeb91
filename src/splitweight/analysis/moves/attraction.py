"""The asymmetry that errors of estimation make, by joining long branches.

Among four taxa with branches a, b, c and d, chance matches favour ac|bd over ad|bc in proportion to
(ac + bd) - (ad + bc), which is (a - b)(c - d). How strongly is learnt from the tree's other edges.
"""

import numpy as np

from splitweight.analysis.moves.history import Values
from splitweight.trees.quartets import Quartets
from splitweight.trees.splits import find_splits
from splitweight.trees.supertree import mean_paths
from splitweight.trees.treeset import TreeSet

_TREES = 300
_LIKELY_STRENGTH = 0.3  # the standard deviation of its prior
_LARGEST_Z = 3  # so that an edge with a true move counts as no more than a doubtful one


def attraction(trees: TreeSet, quartets: Quartets) -> Values:
    """For each quartet: 0 if the branches of either pair are alike, and about 1 at worst."""
    trees = trees[:: 1 + len(trees) // _TREES]
    splits = find_splits(trees)
    if not np.isfinite(splits.weights.data).all():
        return np.zeros(len(quartets))
    paths = mean_paths(splits, splits.weights, trees.presence())
    a, b, c, d = quartets.T
    first = (paths[a, c] + paths[a, d] - paths[b, c] - paths[b, d]) / 2
    second = (paths[a, c] + paths[b, c] - paths[a, d] - paths[b, d]) / 2
    size = np.nan_to_num(paths[a, b] * paths[c, d])
    return np.nan_to_num(first * second) / np.where(size > 0, np.sqrt(size * size.mean()), np.inf)


def beyond_attraction(z: Values, pull: Values, n_edges: int) -> Values:
    """Each z less what attraction gives it. `pull` is that at a strength of 1.

    The first tests are the tree's edges. The estimate is taken to be as uncertain as it is large.
    """
    is_edge = np.arange(len(z)) < n_edges
    lean, weight = is_edge * pull * z.clip(-_LARGEST_Z, _LARGEST_Z), is_edge * pull**2
    strength = (lean.sum() - lean) / (weight.sum() - weight + _LIKELY_STRENGTH**-2)
    bias = strength.clip(0) * pull
    return (z - bias) / np.hypot(1, bias)
