"""Rooting a tree on an outgroup."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from splitweight.errors import InputError, unknown_name
from splitweight.io.names import taxon_name
from splitweight.trees.treeset import TreeSet, offsets_of


def outgroup_mask(taxa: Sequence[str], outgroup: str | Iterable[str]) -> NDArray[np.bool_]:
    """Which taxa are in the outgroup. A space matches an underscore.

    >>> outgroup_mask(["Homo_sapiens", "Pan"], "Homo sapiens")
    array([ True, False])
    """
    index = {taxon_name(name): i for i, name in enumerate(taxa)}
    mask = np.zeros(len(taxa), dtype=bool)
    for name in [outgroup] if isinstance(outgroup, str) else outgroup:
        if taxon_name(name) not in index:
            raise unknown_name("outgroup taxon", name, taxa)
        mask[index[taxon_name(name)]] = True
    return mask


def some_but_not_all(taxa: Sequence[str], outgroup: Iterable[str]) -> NDArray[np.bool_]:
    """The same for an outgroup that a user gives."""
    mask = outgroup_mask(taxa, outgroup)
    if mask.all() or not mask.any():
        raise InputError("the outgroup must be some of the taxa, but not all")
    return mask


def totals_below(tree: TreeSet, values: NDArray) -> NDArray:
    """For each node of one tree, the sum of the taxa's values (or rows) over the tips below it."""
    totals = np.concatenate([values, np.zeros_like(values[:1])])[tree.taxon]
    for node, above in enumerate(tree.parent[:-1].tolist()):
        totals[above] += totals[node]
    return totals


def totals_above(tree: TreeSet, values: NDArray) -> NDArray:
    """For each node of one tree, the sum of the nodes' values on its way up, without the root's."""
    totals = np.append(values[:-1], 0.0)
    for node in reversed(range(len(totals) - 1)):
        totals[node] += totals[tree.parent[node]]
    return totals


def clades_of(tree: TreeSet) -> NDArray[np.bool_]:
    """A nodes-by-taxa table of the taxa below each node of one tree."""
    return totals_below(tree, np.eye(len(tree.taxa), dtype=bool))


def root_on(tree: TreeSet, outgroup: NDArray[np.bool_]) -> tuple[TreeSet, NDArray[np.intp]]:
    """One tree, rooted midway along the edge that best parts the outgroup from the other taxa.

    Also gives, for each new node, the old node whose edge it has. Nodes with one child are
    removed. A tree with no outgroup taxon, or no other, keeps its root.
    """
    n_nodes = len(tree.parent)
    has = outgroup[tree.taxon[tree.taxon >= 0]]
    if has.all() or not has.any():
        return tree, np.arange(n_nodes)
    # An edge scores by the shares of outgroup and of ingroup below it: 1 or -1 if it parts them.
    score = totals_below(tree, np.where(outgroup, 1 / has.sum(), -1 / (~has).sum()))
    below = int(np.abs(score).argmax())
    parent, length = [*tree.parent.tolist(), -1], [*tree.length.tolist(), np.nan]
    source = [*range(n_nodes), n_nodes - 1]

    length[below] /= 2
    node, above, parent[below] = parent[below], n_nodes, n_nodes
    edge = length[below], below
    while node >= 0:
        (length[node], source[node]), edge = edge, (length[node], source[node])
        parent[node], above, node = above, node, parent[node]

    children: list[list[int]] = [[] for _ in parent]
    for node in range(n_nodes):
        children[parent[node]].append(node)
    taxon = np.append(tree.taxon, np.int32(-1))
    node = n_nodes - 1
    while taxon[node] < 0 and not children[node]:  # the old root had one child
        children[parent[node]].remove(node)
        node = parent[node]

    order = [n_nodes]
    for above in order:
        for node in children[above]:
            while len(children[node]) == 1:
                length[children[node][0]] += length[node]
                node = children[node][0]
            parent[node] = above
            order.append(node)
    order.reverse()
    place = np.full(n_nodes + 2, -1, dtype=np.int32)
    place[order] = np.arange(len(order))
    rooted = replace(
        tree,
        offsets=offsets_of([len(order)]),
        parent=place[np.array(parent)[order]],
        taxon=taxon[order],
        length=np.array(length)[order],
    )
    return rooted, np.array(source)[order]
