"""Trees described by quartets of taxa.

How a tree resolves four taxa does not depend on which other taxa it has. Its splits do. So
quartets can compare trees with different taxa without grouping them by what they lack.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.trees.treeset import TreeSet

Quartets = NDArray[np.int32]  # a row of four taxa for each
States = NDArray[np.int8]  # trees by quartets: 1 is ab|cd, 2 is ac|bd, 3 is ad|bc, 0 is unknown

MAX_QUARTETS = 1000
BLOCK_TREES = 2000

# The three resolutions are the corners of a triangle; an unknown one is at its centre.
_CORNERS = np.array([[0, 0], [1, 0], [-0.5, 0.75**0.5], [-0.5, -(0.75**0.5)]], dtype=np.float32)


def quartets_around(trees: TreeSet, nodes: NDArray[np.intp], rng: np.random.Generator) -> Quartets:
    """For the edge above each node, a taxon drawn from each of the four subtrees that meet there.

    The node's own tree resolves them as ab|cd. The row is -1 where the edge is not an inner one.
    """
    tree = np.searchsorted(trees.offsets, nodes, side="right") - 1
    return _around(trees.offsets, trees.parent, trees.taxon, tree, nodes, rng)


def sample_quartets(trees: TreeSet, fewest: int, rng: np.random.Generator) -> Quartets:
    """Quartets around random inner edges, so that common edges get the most.

    There are enough for each tree to have about ten around an edge, within limits.
    """
    present = np.count_nonzero(trees.taxon >= 0) / (len(trees) * len(trees.taxa))
    n = min(int(max(10 * len(trees.taxa), fewest) / present**4), MAX_QUARTETS)
    inner = np.flatnonzero((trees.taxon < 0) & (trees.parent >= 0))
    quartets = quartets_around(trees, np.sort(rng.choice(inner, n)), rng)
    return quartets[quartets[:, 0] >= 0]


def resolve(trees: TreeSet, quartets: Quartets) -> States:
    """How each tree resolves each quartet; 0 if it lacks a taxon or has a polytomy there."""
    return _resolve(trees.offsets, trees.parent, trees.taxon, len(trees.taxa), quartets)


def corners(states: States) -> NDArray[np.float32]:
    """Two coordinates for each quartet. Their dot product is 1 for agreement and -1/2 otherwise."""
    return _CORNERS.take(states, axis=0).reshape(len(states), -1)


def mean_corners(states: States) -> NDArray[np.float32]:
    """The mean of each quartet's coordinates over the trees that resolve it, quartets by 2."""
    counts = np.stack([(states == state).sum(axis=0) for state in (1, 2, 3)], axis=1)
    return (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) @ _CORNERS[1:]).astype("f4")


def deviations(states: States, mean: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
    """Each tree's coordinates less their mean. An unknown quartet is 0, and so favours no group."""
    return _deviations(states, _CORNERS, mean_corners(states) if mean is None else mean)


def agreements(
    states: States, trees: NDArray[np.intp], reference: NDArray[np.intp]
) -> Iterator[NDArray[np.float32]]:
    """For blocks of trees, their mean agreement with each reference tree: 1 is full, 0 is chance.

    Only quartets that both resolve count.
    """
    theirs, they_know = corners(states[reference]).T, (states[reference] > 0).astype("f4").T
    for part in blocks(trees):
        known = states[part] > 0
        in_common = they_know.sum(axis=0) if known.all() else known.astype("f4") @ they_know
        yield corners(states[part]) @ theirs / (in_common + 1)


def blocks(trees: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    """The trees in runs that are short enough for dense tables."""
    return (trees[start : start + BLOCK_TREES] for start in range(0, len(trees), BLOCK_TREES))


@kernel
def _deviations(
    states: States, corner: NDArray[np.float32], mean: NDArray[np.float32]
) -> NDArray[np.float32]:
    result = np.empty((len(states), mean.size), np.float32)
    for tree in range(len(states)):
        for quartet in range(len(mean)):
            state = states[tree, quartet]
            for axis in range(2):
                shift = corner[state, axis] - mean[quartet, axis]
                result[tree, 2 * quartet + axis] = shift * np.float32(state > 0)
    return result


@kernel
def _lay_out(parent: NDArray[np.int32], taxon: NDArray[np.int32]) -> NDArray[np.int32]:
    """Put a tree's tips in a row, as in a drawing.

    Returns each node's first place and number of tips; the taxon at each place; and at each place
    the depth at which its tip parts from the one before.
    """
    layout = np.zeros((6, len(parent)), np.int32)
    first, size, tip, gap, depth, filled = layout
    for node in range(len(parent)):
        size[node] += taxon[node] >= 0
        if parent[node] >= 0:
            size[parent[node]] += size[node]
    for node in range(len(parent) - 1, -1, -1):
        above = parent[node]
        if above >= 0:
            first[node] = first[above] + filled[above]
            depth[node] = depth[above] + (size[node] < size[above])
            if filled[above]:
                gap[first[node]] = depth[above]
            filled[above] += size[node]
        if taxon[node] >= 0:
            tip[first[node]] = taxon[node]
    return layout[:4]


@kernel
def _around(
    offsets: NDArray[np.int64],
    parents: NDArray[np.int32],
    taxon: NDArray[np.int32],
    trees: NDArray[np.intp],
    nodes: NDArray[np.intp],
    rng: np.random.Generator,
) -> Quartets:
    quartets = np.full((len(nodes), 4), -1, np.int32)
    layout = np.empty((4, 0), np.int32)
    for row, tree in enumerate(trees):
        start, end = offsets[tree], offsets[tree + 1]
        parent, node = parents[start:end], nodes[row] - start
        if row == 0 or tree != trees[row - 1]:
            layout = _lay_out(parent, taxon[start:end])
        first, size, tip, gap = layout
        n, low, high = size[-1], first[node], first[node] + size[node]
        if not 2 <= size[node] <= n - 2:
            continue
        above = parent[node]
        while size[above] == size[node]:
            above = parent[above]
        inner_cut = _shallowest(gap, low + 1, high, n, rng)
        a, b = _between(low, inner_cut, rng), _between(inner_cut, high, rng)
        # Places wrap around, so that the tips outside a node are a run too.
        if size[above] == n:
            outer_cut = _shallowest(gap, high + 1, low + n, n, rng)
            c, d = _between(high, outer_cut, rng), _between(outer_cut, low + n, rng)
        else:
            c = _between(first[above], first[above] + size[above] - size[node], rng)
            c += size[node] * (c >= low)
            d = _between(first[above] + size[above], first[above] + n, rng)
        quartets[row] = tip[a], tip[b], tip[c % n], tip[d % n]
    return quartets


@kernel
def _between(low: int, high: int, rng: np.random.Generator) -> int:
    return low + int(rng.random() * (high - low))


@kernel
def _shallowest(
    gap: NDArray[np.int32], low: int, high: int, n: int, rng: np.random.Generator
) -> int:
    """The place of the shallowest gap in a run; any one of them at a polytomy."""
    best, ties = low, 1
    for place in range(low + 1, high):
        if gap[place % n] < gap[best % n]:
            best, ties = place, 1
        elif gap[place % n] == gap[best % n]:
            ties += 1
            if rng.random() * ties < 1:
                best = place
    return best


@kernel
def _resolve(
    offsets: NDArray[np.int64],
    parent: NDArray[np.int32],
    taxon: NDArray[np.int32],
    n_taxa: int,
    quartets: Quartets,
) -> States:
    states = np.zeros((len(offsets) - 1, len(quartets)), np.int8)
    place = np.empty(n_taxa, np.int32)
    level_of = np.zeros(n_taxa + 1, np.int32)
    for span in range(2, n_taxa + 1):
        level_of[span] = level_of[span // 2] + 1
    # least[level, i] is the shallowest of the 2^level gaps that follow place i.
    least = np.empty((level_of[-1] + 1, n_taxa), np.int32)
    for tree in range(len(states)):
        start, end = offsets[tree], offsets[tree + 1]
        if start == end:
            continue
        _, size, tip, gap = _lay_out(parent[start:end], taxon[start:end])
        n = size[-1]
        place[:] = -1
        for i in range(n):
            place[tip[i]] = i
        for i in range(n - 1):
            least[0, i] = gap[i + 1]
        for level in range(1, level_of[n] + 1):
            for i in range(n - (1 << level)):
                least[level, i] = min(least[level - 1, i], least[level - 1, i + (1 << level - 1)])
        for column in range(len(quartets)):
            # Sort the four places, each with its letter in the low bits.
            a, b = 4 * place[quartets[column, 0]], 4 * place[quartets[column, 1]] + 1
            c, d = 4 * place[quartets[column, 2]] + 2, 4 * place[quartets[column, 3]] + 3
            a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
            a, b, c, d = min(a, c), max(a, c), min(b, d), max(b, d)
            b, c = min(b, c), max(b, c)
            if a < 0:
                continue
            middle = _parting(least, level_of, b >> 2, c >> 2)
            ends = max(
                _parting(least, level_of, a >> 2, b >> 2), _parting(least, level_of, c >> 2, d >> 2)
            )
            # The exclusive or of two letters names the resolution that pairs them.
            states[tree, column] = ((a ^ b) * (ends > middle) + (b ^ c) * (middle > ends)) & 3
    return states


@kernel(inline="always")
def _parting(least: NDArray[np.int32], level_of: NDArray[np.int32], left: int, right: int) -> int:
    """The depth at which the tips at two places part."""
    level = level_of[np.uint64(right - left)]
    row = np.uint64(level)
    return min(least[row, np.uint64(left)], least[row, np.uint64(right - (1 << level))])
