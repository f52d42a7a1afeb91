"""The compiled loops over pairs of trees."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import count_bits
from splitweight._compiled.split_table import Bits, new_table, place_of

RF, WRF, KF = range(3)

_TILE = 512  # trees whose dense columns stay in the cache
_NEAR = 1e-4  # below this share of two totals, their difference has lost too many digits


class Rows(NamedTuple):
    """A CSR matrix with sorted indices."""

    starts: NDArray[np.uint32]
    indices: NDArray[np.uint32]
    values: NDArray


class Columns(NamedTuple):
    """Weights by split: all as lists of trees, and frequent ones also as a row of `dense`."""

    lists: Rows
    slot: NDArray[np.int32]  # each split's row of `dense`, or -1
    dense: NDArray
    totals: NDArray  # each tree's distance from a tree without edges; squared for KF


@kernel
def fill_same_taxa(
    out: NDArray, start: int, stop: int, rows: Rows, columns: Columns, squared: bool
) -> None:
    """Distances from trees `start:stop` to all later ones, right where their taxa are equal.

    A distance is two totals less twice the overlap: |a - b| = a + b - 2 min(a, b), and
    (a - b)^2 = a^2 + b^2 - 2ab. So only splits of both trees cost time.
    """
    n = len(out)
    slots = np.empty((stop - start, len(columns.dense)), np.int32)
    weights = np.empty(slots.shape, out.dtype)
    n_dense = np.zeros(stop - start, np.int64)
    for i in range(start, stop):
        row, k = out[i], i - start
        row[start:] = 0
        for entry in range(rows.starts[i], rows.starts[i + 1]):
            split, weight = rows.indices[entry], rows.values[entry]
            if columns.slot[split] >= 0:
                slots[k, n_dense[k]], weights[k, n_dense[k]] = columns.slot[split], weight
                n_dense[k] += 1
            else:
                _add_rare(row, start, columns.lists, split, weight, squared)

    for left in range(start, n, _TILE):
        right = min(left + _TILE, n)
        for i in range(start, stop):
            tile, k = out[i, left:right], i - start
            _add_frequent(tile, left, columns.dense, slots[k, : n_dense[k]], weights[k], squared)
            _finish(tile, i, left, rows, columns.totals, squared)
        for j in range(left, right):
            for i in range(start, min(stop, j)):
                out[np.uint64(j), np.uint64(i)] = out[np.uint64(i), np.uint64(j)]


@inner_kernel
def _add_rare(row: NDArray, start: int, lists: Rows, split: int, a: float, squared: bool) -> None:
    for entry in range(
        np.int64(lists.starts[split + 1]) - 1, np.int64(lists.starts[split]) - 1, -1
    ):
        j, b = lists.indices[np.uint64(entry)], lists.values[np.uint64(entry)]
        if j < start:
            break
        row[j] += a * b if squared else min(a, b)


@kernel(fastmath=True)
def _add_frequent(
    tile: NDArray, left: int, dense: NDArray, slots: NDArray, weights: NDArray, squared: bool
) -> None:
    """Four splits at a time, since loading and storing the sums costs as much as the rest."""
    whole = len(slots) - len(slots) % 4
    for k in range(0, whole, 4):
        a, b, c, d = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
        p, q = dense[slots[k], left:], dense[slots[k + 1], left:]
        r, s = dense[slots[k + 2], left:], dense[slots[k + 3], left:]
        if squared:
            for j in range(len(tile)):
                tile[j] += a * p[j] + b * q[j] + c * r[j] + d * s[j]
        else:
            for j in range(len(tile)):
                tile[j] += min(a, p[j]) + min(b, q[j]) + min(c, r[j]) + min(d, s[j])
    for k in range(whole, len(slots)):
        a, p = weights[k], dense[slots[k], left:]
        for j in range(len(tile)):
            tile[j] += a * p[j] if squared else min(a, p[j])


@inner_kernel
def _finish(tile: NDArray, i: int, left: int, rows: Rows, totals: NDArray, squared: bool) -> None:
    """Turn overlaps into distances."""
    own, others = totals[i], totals[left:]
    for j in range(len(tile)):
        tile[j] = (own - tile[j]) + (others[j] - tile[j])
    if tile.itemsize == 8:  # counts, in float32, are exact
        for j in range(len(tile)):
            if tile[j] < _NEAR * (own + others[j]):
                tile[j] = _term_by_term(rows, i, left + j, squared)
    if squared:
        for j in range(len(tile)):
            tile[j] = np.sqrt(tile[j])


@inner_kernel
def _term_by_term(rows: Rows, i: int, j: int, squared: bool) -> float:
    a, a_stop = np.int64(rows.starts[i]), np.int64(rows.starts[i + 1])
    b, b_stop = np.int64(rows.starts[j]), np.int64(rows.starts[j + 1])
    total = 0.0
    while a < a_stop or b < b_stop:
        in_a = b == b_stop or (a < a_stop and rows.indices[a] <= rows.indices[b])
        in_b = a == a_stop or (b < b_stop and rows.indices[b] <= rows.indices[a])
        difference = (rows.values[a] if in_a else 0.0) - (rows.values[b] if in_b else 0.0)
        total += difference**2 if squared else abs(difference)
        a, b = a + in_a, b + in_b
    return total


@kernel
def fill_shared_taxa(
    out: NDArray,
    start: int,
    stop: int,
    rows: Rows,
    sides: Bits,
    taxa: Bits,
    group: NDArray[np.int64],
    metric: int,
    normalise: bool,
) -> None:
    """Distances from trees `start:stop` to later ones of other groups, on their shared taxa."""
    n_words = sides.shape[1]
    most = 2 * np.int64(np.diff(rows.starts).max()) + 1
    table, places = new_table(2 * most), np.empty(most, np.int64)
    pruned, shared = np.empty((most, n_words), np.uint64), np.empty(n_words, np.uint64)
    weights = np.empty((most, 2))
    for i in range(start, stop):
        for j in range(i + 1, len(out)):
            if group[i] == group[j]:
                continue
            n_shared = lead = 0
            for word in range(n_words):
                shared[word] = bits = taxa[i, word] & taxa[j, word]
                lead = word if bits else lead
                n_shared += count_bits(bits)
            if n_shared < (4 if metric == RF else 2):
                out[i, j] = out[j, i] = np.nan
                continue

            n_splits = 0
            for tree, owner in ((i, 0), (j, 1)):
                for entry in range(rows.starts[tree], rows.starts[tree + 1]):
                    if not prune(sides, rows.indices[entry], shared, lead, pruned, n_splits):
                        continue
                    place = place_of(table, pruned, n_splits)
                    if table[place] < 0:
                        table[place], places[n_splits] = n_splits, place
                        weights[n_splits, 0] = weights[n_splits, 1] = 0.0
                        n_splits += 1
                    before = weights[table[place], owner]
                    weights[table[place], owner] = (
                        1 if metric == RF else before + rows.values[entry]
                    )
            total, both = 0.0, -2.0 * n_shared * (metric == RF)  # without the edges to tips
            for split in range(n_splits):
                table[places[split]] = -1
                a, b = weights[split, 0], weights[split, 1]
                total += (a - b) ** 2 if metric == KF else abs(a - b)
                both += a * a + b * b if metric == KF else a + b
            total /= both if normalise and both > 0 else 1
            out[i, j] = out[j, i] = np.sqrt(total) if metric == KF else total


@inner_kernel
def prune(sides: Bits, split: int, shared: Bits, lead: int, pruned: Bits, row: int) -> bool:
    """Put a split, on the shared taxa, in a row of `pruned`. Gives whether a taxon is left.

    The side is the one without a fixed taxon of the word `lead`.
    """
    fixed = shared[lead] & (~shared[lead] + np.uint64(1))
    flip = ~np.uint64(0) if sides[split, lead] & fixed else np.uint64(0)
    any_taxon = np.uint64(0)
    for word in range(len(shared)):
        pruned[row, word] = (sides[split, word] ^ flip) & shared[word]
        any_taxon |= pruned[row, word]
    return any_taxon != 0
