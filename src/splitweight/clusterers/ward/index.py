"""An index of Ward's clusters, for finding each one's cheapest merge.

It stores 16 bits a value, as memory is what limits a search, and records how far that moved each
point. Leaves hold W nearby clusters, and branches W leaves; each has a bounding box. Rare columns
are kept in lists instead.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import (
    aligned_zeros,
    greatest,
    least,
    load,
    load_halves,
    store_half,
)
from splitweight.clusterers.rows import Floats, Ints
from splitweight.clusterers.ward.centroids import Centroids
from splitweight.clusterers.ward.layout import Columns, W

Singles = NDArray[np.float32]
f32 = np.float32
# Facts about a cluster: its squared norm outside the common columns, 1 / size, its squared norm
# as stored, and the squared distance that rounding moved it. A box has the least TAIL and the
# greatest INVERSE of the clusters in it.
TAIL, INVERSE, NORM, ROUNDING = range(4)


class Index(NamedTuple):
    """Box b is lane b % W of row b // W. The leaves' boxes come first, then the branches'."""

    columns: Columns
    leaves: NDArray[np.uint16]  # leaf, dense column, lane
    facts: Singles  # leaf, fact, lane
    boxes: Singles  # row, dense column, (low, high), lane
    box_facts: Singles  # row, fact, lane
    n_branches: int
    list_start: Ints  # by rank - n_dense
    list_slot: NDArray[np.int32]
    list_sum: Floats  # size times value: sums add up, so merges leave the lists valid
    merged_into: NDArray[np.int32]


@kernel
def build_index(clusters: Centroids, columns: Columns) -> Index:
    """Index every slot."""
    n, n_dense = len(clusters.size), columns.n_dense
    n_leaves = -(-n // W)
    n_branches = -(-n_leaves // W)
    n_rows = n_branches - (-n_branches // W)

    list_start = np.zeros(clusters.n_columns - n_dense + 2, np.int64)
    for column in clusters.columns[: clusters.stop[n - 1]]:
        if columns.rank[column] >= n_dense:
            list_start[columns.rank[column] - n_dense + 2] += 1
    list_start = np.cumsum(list_start)
    index = Index(
        columns,
        aligned_zeros(n_leaves * n_dense * W, np.uint16),
        aligned_zeros(n_leaves * 4 * W, f32).reshape(n_leaves, 4, W),
        aligned_zeros(n_rows * n_dense * 2 * W, f32).reshape(n_rows, n_dense, 2, W),
        aligned_zeros(n_rows * 2 * W, f32).reshape(n_rows, 2, W),
        n_branches,
        list_start,
        np.empty(list_start[-1], np.int32),
        np.empty(list_start[-1]),
        np.arange(n).astype(np.int32),
    )
    index.facts[:, TAIL], index.facts[:, NORM], index.box_facts[:, TAIL] = np.inf, np.inf, np.inf
    index.boxes[:, :, 0], index.boxes[:, :, 1] = np.inf, -np.inf
    for slot in range(n):
        _write(index, clusters, slot)
        for entry in range(clusters.start[slot], clusters.stop[slot]):
            rare = np.int64(columns.rank[clusters.columns[entry]]) - n_dense
            if rare >= 0:
                index.list_slot[list_start[rare + 1]] = slot
                index.list_sum[list_start[rare + 1]] = clusters.values[entry] * clusters.size[slot]
                list_start[rare + 1] += 1
    for leaf in range(n_leaves):
        for rank in range(n_dense):
            values = load_halves(index.leaves, (leaf * n_dense + rank) * W, W)
            _widen(index, leaf, rank, least(values), greatest(values))
        _summarise(index, leaf)
    return index


@inner_kernel
def hide(index: Index, slot: int) -> None:
    """Leave a cluster out of all searches."""
    facts = index.facts[slot // W]
    facts[TAIL, slot % W], facts[INVERSE, slot % W], facts[NORM, slot % W] = np.inf, 0, np.inf
    _summarise(index, slot // W)


@inner_kernel
def show(index: Index, clusters: Centroids, slot: int) -> None:
    """Index a hidden slot again; its cluster may have absorbed another since."""
    _write(index, clusters, slot)
    for entry in range(clusters.start[slot], clusters.stop[slot]):
        rank = index.columns.rank[clusters.columns[entry]]
        if rank < index.columns.n_dense:
            value = clusters.values[entry] - index.columns.shift[rank]
            _widen(index, slot // W, rank, value, value)
    _summarise(index, slot // W)


@inner_kernel
def _write(index: Index, clusters: Centroids, slot: int) -> None:
    columns, norm, tail, rounding = index.columns, 0.0, 0.0, 0.0
    for entry in range(clusters.start[slot], clusters.stop[slot]):
        rank, value = columns.rank[clusters.columns[entry]], clusters.values[entry]
        stored = value
        if rank < columns.n_dense:
            value -= columns.shift[rank]
            at = (slot // W * columns.n_dense + rank) * W
            stored = store_half(index.leaves, at, W, slot % W, value)
        norm += stored * stored
        rounding += (stored - value) ** 2
        tail += value * value * (rank >= columns.n_common)
    facts = index.facts[slot // W]
    facts[TAIL, slot % W], facts[NORM, slot % W] = tail, norm
    facts[INVERSE, slot % W] = 1 / clusters.size[slot]
    facts[ROUNDING, slot % W] = rounding


@inner_kernel
def _widen(index: Index, leaf: int, rank: int, low: float, high: float) -> None:
    low, high = low - abs(low) / 250, high + abs(high) / 250  # covers the values before rounding
    for box in (leaf, index.n_branches * W + leaf // W):
        row, at = box // W, box % W
        index.boxes[row, rank, 0, at] = min(index.boxes[row, rank, 0, at], low)
        index.boxes[row, rank, 1, at] = max(index.boxes[row, rank, 1, at], high)


@inner_kernel
def _summarise(index: Index, leaf: int) -> None:
    """Bring the facts of a leaf's box, and of its branch's, up to date."""
    row, box, facts = leaf // W, index.n_branches * W + leaf // W, index.box_facts
    facts[row, TAIL, leaf % W] = least(load(index.facts, (4 * leaf + TAIL) * W, W))
    facts[row, INVERSE, leaf % W] = greatest(load(index.facts, (4 * leaf + INVERSE) * W, W))
    facts[box // W, TAIL, box % W] = least(load(facts, (2 * row + TAIL) * W, W))
    facts[box // W, INVERSE, box % W] = greatest(load(facts, (2 * row + INVERSE) * W, W))
