"""Pruning tips and collapsing edges, in many trees at once."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.errors import unknown_name
from splitweight.trees.treeset import TreeSet

Mask = NDArray[np.bool_]
Values = NDArray[np.float64]


def keep_taxa(trees: TreeSet, names: Iterable[str]) -> TreeSet:
    """The trees on these taxa alone, which become the set's `taxa`. See `drop_tips`."""
    wanted = set(names)
    if unknown := wanted.difference(trees.taxa):
        raise unknown_name("taxon", min(unknown), trees.taxa)
    kept = np.array([*(name in wanted for name in trees.taxa), True])
    pruned = drop_tips(trees, ~kept[trees.taxon])
    renumbered = np.append(np.cumsum(kept[:-1]) - 1, -1).astype(np.int32)
    return replace(pruned, taxa=tuple(sorted(wanted)), taxon=renumbered[pruned.taxon])


def drop_tips(trees: TreeSet, dropped: Mask) -> TreeSet:
    """The trees without the tips marked in a mask over nodes.

    Paths between the other tips keep their lengths. A tree with no tip left is empty.
    """
    gone = _unneeded(trees.offsets, trees.parent, trees.taxon, dropped)
    return _without(trees, gone, join_edges=True)


def collapse_edges(
    trees: TreeSet,
    *,
    min_length: float | Values | None = None,
    min_support: float | None = None,
    support: Values | None = None,
) -> TreeSet:
    """The trees with weak inner edges contracted to polytomies. Other edges keep their lengths.

    An edge is judged whole, as in the unrooted tree: the two halves at a root are one edge.

    Parameters
    ----------
    min_length : contract edges of this length or less, which may be given for each tree. An edge
        without a length stays.
    min_support : contract edges of less support than this. An edge without a support stays.
    support : for each node, the support of the edge above it, or NaN
    """
    gone = _weak(
        trees.offsets,
        trees.parent,
        trees.taxon,
        trees.length,
        np.empty(0) if support is None else support,
        np.full(len(trees), -np.inf if min_length is None else min_length, float),
        -np.inf if min_support is None else float(min_support),
    )
    return _without(trees, gone, join_edges=False) if gone.any() else trees


def without_lone_children(trees: TreeSet) -> TreeSet:
    """The same trees with no node that has only one child."""
    gone = _unneeded(trees.offsets, trees.parent, trees.taxon, np.zeros(len(trees.taxon), bool))
    return _without(trees, gone, join_edges=True) if gone.any() else trees


def with_halves_measured(trees: TreeSet) -> TreeSet:
    """A node with one child halves an edge. If only one half has a length, the other's is 0."""
    missing, is_root = np.isnan(trees.length), trees.parent < 0
    if missing.all() or not (missing & ~is_root).any():
        return trees
    above = np.where(is_root, -1, trees.parent + trees.offsets[trees.tree_of_node()])
    n_children = np.bincount(above[~is_root], minlength=len(above))
    lower = np.flatnonzero(~is_root & (n_children[above] == 1) & ~is_root[above])
    length = trees.length.copy()
    while (half := np.isnan(length[lower]) != np.isnan(length[above[lower]])).any():
        both = np.append(lower[half], above[lower[half]])
        length[both] = np.nan_to_num(length[both])
    return replace(trees, length=length)


def _without(trees: TreeSet, gone: Mask, join_edges: bool) -> TreeSet:
    offsets, parent, length = _removed(trees.offsets, trees.parent, trees.length, gone, join_edges)
    return replace(trees, offsets=offsets, parent=parent, taxon=trees.taxon[~gone], length=length)


@kernel
def _unneeded(
    offsets: NDArray[np.int64], parent: NDArray[np.int32], taxon: NDArray[np.int32], dropped: Mask
) -> Mask:
    """Dropped tips, and the inner nodes that are left with fewer than two children."""
    gone = np.empty(len(parent), np.bool_)
    n_children = np.zeros(len(parent), np.uint8)  # counted up to 2
    for tree in range(len(offsets) - 1):
        for node in range(offsets[tree], offsets[tree + 1]):
            gone[node] = dropped[node] if taxon[node] >= 0 else n_children[node] < 2
            if parent[node] >= 0 and (n_children[node] > 0 or not gone[node]):
                above = offsets[tree] + parent[node]
                n_children[above] = min(n_children[above] + 1, 2)
    return gone


@kernel
def _weak(
    offsets: NDArray[np.int64],
    parent: NDArray[np.int32],
    taxon: NDArray[np.int32],
    length: Values,
    support: Values,
    min_length: Values,
    min_support: float,
) -> Mask:
    """The nodes below the parts of each weak inner edge."""
    gone = np.zeros(len(parent), np.bool_)
    largest = np.diff(offsets).max() if len(offsets) > 1 else 0
    tips, edge = np.empty(largest, np.int64), np.empty(largest, np.int64)
    whole_length, unsupported = np.empty(largest), np.empty(largest, np.bool_)
    for tree in range(len(offsets) - 1):
        start, root = offsets[tree], offsets[tree + 1] - offsets[tree] - 1
        for node in range(root + 1):
            tips[node] = taxon[start + node] >= 0
            whole_length[node], unsupported[node] = 0.0, False
        for node in range(root):
            tips[parent[start + node]] += tips[node]
        top = -1  # the last edge seen just below the ancestor of all tips
        for node in range(root - 1, -1, -1):
            above = parent[start + node]
            edge[node] = node
            if tips[node] == tips[above] and above != root:
                edge[node] = edge[above]
            elif tips[node] < tips[above] == tips[root]:
                if top >= 0 and tips[top] + tips[node] == tips[root]:
                    edge[node] = top
                top = node
            whole_length[edge[node]] += length[start + node]
            if len(support) and support[start + node] < min_support:
                unsupported[edge[node]] = True
        for node in range(root):
            if 1 < tips[node] < tips[root] - 1:
                gone[start + node] = (
                    unsupported[edge[node]] or whole_length[edge[node]] <= min_length[tree]
                )
    return gone


@kernel
def _removed(
    offsets: NDArray[np.int64],
    parent: NDArray[np.int32],
    length: Values,
    gone: Mask,
    join_edges: bool,
) -> tuple[NDArray[np.int64], NDArray[np.int32], Values]:
    """Offsets, parents and lengths once each node hangs from its nearest remaining ancestor."""
    n_kept = len(gone) - np.count_nonzero(gone)
    new_offsets = np.zeros(len(offsets), np.int64)
    new_parent, new_length = np.empty(n_kept, np.int32), np.empty(n_kept)
    largest = np.diff(offsets).max() if len(offsets) > 1 else 0
    heir, inherited = np.empty(largest, np.int32), np.empty(largest)
    for tree in range(len(offsets) - 1):
        start, stop = offsets[tree], offsets[tree + 1]
        number = 0
        for node in range(start, stop):
            number += not gone[node]
        new_offsets[tree + 1] = new_offsets[tree] + number
        for node in range(stop - 1, start - 1, -1):
            above = heir[parent[node]] if parent[node] >= 0 else -1
            total = length[node] + (inherited[parent[node]] if above >= 0 else 0.0)
            if gone[node]:
                heir[node - start], inherited[node - start] = above, total if join_edges else 0.0
            else:
                number -= 1
                heir[node - start], inherited[node - start] = number, 0.0
                new_parent[new_offsets[tree] + number] = above
                is_new_root = above < 0 <= parent[node]
                new_length[new_offsets[tree] + number] = np.nan if is_new_root else total
    return new_offsets, new_parent, new_length
