"""The clustering information distance (Smith 2020).

Each split parts the taxa in two, and two splits share some mutual information. The distance is the
entropy of all the splits of both trees, less twice what the best matching of them shares.
"""

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import count_bits
from splitweight._compiled.split_table import Bits
from splitweight.embed.pairs import Rows, prune

Values = NDArray[np.float64]
Ints = NDArray[np.int64]

_FAR = 1e100


@kernel
def fill_information(
    out: Values, i: int, inner: Rows, sides: Bits, taxa: Bits, normalise: bool
) -> None:
    """Distances from tree `i` to later ones, on their shared taxa, in bits."""
    n_words, most = sides.shape[1], np.int64(np.diff(inner.starts).max()) + 1
    x_log_x = np.arange(64.0 * n_words + 1) * np.log2(np.arange(64.0 * n_words + 1).clip(1, None))
    kept, sizes = np.empty((2, most, n_words), np.uint64), np.empty((2, most), np.int64)
    shared, counts = np.empty(n_words, np.uint64), np.zeros(2, np.int64)
    costs, numbers, places = (
        np.empty(most * most),
        np.empty((3, most)),
        np.empty((3, most), np.int64),
    )
    entropies = np.empty((2, most))
    for j in range(i + 1, len(out)):
        n, lead, is_same = 0, 0, True
        for word in range(n_words):
            shared[word] = taxa[i, word] & taxa[j, word]
            n, lead = n + count_bits(shared[word]), word if shared[word] else lead
            is_same &= taxa[i, word] == taxa[j, word]
        if n < 4:
            out[i, j] = out[j, i] = np.nan
            continue
        # A split of both trees matches itself, and so adds nothing.
        in_both = 0.0
        if is_same:
            in_both = _own_splits(inner, i, j, sides, n, x_log_x, kept, counts)
        else:
            for side, tree in ((0, i), (1, j)):
                counts[side] = _pruned_splits(inner, tree, sides, shared, lead, n, kept[side])
        total = 0.0
        for side in range(2):
            for split in range(counts[side]):
                size = sizes[side, split] = _size(kept[side], split)
                entropies[side, split] = x_log_x[n] - x_log_x[size] - x_log_x[n - size]
                total += entropies[side, split]

        few = np.int64(counts[0] > counts[1])
        rows, columns, n_rows, n_columns = kept[few], kept[1 - few], counts[few], counts[1 - few]
        for a in range(n_rows):
            size, base = sizes[few, a], x_log_x[n] - entropies[few, a]
            for b in range(n_columns):
                common, other = 0, sizes[1 - few, b]
                for word in range(n_words):
                    common += count_bits(rows[a, word] & columns[b, word])
                cells = x_log_x[np.uint64(common)] + x_log_x[np.uint64(size - common)]
                cells += (
                    x_log_x[np.uint64(other - common)]
                    + x_log_x[np.uint64(n - size - other + common)]
                )
                costs[np.uint64(a * n_columns + b)] = base - entropies[1 - few, b] - cells
        distance = total + 2 * least_assignment(costs, n_rows, n_columns, numbers, places)
        scale = total + 2 * in_both if normalise else n
        out[i, j] = out[j, i] = distance / scale if distance > 1e-12 * total else 0.0


@inner_kernel
def _size(sides: Bits, split: int) -> int:
    size = 0
    for word in range(sides.shape[1]):
        size += count_bits(sides[split, word])
    return size


@inner_kernel
def _own_splits(
    inner: Rows, i: int, j: int, sides: Bits, n: int, x_log_x: Values, kept: Bits, counts: Ints
) -> float:
    """Keep the splits that only one of two trees has. Gives n times the entropy of the others."""
    a, a_stop = np.int64(inner.starts[i]), np.int64(inner.starts[i + 1])
    b, b_stop = np.int64(inner.starts[j]), np.int64(inner.starts[j + 1])
    counts[0] = counts[1] = 0
    entropy = 0.0
    while a < a_stop or b < b_stop:
        in_a = b == b_stop or (a < a_stop and inner.indices[a] <= inner.indices[b])
        in_b = a == a_stop or (b < b_stop and inner.indices[b] <= inner.indices[a])
        split = np.int64(inner.indices[a] if in_a else inner.indices[b])
        if in_a and in_b:
            size = _size(sides, split)
            entropy += x_log_x[n] - x_log_x[size] - x_log_x[n - size]
        else:
            side = np.int64(in_b)
            for word in range(sides.shape[1]):
                kept[side, counts[side], word] = sides[split, word]
            counts[side] += 1
        a, b = a + in_a, b + in_b
    return entropy


@inner_kernel
def _pruned_splits(
    inner: Rows, tree: int, sides: Bits, shared: Bits, lead: int, n: int, kept: Bits
) -> int:
    """Keep a tree's different inner splits on the shared taxa, and count them."""
    count = 0
    for entry in range(inner.starts[tree], inner.starts[tree + 1]):
        is_new = 1 < prune(sides, inner.indices[entry], shared, lead, kept, count) < n - 1
        for earlier in range(count if is_new else 0):
            difference = np.uint64(0)
            for word in range(len(shared)):
                difference |= kept[earlier, word] ^ kept[count, word]
            is_new &= difference != 0
        count += is_new
    return count


@kernel(fastmath=True, _nrt=False)
def least_assignment(
    costs: Values, n_rows: int, n_columns: int, numbers: Values, places: Ints
) -> float:
    """The least sum that gives each row its own column, by shortest augmenting paths.

    There are no more rows than columns. `numbers` and `places` are three rows of spare room each.
    """
    price, distance, barred = numbers[0], numbers[1], numbers[2]
    row_of, column_of, came_from = places[0], places[1], places[2]
    for column in range(n_columns):
        price[column], row_of[column] = 0.0, -1
    for start in range(n_rows):
        for column in range(n_columns):
            distance[column], barred[column] = _FAR, 0.0
        row, so_far, nearest, least = start, 0.0, 0, 0.0
        while row >= 0:
            line, least = costs[row * n_columns :], 2 * _FAR
            for column in range(n_columns):
                through = so_far + line[column] - price[column] + barred[column]
                is_shorter = through < distance[column]
                came_from[column] = row if is_shorter else came_from[column]
                distance[column] = through if is_shorter else distance[column]
            for column in range(n_columns):
                reached = distance[column] + barred[column]
                nearest, least = (column, reached) if reached < least else (nearest, least)
            barred[nearest], row = _FAR, row_of[nearest]
            if row >= 0:
                so_far = least - costs[row * n_columns + nearest] + price[nearest]
        for column in range(n_columns):
            price[column] += (distance[column] - least) * (barred[column] > 0)
        while row != start:
            row = row_of[nearest] = came_from[nearest]
            column_of[row], nearest = nearest, column_of[row]
    total = 0.0
    for row in range(n_rows):
        total += costs[row * n_columns + column_of[row]]
    return total
