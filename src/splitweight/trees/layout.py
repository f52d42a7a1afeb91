"""A tree's tips in a row, as in a drawing, so that every clade is a run of places."""

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel


@kernel
def lay_out(parent: NDArray[np.int32], taxon: NDArray[np.int32]) -> NDArray[np.int32]:
    """Five rows: each node's first place, number of tips and depth; each place's taxon, and the
    node at which that tip parts from the one before.
    """
    layout = np.zeros((6, len(parent)), np.int32)
    first, size, depth, tip, fork, filled = layout
    for node in range(len(parent)):
        size[node] += taxon[node] >= 0
        if parent[node] >= 0:
            size[parent[node]] += size[node]
    for node in range(len(parent) - 1, -1, -1):
        above = parent[node]
        if above >= 0:
            first[node] = first[above] + filled[above]
            depth[node] = depth[above] + (size[node] < size[above])
            if filled[above]:
                fork[first[node]] = above
            filled[above] += size[node]
        if taxon[node] >= 0:
            tip[first[node]] = taxon[node]
    return layout[:5]
