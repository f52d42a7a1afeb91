"""How Ward's index arranges clusters: columns by how often they occur, and rows by nearness."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.clusterers.rows import Floats, Ints
from splitweight.clusterers.ward.centroids import Centroids

W = 32  # clusters in a leaf, and leaves in a branch
_SAMPLE = 32  # clusters that choose the column for a cut


class Columns(NamedTuple):
    """Columns ranked by frequency: the common, then the other dense ones, then the rare."""

    rank: NDArray[np.uint32]
    n_common: int  # boxes always bound these
    n_dense: int  # leaves store these; lists hold the rare
    shift: Floats  # by rank: the mean of a column without zeros, taken off to keep precision


@kernel
def rank_columns(clusters: Centroids, slots: Ints) -> Columns:
    """Rank the columns of these clusters. The dense ones take memory linear in the entries."""
    count, total = np.zeros(clusters.n_columns, np.int64), np.zeros(clusters.n_columns)
    for slot in slots:
        for entry in range(clusters.start[slot], clusters.stop[slot]):
            count[clusters.columns[entry]] += 1
            total[clusters.columns[entry]] += clusters.values[entry]
    # A counting sort, most frequent first.
    n = len(slots)
    place = np.zeros(n + 2, np.int64)
    for frequency in count:
        place[n - frequency + 1] += 1
    place = np.cumsum(place)
    n_dense = min(place[n], 4 * count.sum() // n)
    n_common = min(place[n - n // 8], n_dense)
    rank, shift = np.empty(len(count), np.uint32), np.zeros(n_dense)
    for column, frequency in enumerate(count):
        rank[column] = place[n - frequency]
        place[n - frequency] += 1
        if frequency == n:
            shift[rank[column]] = total[column] / n
    return Columns(rank, n_common, n_dense, shift)


@kernel
def spatial_order(clusters: Centroids, slots: Ints, columns: Columns) -> Ints:
    """The slots in the order of a k-d tree, so that each run of W, and of W * W, is compact."""
    n, width = len(slots), columns.n_common + 1
    points = np.zeros((n, width), np.float32)  # the common columns, and the norm of the others
    for point, slot in enumerate(slots):
        tail = 0.0
        for entry in range(clusters.start[slot], clusters.stop[slot]):
            rank, value = columns.rank[clusters.columns[entry]], clusters.values[entry]
            if rank < columns.n_common:
                points[point, rank] = value - columns.shift[rank]
            else:
                tail += value * value
        points[point, -1] = np.sqrt(tail)

    order, keys = np.arange(n), np.empty(n, np.float32)
    sums, squares = np.empty(width, np.float32), np.empty(width, np.float32)
    cells = [(0, n)]
    while cells:
        low, high = cells.pop()
        size = high - low
        if size <= W:
            continue
        sums[:], squares[:] = 0, 0
        sample = range(low, high, -(-size // _SAMPLE))
        for at in sample:
            for column in range(width):
                value = points[order[at], column]
                sums[column] += value
                squares[column] += value * value
        widest, spread = 0, -1.0
        for column in range(width):
            if squares[column] - sums[column] ** 2 / len(sample) > spread:
                widest, spread = column, squares[column] - sums[column] ** 2 / len(sample)
        # Cutting at the mean, not the median, parts the rows that have a split from the rest.
        n_below, mean = 0, sums[widest] / len(sample)
        for at in range(low, high):
            keys[at] = points[order[at], widest]
            n_below += keys[at] < mean
        unit = W * W if size > W * W else W
        n_below = min(max(n_below, size // 8), size - size // 8)
        cut = low + unit * min(max(1, (n_below + unit // 2) // unit), (size - 1) // unit)
        _select(keys, order, low, high - 1, cut)
        cells.append((low, cut))
        cells.append((cut, high))
    return slots[order]


@kernel
def _select(keys: NDArray[np.float32], order: Ints, low: int, high: int, cut: int) -> None:
    """Hoare's selection: reorder both arrays so that no key before `cut` exceeds one after."""
    while low < high:
        pivot, i, j = keys[cut], low, high
        while i <= j:
            while keys[i] < pivot:
                i += 1
            while pivot < keys[j]:
                j -= 1
            if i <= j:
                keys[i], keys[j] = keys[j], keys[i]
                order[i], order[j] = order[j], order[i]
                i, j = i + 1, j - 1
        low, high = (i if j < cut else low), (j if cut < i else high)
