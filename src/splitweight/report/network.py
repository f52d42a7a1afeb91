"""The main history with its moves: rooted, and as a network in extended Newick."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.result import ClusterResult, Move
from splitweight.trees.rooting import clades_of, outgroup_mask, root_on
from splitweight.trees.treeset import TreeSet
from splitweight.trees.write import quoted


class Arrow(NamedTuple):
    """The edge above the node `mover` is joined to that above `target`."""

    move: Move
    mover: int
    target: int


class Rooted(NamedTuple):
    tree: TreeSet
    arrows: list[Arrow]


def rooted_history(result: ClusterResult, outgroup: Sequence[str]) -> Rooted:
    """Rooted on the outgroup or, without one, on a central edge that no move involves."""
    tree = result.main_history
    ends = [[outgroup_mask(tree.taxa, end) for end in (m.taxa, m.towards)] for m in result.moves]
    root, clades = outgroup_mask(tree.taxa, outgroup), clades_of(tree)
    if not (root & clades[-1]).any():
        sides = clades[:-1], clades[-1] & ~clades[:-1]
        within = [
            np.any([(s <= end).all(axis=1) for s in sides], axis=0) for e in ends for end in e
        ]
        balance = np.minimum(*(side.sum(axis=1) for side in sides))
        root = clades[np.lexsort([-balance, sum(within, np.zeros(len(balance)))])[0]]
    tree = root_on(tree, root)[0]
    clades = clades_of(tree)

    def node_of(side: NDArray[np.bool_]) -> int:
        below, above = ((clades == each).all(axis=1) for each in (side, clades[-1] & ~side))
        return int((2 * below + above).argmax())

    arrows = [Arrow(m, *map(node_of, pair)) for m, pair in zip(result.moves, ends, strict=True)]
    return Rooted(tree, arrows)


def basal_taxa(tree: TreeSet) -> list[str]:
    """Those of the smaller clade at the root, on which to root other trees alike."""
    clades = clades_of(tree)[tree.parent == len(tree.parent) - 1]
    return [tree.taxa[taxon] for taxon in np.flatnonzero(clades[clades.sum(axis=1).argmin()])]


def extended_newick(rooted: Rooted) -> tuple[str, list[Move]]:
    """The network, and the moves left out of it because from this root they run back in time."""
    kept: list[Arrow] = []
    for arrow in rooted.arrows:
        back = arrow._replace(mover=arrow.target, target=arrow.mover)
        ways = [arrow] if arrow.move.directed else [arrow, back]
        kept += [way for way in ways if _is_acyclic(rooted.tree, [*kept, way])][:1]
    left_out = [a.move for a in rooted.arrows if all(a.move is not each.move for each in kept)]

    tree = rooted.tree
    below: list[list[str]] = [[] for _ in tree.parent]
    for node, (above, taxon, length) in enumerate(
        zip(tree.parent, tree.taxon, tree.length, strict=True)
    ):
        text = quoted(tree.taxa[taxon]) if taxon >= 0 else f"({','.join(below[node])})"
        if above < 0:
            break
        # As in the fit, a move leaves the top of its edge and ends `reach` down its target's.
        joins = sorted((a.move for a in kept if a.target == node), key=lambda move: -move.reach)
        depths = [*(np.fmin(move.reach, length) for move in joins), 0]
        lower = length - depths[0]
        edge = "" if taxon >= 0 and np.isnan(lower) else f":{np.nan_to_num(lower):.4g}"
        for move in (a.move for a in kept if a.mover == node):
            text, edge = f"({text}{edge})#H{move.move}", f":0::{1 - round(move.share, 4):.4f}"
        for move, piece in zip(joins, -np.diff(depths), strict=True):
            text, edge = f"({text}{edge},#H{move.move}:0::{move.share:.4f})", f":{abs(piece):.4g}"
        below[above].append(text + edge)
    return text + ";", left_out


def _is_acyclic(tree: TreeSet, arrows: list[Arrow]) -> bool:
    """Each edge has a top, where moves end, and under it a foot, which is the node."""
    order: TopologicalSorter[tuple[str, int]] = TopologicalSorter()
    for node, above in enumerate(tree.parent.tolist()):
        order.add(("top", node), ("foot", above))
        order.add(("foot", node), ("top", node))
    for arrow in arrows:
        order.add(("foot", arrow.mover), ("top", arrow.target))
    try:
        order.prepare()
    except CycleError:
        return False
    return True
