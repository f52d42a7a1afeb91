"""What real gene trees have and simulated ones lack: rates, stray long edges and missing taxa."""

from dataclasses import replace

import numpy as np

from splitweight.trees.edit import drop_tips
from splitweight.trees.treeset import TreeSet


def add_noise(
    trees: TreeSet,
    rng: np.random.Generator,
    *,
    rate_sigma: float = 0.7,
    long_edge_share: float = 0.02,
    long_edge_factor: float = 50.0,
) -> TreeSet:
    """Multiply each tree by a lognormal rate, and in a share of the trees stretch one edge."""
    sizes = np.diff(trees.offsets)
    length = trees.length * np.repeat(rng.lognormal(0, rate_sigma, len(trees)), sizes)
    stretched = (rng.random(len(trees)) < long_edge_share) & (sizes > 1)
    length[trees.offsets[:-1][stretched] + rng.integers(sizes[stretched] - 1)] *= long_edge_factor
    return replace(trees, length=length)


def with_missing_tips(trees: TreeSet, share: float, rng: np.random.Generator) -> TreeSet:
    """Delete each tip with this probability, but leave every tree three."""
    draws, tree = np.where(trees.taxon >= 0, rng.random(len(trees.taxon)), -1), trees.tree_of_node()
    dropped = (draws >= 0) & (draws < share)
    by_draw = np.lexsort([-draws, tree])
    dropped[by_draw[np.arange(len(tree)) - trees.offsets[tree] < 3]] = False
    return drop_tips(trees, dropped)
