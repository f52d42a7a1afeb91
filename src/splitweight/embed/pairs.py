"""The compiled loops over pairs of trees."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import count_bits
from splitweight._compiled.split_table import Bits, Table, new_table, place_of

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
    most = 2 * np.int64(np.diff(rows.starts).max()) + 1
    scratch = new_table(16 * most), np.empty(most, np.uint64), np.zeros((most, 2))
    pruned, shared = np.zeros((most, sides.shape[1]), np.uint64), np.empty_like(taxa[0])
    for i in range(start, stop):
        for j in range(i + 1, len(out)):
            if group[i] == group[j]:
                continue
            n_shared = lead = 0
            for word in range(len(shared)):
                shared[word] = bits = taxa[i, word] & taxa[j, word]
                lead = word if bits else lead
                n_shared += count_bits(bits)
            total, both = np.nan, 0.0
            if n_shared >= (4 if metric == RF else 2):
                # The same call twice: knowing that there is one word, the compiler drops the loops.
                if pruned.shape[1] == 1:
                    total, both = _compare(rows, i, j, sides, shared, 0, pruned, scratch, metric)
                else:
                    total, both = _compare(rows, i, j, sides, shared, lead, pruned, scratch, metric)
            total /= both if normalise and both > 0 else 1
            out[i, j] = out[j, i] = np.sqrt(total) if metric == KF else total


@inner_kernel
def _compare(
    rows: Rows,
    i: int,
    j: int,
    sides: Bits,
    shared: Bits,
    lead: int,
    pruned: Bits,
    scratch: tuple[Table, NDArray[np.uint64], NDArray[np.float64]],
    metric: int,
) -> tuple[float, float]:
    """Two trees' difference on the shared taxa, and the most that it could be.

    Whether a split is new cannot be predicted, so nothing branches on it.
    """
    (table, places, weights), n_shared, row = scratch, 0, np.uint32(0)
    for word in range(pruned.shape[1]):
        n_shared += count_bits(shared[word])
    least = 2 if metric == RF else 1
    for owner in range(2):
        tree = j if owner else i
        for entry in range(rows.starts[tree], rows.starts[tree + 1]):
            size = prune(sides, rows.indices[entry], shared, lead, pruned, row)
            places[row] = place = np.uint64(place_of(table, pruned, row))
            table[place] = first = min(np.uint32(table[place]), row)
            weights[first, owner] += rows.values[entry] * (min(size, n_shared - size) >= least)
            row = np.uint32(row + 1)
    total = both = 0.0
    for split in range(row):
        a, b = weights[split, 0], weights[split, 1]
        table[places[split]], weights[split, 0], weights[split, 1] = -1, 0.0, 0.0
        if metric == RF:
            a, b = min(a, 1.0), min(b, 1.0)
        total += (a - b) ** 2 if metric == KF else abs(a - b)
        both += a * a + b * b if metric == KF else a + b
    return total, both


@inner_kernel
def prune(sides: Bits, split: int, shared: Bits, lead: int, pruned: Bits, row: Any) -> int:
    """Put a split, on the shared taxa, in a row of `pruned`. Gives the size of its side.

    The side is the one without a fixed taxon of the word `lead`.
    """
    fixed = shared[lead] & (~shared[lead] + np.uint64(1))
    flip, size = -np.uint64(sides[split, lead] & fixed != 0), 0
    for word in range(pruned.shape[1]):
        pruned[row, word] = (sides[split, word] ^ flip) & shared[word]
        size += count_bits(pruned[row, word])
    return size
