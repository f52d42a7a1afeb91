"""The recommended method, as both the study and `cluster_trees` run it."""

import numpy as np
from scipy.sparse import csr_array

from splitweight.clusterers.kmeans.yinyang import MAX_ITER, Starts, kmeans
from splitweight.clusterers.methods import DEFAULT_SCALING
from splitweight.embed.scaling import scale

STARTS = 16  # they run at once, so 16 cost no more than 10
MAX_LONE_SHARE = 0.01
QUARTET_EDGES = 5


def recommended(
    weights: csr_array, k: int, *, rng: np.random.Generator, max_iter: int = MAX_ITER
) -> Starts:
    """K-means on the fourth root of each edge's share of its tree's length.

    Shares remove a locus's rate, and the root keeps one long edge from outweighing the topology.
    The five edges of a quartet cannot drown its one split, so they keep the square root.
    `weights` are raw split weights, trees by splits.
    """
    rows = scale(weights, DEFAULT_SCALING)
    if np.diff(rows.indptr).max() <= QUARTET_EDGES:
        rows.data **= 2
    return kmeans(without_lone_columns(rows), k, n_init=STARTS, rng=rng, max_iter=max_iter)


def without_lone_columns(rows: csr_array) -> csr_array:
    """A split of one tree alone likens it to no other, and ties it to the cluster it starts in."""
    lone = np.bincount(rows.indices, minlength=rows.shape[1]) == 1
    return rows[:, ~lone] if lone.sum() > MAX_LONE_SHARE * rows.nnz and not lone.all() else rows
