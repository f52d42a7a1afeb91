"""The few clusters that can be another's cheapest merge.

The search allows for the index's rounding and its own: it may name too many candidates, but never
misses the cheapest. Leaves that share a rare column with the query are always searched; most
others are skipped by their boxes.
"""

from typing import Any, NamedTuple

import numpy as np

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import (
    aligned_zeros,
    bits,
    fill,
    first_bit,
    lane,
    least,
    load,
    load_halves,
    maximum,
    sqrt,
    store,
    where,
)
from splitweight.clusterers.rows import Floats, Ints
from splitweight.clusterers.ward.centroids import Centroids
from splitweight.clusterers.ward.index import INVERSE, NORM, ROUNDING, TAIL, Index, Singles, f32
from splitweight.clusterers.ward.layout import W

_LANE = np.arange(W, dtype=f32)


class Search(NamedTuple):
    """Scratch space for one query."""

    ranks: Ints  # the query's dense columns, common ones first
    values: Singles
    common: Singles  # by rank
    dots: Floats  # slot: the query times the cluster's sum, in the rare columns
    shared: Singles  # slot: the same for its centroid
    sharing: Ints  # leaves with such a product
    seen: Ints  # leaf: the last query to reach it
    candidates: Ints
    floors: Floats  # the least that each candidate can cost


class _Query(NamedTuple):
    n_dense: int
    n_common: int
    norm: Any
    rare_norm: Any
    inverse: Any
    error: Any  # of float32 sums, relative to squared norms


@kernel
def new_search(index: Index) -> Search:
    """Scratch space for queries of this index."""
    columns, n, n_leaves = index.columns, len(index.merged_into), len(index.facts)
    return Search(
        np.empty(columns.n_dense, np.int64),
        np.empty(columns.n_dense, f32),
        np.empty(columns.n_common, f32),
        np.zeros(n_leaves * W),
        aligned_zeros(n_leaves * W, f32),
        np.empty(n_leaves, np.int64),
        np.full(n_leaves, -1),
        np.empty(n, np.int64),
        np.empty(n),
    )


@inner_kernel
def find_candidates(
    index: Index, search: Search, clusters: Centroids, slot: int, limit: float, stamp: int
) -> int:
    """Fill `search.candidates` with all that may be the slot's cheapest merge under `limit`.

    `stamp` differs for each query. Returns the number of candidates.
    """
    query, n_sharing = _prepare(index, search, clusters, slot, stamp)
    ceiling, found = f32(limit * (1 + 1e-6) + 1e-30), 0
    for leaf in search.sharing[:n_sharing]:
        ceiling, found = _scan(index, search, query, leaf, ceiling, found)
        store(search.dots, leaf * W, fill(0.0, W))
        store(search.shared, leaf * W, fill(f32(0), W))

    # Nearest boxes first: each lowers the ceiling for the others.
    n_rows, home = len(index.boxes) - index.n_branches, slot // W**3
    for step in range(n_rows):
        row = (home + step) % n_rows
        branch_floors = _box_floors(index, search, query, index.n_branches + row)
        branches = bits(branch_floors < ceiling)
        while branches:
            nearest = first_bit(bits(branch_floors == least(branch_floors)))
            branch = row * W + nearest
            leaf_floors = _box_floors(index, search, query, branch)
            leaves = bits(leaf_floors < ceiling)
            while leaves:
                leaf = branch * W + first_bit(leaves)
                if search.seen[leaf] != stamp:
                    ceiling, found = _scan(index, search, query, leaf, ceiling, found)
                leaves &= (leaves - 1) & bits(leaf_floors < ceiling)
            branch_floors = where(load(_LANE, 0, W) == f32(nearest), f32(np.inf), branch_floors)
            branches = bits(branch_floors < ceiling)

    kept = 0
    for candidate in range(found):
        search.candidates[kept] = search.candidates[candidate]
        kept += search.floors[candidate] < ceiling
    return kept


@inner_kernel
def _prepare(
    index: Index, search: Search, clusters: Centroids, slot: int, stamp: int
) -> tuple[_Query, int]:
    """Lay out the query, and its products with clusters in rare columns. Lists their leaves."""
    columns = index.columns
    search.common[:] = 0
    search.seen[slot // W], search.sharing[0], n_sharing = stamp, slot // W, 1
    n_common, n_other, norm, rare_norm = 0, 0, 0.0, 0.0
    for entry in range(clusters.start[slot], clusters.stop[slot]):
        rank, value = np.int64(columns.rank[clusters.columns[entry]]), clusters.values[entry]
        if rank < columns.n_common:
            value -= columns.shift[rank]
            search.common[rank] = search.values[n_common] = value
            search.ranks[n_common] = rank
            n_common += 1
        elif rank < columns.n_dense:
            search.ranks[columns.n_common + n_other] = rank
            search.values[columns.n_common + n_other] = value
            n_other += 1
        else:
            rare = rank - columns.n_dense
            rare_norm += value * value
            for at in range(index.list_start[rare], index.list_start[rare + 1]):
                other = index.list_slot[at]
                while index.merged_into[other] != other:
                    other = index.list_slot[at] = index.merged_into[other]
                search.dots[other] += value * index.list_sum[at]
                search.shared[other] = search.dots[other] / clusters.size[other]
                if search.seen[other // W] != stamp:
                    search.seen[other // W], search.sharing[n_sharing] = stamp, other // W
                    n_sharing += 1
        norm += value * value
    for other in range(n_other):
        search.ranks[n_common + other] = search.ranks[columns.n_common + other]
        search.values[n_common + other] = search.values[columns.n_common + other]
    error = (columns.n_common + n_other + 16) * 2.0**-23
    inverse = 1 / clusters.size[slot]
    query = _Query(
        n_common + n_other, n_common, f32(norm), f32(rare_norm), f32(inverse), f32(error)
    )
    return query, n_sharing


@inner_kernel
def _scan(
    index: Index, search: Search, query: _Query, leaf: int, ceiling: Any, found: int
) -> tuple[Any, int]:
    """Add the leaf's clusters that may cost less than the ceiling, and lower the ceiling."""
    base = leaf * index.columns.n_dense
    even, odd = load(search.shared, leaf * W, W), fill(f32(0), W)  # two sums hide the latency
    for at in range(query.n_dense):
        rank, value = search.ranks[np.uint64(at)], search.values[np.uint64(at)]
        term = value * load_halves(index.leaves, (base + rank) * W, W)
        even, odd = odd, even + term
    norms = query.norm + load(index.facts, (4 * leaf + NORM) * W, W)
    inverses = query.inverse + load(index.facts, (4 * leaf + INVERSE) * W, W)
    squares = norms - f32(2) * (even + odd)
    # Rounding moved each point by r, so the true distance is within r of the root of `squares`.
    error, rounding = query.error * norms, load(index.facts, (4 * leaf + ROUNDING) * W, W)
    margin_squared = f32(4.1) * (squares + error) * rounding
    excess = maximum(f32(0), squares - error - ceiling * inverses)  # NaN, so no hit, if hidden
    near = excess * excess <= margin_squared
    hits = bits(near)
    if hits:
        margin = sqrt(margin_squared) + error
        floors = (squares - margin) / inverses
        highest = where(near, (squares + margin + rounding) / inverses, f32(np.inf))
        ceiling = min(ceiling, least(highest) + f32(1e-30))
        hits &= bits(floors < ceiling)
        while hits:
            search.candidates[found] = leaf * W + first_bit(hits)
            search.floors[found] = lane(floors, first_bit(hits))
            found, hits = found + 1, hits & (hits - 1)
    return ceiling, found


@inner_kernel
def _box_floors(index: Index, search: Search, query: _Query, row: int) -> Any:
    """For W boxes, the least cost of a merge with a cluster that shares no rare column."""
    base = row * index.columns.n_dense
    even = odd = explained = fill(f32(0), W)
    for rank in range(index.columns.n_common):
        gap, _ = _gap(index, base + rank, search.common[np.uint64(rank)])
        even, odd = odd, even + gap * gap
    for at in range(query.n_common, query.n_dense):
        gap, reach = _gap(index, base + search.ranks[at], search.values[at])
        even, explained = even + gap * gap, explained + reach * reach
    # What the query's own columns cannot explain of a cluster's tail adds to the distance.
    tail = load(index.box_facts, (2 * row + TAIL) * W, W) * (f32(1) - query.error)
    squares = even + odd + query.rare_norm + maximum(tail - explained, f32(0))
    lowest = squares * (f32(1) - query.error) - query.error * query.norm
    return lowest / (query.inverse + load(index.box_facts, (2 * row + INVERSE) * W, W))


@inner_kernel
def _gap(index: Index, column: int, value: Any) -> tuple[Any, Any]:
    """How far a value lies outside W boxes, and how far from 0 they reach."""
    low, high = load(index.boxes, 2 * column * W, W), load(index.boxes, (2 * column + 1) * W, W)
    return maximum(maximum(low - value, value - high), f32(0)), maximum(high, f32(0) - low)
