"""Trees described by quartets of taxa.

How a tree resolves four taxa does not depend on which other taxa it has. Its splits do. So
quartets can compare trees with different taxa without grouping them by what they lack.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight._compiled.threads import for_each, in_order
from splitweight.trees.layout import lay_out
from splitweight.trees.treeset import TreeSet

Quartets = NDArray[np.int32]  # a row of four taxa for each
States = NDArray[np.int8]  # trees by quartets: 1 is ab|cd, 2 is ac|bd, 3 is ad|bc, 0 is unknown

BLOCK_TREES = 2000

# The three resolutions are the corners of a triangle; an unknown one is at its centre.
_CORNERS = np.array([[0, 0], [1, 0], [-0.5, 0.75**0.5], [-0.5, -(0.75**0.5)]], dtype=np.float32)


def resolve(trees: TreeSet, quartets: Quartets) -> States:
    """How each tree resolves each quartet; 0 if it lacks a taxon or has a polytomy there."""
    return resolve_with_paths(trees, quartets, measure=False)[0]


def resolve_with_paths(
    trees: TreeSet, quartets: Quartets, *, measure: bool = True
) -> tuple[States, NDArray[np.float32]]:
    """The same, and the path between the two pairs, as a multiple of the tree's mean edge.

    In a tree without lengths every edge counts as 1.
    """
    states = np.empty((len(trees), len(quartets)), np.int8)
    paths = np.empty((len(trees), len(quartets) * measure), np.float32)

    def fill(part: NDArray[np.intp]) -> None:
        spans = np.tile([0, len(quartets)], (len(part), 1))
        arrays = trees.offsets[part[0] :], trees.parent, trees.taxon, trees.length
        found = _resolve(*arrays, len(trees.taxa), quartets, spans, measure)
        states[part], paths[part] = (each.reshape(len(part), -1) for each in found)

    for_each(fill, blocks(np.arange(len(trees))))
    return states, paths


def resolve_each(trees: TreeSet, which: NDArray[np.integer], quartets: Quartets) -> States:
    """How one tree resolves each quartet. A row of -1 is unknown."""
    order = np.flatnonzero(quartets[:, 0] >= 0)
    order = order[np.argsort(which[order], kind="stable")]
    ends = np.searchsorted(which[order], np.arange(len(trees) + 1))
    spans = np.column_stack([ends[:-1], ends[1:]])
    arrays = trees.offsets, trees.parent, trees.taxon, trees.length
    states = np.zeros(len(quartets), np.int8)
    states[order] = _resolve(*arrays, len(trees.taxa), quartets[order], spans, False)[0]
    return states


def state_counts(states: States) -> NDArray[np.int64]:
    """Quartets by 3: how many trees have each resolution."""
    return np.stack([(states == state).sum(axis=0, dtype=np.int32) for state in (1, 2, 3)], axis=1)


def corners(states: States) -> NDArray[np.float32]:
    """Two coordinates for each quartet. Their dot product is 1 for agreement and -1/2 otherwise."""
    return _CORNERS.take(states, axis=0).reshape(len(states), -1)


def mean_corners(states: States) -> NDArray[np.float32]:
    """The mean of each quartet's coordinates over the trees that resolve it, quartets by 2."""
    counts = state_counts(states)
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

    def of_block(part: NDArray[np.intp]) -> NDArray[np.float32]:
        known = states[part] > 0
        in_common = they_know.sum(axis=0) if known.all() else known.astype("f4") @ they_know
        return corners(states[part]) @ theirs / (in_common + 1)

    return in_order(of_block, blocks(trees))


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
def _resolve(
    offsets: NDArray[np.int64],
    parent: NDArray[np.int32],
    taxon: NDArray[np.int32],
    length: NDArray[np.float64],
    n_taxa: int,
    quartets: Quartets,
    spans: NDArray[np.int64],
    measure: bool,
) -> tuple[States, NDArray[np.float32]]:
    """States and paths, tree after tree, for each tree's span of the quartets."""
    states = np.zeros((spans[:, 1] - spans[:, 0]).sum(), np.int8)
    paths = np.zeros(len(states) if measure else 0, np.float32)
    place = np.empty(n_taxa, np.int32)
    level_of = np.zeros(n_taxa + 1, np.int32)
    for span in range(2, n_taxa + 1):
        level_of[span] = level_of[span // 2] + 1
    # least[level, i] is the least depth at which any of the 2^level tips after place i parts.
    least = np.empty((level_of[-1] + 1, n_taxa))
    out = 0
    for tree in range(len(spans)):
        start, end = offsets[tree], offsets[tree + 1]
        shift, out = out - spans[tree, 0], out + spans[tree, 1] - spans[tree, 0]
        if start == end:
            continue
        _, size, steps, tip, fork = lay_out(parent[start:end], taxon[start:end])
        depth = _depths(parent[start:end], length[start:end], steps, measure)
        n = size[-1]
        place[:] = -1
        for i in range(n):
            place[tip[i]] = i
        for i in range(n - 1):
            least[0, i] = depth[fork[i + 1]]
        for level in range(1, level_of[n] + 1):
            for i in range(n - (1 << level)):
                least[level, i] = min(least[level - 1, i], least[level - 1, i + (1 << level - 1)])
        for row in range(np.uint64(spans[tree, 0]), np.uint64(spans[tree, 1])):
            # Sort the four places, each with its letter in the low bits.
            a, b = 4 * place[quartets[row, 0]], 4 * place[quartets[row, 1]] + 1
            c, d = 4 * place[quartets[row, 2]] + 2, 4 * place[quartets[row, 3]] + 3
            a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
            a, b, c, d = min(a, c), max(a, c), min(b, d), max(b, d)
            b, c = min(b, c), max(b, c)
            if a < 0:
                continue
            left, right = _parting(least, level_of, a, b), _parting(least, level_of, c, d)
            middle, ends = _parting(least, level_of, b, c), max(left, right)
            at = np.uint64(shift + np.int64(row))
            # The exclusive or of two letters names the resolution that pairs them.
            states[at] = ((a ^ b) * (ends > middle) + (b ^ c) * (middle > ends)) & 3
            if measure:
                paths[at] = abs(ends - middle) + max(min(left, right) - middle, 0)
    return states, paths


@kernel
def _depths(
    parent: NDArray[np.int32], length: NDArray[np.float64], steps: NDArray[np.int32], measure: bool
) -> NDArray[np.float64]:
    """From the root, in mean edges. An edge of length 0 still parts its ends."""
    depth = steps.astype(np.float64)
    mean = length[:-1].mean() if measure and len(length) > 1 else np.nan
    if mean > 0:
        for node in range(len(parent) - 2, -1, -1):
            depth[node] = depth[parent[node]] + length[node] / mean + 1e-9
    return depth


@kernel(inline="always")
def _parting(
    least: NDArray[np.float64], level_of: NDArray[np.int32], one: int, other: int
) -> float:
    """The depth at which the tips at two places part; both have a letter in their low bits."""
    left, right = one >> 2, other >> 2
    level = level_of[np.uint64(right - left)]
    row = np.uint64(level)
    return min(least[row, np.uint64(left)], least[row, np.uint64(right - (1 << level))])
