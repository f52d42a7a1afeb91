"""Ward's hierarchical clustering, exact, by nearest-neighbour chains in linear memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight.clusterers.rows import Floats, Ints, as_rows
from splitweight.clusterers.ward.centroids import Centroids, gather, merge, merge_cost
from splitweight.clusterers.ward.index import Index, build_index, hide, show
from splitweight.clusterers.ward.layout import W, rank_columns, spatial_order
from splitweight.clusterers.ward.neighbours import find_candidates, new_search


class _Merges(NamedTuple):
    """The merges so far, in the order found. Merge i makes node n + i."""

    children: Ints
    cost: Floats
    size: Floats
    n_done: Ints  # one number


def ward_linkage(X: csr_array) -> Floats:
    """The hierarchy of the rows, in the form of `scipy.cluster.hierarchy.linkage`.

    >>> ward_linkage(csr_array([[0.0], [1.0], [5.0]])).round(2)
    array([[0. , 1. , 1. , 2. ],
           [2. , 3. , 5.2, 3. ]])
    """
    rows, n = as_rows(X), X.shape[0]
    # A power of two changes no digit, and keeps squares within the range of the index's floats.
    unit = 2.0 ** (np.frexp(np.abs(rows.values).max(initial=0))[1] - 16)
    clusters = Centroids(
        rows.starts[:-1].copy(),
        rows.starts[1:].copy(),
        np.append(rows.columns, np.uint32(0)),
        np.append(rows.values / unit, 0),
        np.ones(n),
        rows.n_columns,
    )
    merges = _Merges(
        np.empty((n - 1, 2), np.int64), np.empty(n - 1), np.empty(n - 1), np.zeros(1, np.int64)
    )
    nodes = np.arange(n)
    sketch = X @ np.sin(np.arange(1, rows.n_columns + 1))
    _merge_duplicates(clusters, nodes, merges, np.argsort(sketch), sketch)
    while len(slots := np.flatnonzero(clusters.size)) > 1:
        # Merges loosen the index, so it is built anew whenever half of the clusters are gone.
        columns = rank_columns(clusters, slots)
        slots = spatial_order(clusters, slots, columns)
        clusters, nodes = gather(clusters, slots), nodes[slots]
        goal = len(slots) // 2 if len(slots) > W * W else 1
        _follow_chains(clusters, nodes, merges, build_index(clusters, columns), goal)

    order = np.argsort(merges.cost, kind="stable")
    renumbered = np.arange(2 * n - 1)
    renumbered[n + order] = np.arange(n, 2 * n - 1)
    children = np.sort(renumbered[merges.children[order]], axis=1)
    return np.column_stack([children, unit * np.sqrt(2 * merges.cost[order]), merges.size[order]])


@kernel
def cut(linkage: Floats, k: int) -> NDArray[np.int32]:
    """Labels for the k clusters that are left before the last k - 1 merges."""
    n = len(linkage) + 1
    labels, n_labels = np.full(2 * n - 1, -1, np.int32), 0
    for node in range(2 * n - k - 1, -1, -1):
        if labels[node] < 0:
            labels[node] = n_labels
            n_labels += 1
        if node >= n:
            labels[int(linkage[node - n, 0])] = labels[int(linkage[node - n, 1])] = labels[node]
    return labels[:n]


@kernel
def _merge_duplicates(
    clusters: Centroids, nodes: Ints, merges: _Merges, order: Ints, sketch: Floats
) -> None:
    """Equal rows have equal sketches. Left apart, they would all tie in every search."""
    kept = order[0]
    for slot in order[1:]:
        if sketch[slot] == sketch[kept] and merge_cost(clusters, kept, slot) == 0:
            clusters.size[kept] += 1
            clusters.size[slot] = 0
            _record(merges, nodes, kept, slot, 0.0, clusters.size[kept])
        else:
            kept = slot


@kernel
def _follow_chains(
    clusters: Centroids, nodes: Ints, merges: _Merges, index: Index, goal: int
) -> None:
    """Merge until `goal` clusters are left, or there is no room for another centroid.

    Each link of a chain leads to the cheapest partner of the one before. Two that choose each
    other can merge at once: under Ward's rule no other merge can bring either a cheaper partner.
    """
    n = left = len(nodes)
    chain, link_cost, search = np.empty(n, np.int64), np.empty(n), new_search(index)
    end, depth, fresh, stamp = np.int64(clusters.stop[n - 1]), 0, 0, 0
    while left > goal and end + clusters.n_columns < len(clusters.values):
        if depth == 0:
            while clusters.size[fresh] == 0:
                fresh = (fresh + 1) % n
            chain[0], link_cost[0], depth = fresh, np.inf, 1
            hide(index, fresh)
            fresh = (fresh + 1) % n
        tip, cheapest, partner = chain[depth - 1], link_cost[depth - 1], -1
        stamp += 1
        for at in range(find_candidates(index, search, clusters, tip, cheapest, stamp)):
            cost = merge_cost(clusters, tip, search.candidates[at])
            if cost < cheapest:
                cheapest, partner = cost, search.candidates[at]
        if partner >= 0:
            chain[depth], link_cost[depth] = partner, cheapest
            hide(index, partner)
            depth += 1
            continue
        a, b = chain[depth - 2], tip
        if clusters.size[a] < clusters.size[b]:
            a, b = b, a  # the larger moves less, so its boxes widen less
        end = merge(clusters, a, b, end)
        index.merged_into[b] = a
        show(index, clusters, a)
        _record(merges, nodes, a, b, cheapest, clusters.size[a])
        depth, left = depth - 2, left - 1
        if depth == 1:  # often an outlier, whose search is long and would be repeated in vain
            show(index, clusters, chain[0])
            depth = 0


@inner_kernel
def _record(merges: _Merges, nodes: Ints, a: int, b: int, cost: float, size: float) -> None:
    n, number = len(merges.cost) + 1, merges.n_done[0]
    for child in (nodes[a], nodes[b]):
        if child >= n:  # rounding must not put a merge before the ones that it joins
            cost = max(cost, merges.cost[child - n])
    merges.children[number, 0], merges.children[number, 1] = nodes[a], nodes[b]
    merges.cost[number], merges.size[number] = cost, size
    nodes[a] = n + number
    merges.n_done[0] += 1
