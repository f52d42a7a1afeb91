"""Ward's clusters as exact sparse centroids: their distances and their merges."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight.clusterers.rows import Floats, Ints


class Centroids(NamedTuple):
    """A cluster in each slot, with entries `start[slot]:stop[slot]`, sorted by column."""

    start: NDArray[np.uint64]
    stop: NDArray[np.uint64]
    columns: NDArray[np.uint32]
    values: Floats
    size: Floats  # 0 once merged into another slot
    n_columns: int


@kernel
def gather(old: Centroids, slots: Ints) -> Centroids:
    """These slots in this order, packed, with room after them for the results of merges."""
    room = 3 * np.int64((old.stop[slots] - old.start[slots]).sum()) + 2 * old.n_columns
    new = Centroids(
        np.empty(len(slots), np.uint64),
        np.empty(len(slots), np.uint64),
        np.empty(room, np.uint32),
        np.empty(room),
        old.size[slots],
        old.n_columns,
    )
    end = 0
    for slot, source in enumerate(slots):
        new.start[slot] = end
        for entry in range(old.start[source], old.stop[source]):
            new.columns[end], new.values[end] = old.columns[entry], old.values[entry]
            end += 1
        new.stop[slot] = end
    return new


@inner_kernel
def merge_cost(clusters: Centroids, a: int, b: int) -> float:
    """How much a merge adds to the sum of squares. Symmetric to the last bit."""
    i, j = clusters.start[a], clusters.start[b]
    squares = 0.0
    while i < clusters.stop[a] or j < clusters.stop[b]:
        _, x, y, i, j = _next_column(clusters, i, clusters.stop[a], j, clusters.stop[b])
        squares += (x - y) ** 2
    return squares / (1 / clusters.size[a] + 1 / clusters.size[b])


@inner_kernel
def merge(clusters: Centroids, a: int, b: int, end: int) -> int:
    """Merge slot b into slot a, writing its entries from `end` on. Returns the new end."""
    i, j, start = clusters.start[a], clusters.start[b], end
    share = clusters.size[b] / (clusters.size[a] + clusters.size[b])
    while i < clusters.stop[a] or j < clusters.stop[b]:
        column, x, y, i, j = _next_column(clusters, i, clusters.stop[a], j, clusters.stop[b])
        clusters.columns[end], clusters.values[end] = column, x + share * (y - x)
        end += 1
    clusters.start[a], clusters.stop[a] = start, end
    clusters.size[a] += clusters.size[b]
    clusters.size[b] = 0
    return end


@inner_kernel
def _next_column(
    clusters: Centroids, i: np.uint64, i_stop: np.uint64, j: np.uint64, j_stop: np.uint64
) -> tuple[np.uint32, float, float, np.uint64, np.uint64]:
    """The next column of two rows, its value in each, and where each row goes on.

    Without branches, which would be mispredicted; it reads the entry after a row, and ignores it.
    """
    past = np.uint32(2**32 - 1)
    left = clusters.columns[i] | (past if i >= i_stop else np.uint32(0))
    right = clusters.columns[j] | (past if j >= j_stop else np.uint32(0))
    x, y = clusters.values[i], clusters.values[j]
    return (
        min(left, right),
        x if left <= right else 0.0,
        y if right <= left else 0.0,
        i + np.uint64(left <= right),
        j + np.uint64(right <= left),
    )
