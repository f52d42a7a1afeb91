"""Drawing quartets of taxa where trees have something to say."""

from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.trees.layout import lay_out
from splitweight.trees.quartets import Quartets
from splitweight.trees.treeset import TreeSet

MIN_QUARTETS, USUAL_QUARTETS = 500, 1000
_PER_EDGE = 8


def sample_quartets(trees: TreeSet, rng: np.random.Generator) -> Quartets:
    """Quartets around random inner edges, so that common edges get the most; or all, if few.

    Each edge of a tree has about eight, and more are drawn if trees lack taxa.
    """
    n_taxa = len(trees.taxa)
    if comb(n_taxa, 4) <= MIN_QUARTETS:
        return np.array([*combinations(range(n_taxa), 4)], np.int32).reshape(-1, 4)
    present = np.count_nonzero(trees.taxon >= 0) / (len(trees) * n_taxa)
    n = max(min(int(MIN_QUARTETS / present**4), USUAL_QUARTETS), _PER_EDGE * n_taxa)
    inner = np.flatnonzero((trees.taxon < 0) & (trees.parent >= 0))
    quartets = quartets_around(trees, np.sort(rng.choice(inner, n)), rng)
    return rng.permutation(quartets[quartets[:, 0] >= 0])


def quartets_around(trees: TreeSet, nodes: NDArray[np.intp], rng: np.random.Generator) -> Quartets:
    """For the edge above each node, a taxon drawn from each of the four subtrees that meet there.

    The node's own tree resolves them as ab|cd. The row is -1 where the edge is not an inner one.
    """
    tree = np.searchsorted(trees.offsets, nodes, side="right") - 1
    return _draw(trees.offsets, trees.parent, trees.taxon, tree, nodes, False, rng)


def quartets_beside(trees: TreeSet, tips: NDArray[np.intp], rng: np.random.Generator) -> Quartets:
    """For each tip: its taxon, one of the smaller subtree beside it, and two of the larger."""
    tree = np.searchsorted(trees.offsets, tips, side="right") - 1
    return _draw(trees.offsets, trees.parent, trees.taxon, tree, tips, True, rng)


@kernel
def _draw(
    offsets: NDArray[np.int64],
    parents: NDArray[np.int32],
    taxon: NDArray[np.int32],
    trees: NDArray[np.intp],
    nodes: NDArray[np.intp],
    of_tips: bool,
    rng: np.random.Generator,
) -> Quartets:
    quartets = np.full((len(nodes), 4), -1, np.int32)
    layout = np.empty((5, 0), np.int32)
    for row, tree in enumerate(trees):
        start, end = offsets[tree], offsets[tree + 1]
        parent, node = parents[start:end], nodes[row] - start
        if row == 0 or tree != trees[row - 1]:
            layout = lay_out(parent, taxon[start:end])
        first, size, _, tip, _ = layout
        n, low, width = size[-1], first[node], size[node]
        if not 2 - of_tips <= width <= n - 2:
            continue
        above = parent[node]
        while size[above] == width:
            above = parent[above]
        # The other tips are counted on from the node's last, and wrap around. One subtree beside
        # it is a run of these, and the other is the rest.
        high, n_rest = low + width, n - width
        if size[above] == n:
            begin, n_run = 0, _shallowest(layout, high + 1, low + n, rng) - high
        else:
            begin, n_run = first[above] + size[above] - high, n - size[above]
        if of_tips:
            if 2 * n_run > n_rest:
                begin, n_run = begin + n_run, n_rest - n_run
            c = _between(n_run, n_rest, rng)
            d = n_run + (c - n_run + _between(1, n_rest - n_run, rng)) % (n_rest - n_run)
            a, b = low, high + (begin + _between(0, n_run, rng)) % n_rest
        else:
            cut = _shallowest(layout, low + 1, high, rng)
            a, b = _between(low, cut, rng), _between(cut, high, rng)
            c, d = _between(0, n_run, rng), _between(n_run, n_rest, rng)
        c, d = high + (begin + c) % n_rest, high + (begin + d) % n_rest
        quartets[row] = tip[a], tip[b % n], tip[c % n], tip[d % n]
    return quartets


@kernel
def _between(low: int, high: int, rng: np.random.Generator) -> int:
    return low + int(rng.random() * (high - low))


@kernel
def _shallowest(layout: NDArray[np.int32], low: int, high: int, rng: np.random.Generator) -> int:
    """The place in a run where tips part nearest the root; any one of them at a polytomy."""
    _, size, depth, _, fork = layout
    best, least, ties = low, len(depth), 0
    for place in range(low, high):
        here = depth[fork[place % size[-1]]] if place % size[-1] else 0
        if here < least:
            least, ties = here, 0
        if here == least:
            ties += 1
            if rng.random() * ties < 1:
                best = place
    return best
