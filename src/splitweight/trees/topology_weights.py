"""Topology weights (Martin and Van Belleghem 2017), counted exactly.

For each node, count the ways to pick tips below it that give each rooted tree of some of the
groups. Such a tree has just one pair of parts, so each count is a sum of a few products.
"""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.trees.read import parse_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet

MAX_GROUPS = 6


def topology_weights(
    trees: TreeSet, group: NDArray[np.int32], n_groups: int
) -> tuple[TreeSet, NDArray[np.float64]]:
    """The unrooted topologies of the groups, and each tree's share of picks that give each.

    `group` has each node's, or -1. Picks that meet at a polytomy give no topology. A tree that
    lacks a group has NaN.
    """
    parts, sets, topologies, unrooted = _shapes(n_groups)
    return topologies, _count(trees.offsets, trees.parent, group, parts, sets, unrooted)


@cache
def _shapes(n_groups: int) -> tuple[Any, ...]:
    """Every rooted tree of some groups, those of all groups last.

    Gives their two parts; runs of them as (first, past the last, left groups, right groups); the
    unrooted topologies; and which of these each tree of all groups is.
    """
    texts, parts, sets = [*map(str, range(n_groups))], [(0, 0)] * n_groups, []
    of_set = {1 << group: [group] for group in range(n_groups)}
    for whole in sorted(range(1, 2**n_groups), key=int.bit_count)[n_groups:]:
        start = len(parts)
        for left in range(1, whole):
            if left & whole == left and left & whole & -whole:
                pairs = list(product(of_set[left], of_set[whole ^ left]))
                sets.append((len(parts), len(parts) + len(pairs), left, whole ^ left))
                parts += pairs
                texts += [f"({texts[a]},{texts[b]})" for a, b in pairs]
        of_set[whole] = list(range(start, len(parts)))
    rooted = parse_trees(";".join(texts[start:]) + ";")
    rows = find_splits(rooted).weights.indices.reshape(len(rooted), -1)
    _, first, unrooted = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    return np.array(parts), np.array(sets), rooted[first], unrooted.ravel()


@kernel
def _count(
    offsets: NDArray[np.int64],
    parents: NDArray[np.int32],
    groups: NDArray[np.int32],
    parts: NDArray[np.int64],
    sets: NDArray[np.int64],
    unrooted: NDArray[np.intp],
) -> NDArray[np.float64]:
    n_groups, first_whole = sets[0, 0], len(parts) - len(unrooted)
    weights = np.zeros((len(offsets) - 1, unrooted.max() + 1))
    # For a node: picks within one of its children so far, and those that join two of them.
    spare = [np.zeros((2, len(parts)))]
    nothing = np.zeros((0, 0))
    for tree in range(len(weights)):
        nodes = slice(offsets[tree], offsets[tree + 1])
        parent, group = parents[nodes], groups[nodes]
        counts, has = [nothing] * len(parent), np.zeros(len(parent), np.int64)
        sizes = np.zeros(n_groups)
        for node in range(len(parent)):
            for each in (node, np.int64(parent[node])):
                if each >= 0 and not len(counts[each]):
                    counts[each] = spare.pop() if spare else np.zeros((2, len(parts)))
            own, above = counts[node][0], parent[node]
            if group[node] >= 0:
                own[group[node]], has[node] = 1, 1 << group[node]
                sizes[group[node]] += 1
            own += counts[node][1]
            if above < 0:
                for shape in range(first_whole, len(parts)):
                    weights[tree, unrooted[shape - first_whole]] += own[shape]
            else:
                within, joined = counts[above][0], counts[above][1]
                # Larger trees first, so that `joined` is still that of the earlier children.
                for run in range(len(sets) - 1, -1, -1):
                    start, end, left, right = sets[run]
                    for side in range(2):
                        ours, theirs = (left, right) if side else (right, left)
                        if has[node] & ours == ours and has[above] & theirs == theirs:
                            for shape in range(start, end):
                                other = parts[shape, side]
                                # Where all groups meet, three branches are no polytomy.
                                earlier = within[other] + joined[other] * (start >= first_whole)
                                joined[shape] += own[parts[shape, 1 - side]] * earlier
                within += own
                has[above] |= has[node]
            counts[node][:] = 0
            spare.append(counts[node])
        weights[tree] /= sizes.prod() if sizes.all() else np.nan
    return weights
