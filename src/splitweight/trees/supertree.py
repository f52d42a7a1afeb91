"""A tree of all taxa, from trees that each have only some of them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight._compiled.jit import kernel
from splitweight.trees.splits import Splits
from splitweight.trees.treeset import TreeSet, offsets_of

# Distances come from as many evenly spaced trees as about this many steps allow.
DISTANCE_WORK = 2 * 10**8


def njst(splits: Splits, present: NDArray[np.bool_]) -> TreeSet:
    """The NJst tree (Liu and Yu 2011): neighbour joining on the mean number of edges between taxa.

    `present` is the trees-by-taxa table. The tree has no lengths, and three clades at its root.
    """
    seen = np.flatnonzero(present.any(axis=0))
    edges = splits.weights.copy()
    edges.data[:] = 1
    distances = filled(mean_paths(splits, edges, present)[np.ix_(seen, seen)])
    tree = neighbour_joining(distances, splits.taxa, seen)
    return replace(tree, length=np.full(len(tree.length), np.nan))


def neighbour_joining(
    distances: NDArray[np.float64], taxa: tuple[str, ...], which: NDArray[np.integer]
) -> TreeSet:
    """The tree of these distances among some of the taxa. They are used up."""
    parent, length = join_neighbours(distances)
    taxon = np.append(which, np.full(len(which) - 2, -1)).astype(np.int32)
    return TreeSet(taxa, offsets_of([len(taxon)]), parent, taxon, length.clip(0))


def mean_paths(
    splits: Splits, weights: csr_array, present: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """The mean sum of these weights between two taxa, in the trees that have both; else NaN."""
    work = np.bincount(weights.indices, minlength=weights.shape[1]) @ splits.sizes() ** 2
    spaced = np.arange(0, len(present), 1 + int(work) // DISTANCE_WORK)
    rows = np.union1d(spaced, present.argmax(axis=0))
    chosen, has = weights[rows], present[rows].astype(float)
    columns, edges = np.unique(chosen.indices, return_inverse=True)
    shows = csr_array((chosen.data, edges, chosen.indptr), (len(rows), len(columns)))

    packed = splits.sides[columns].view(np.uint8)
    row, byte = np.nonzero(packed)
    which, bit = np.nonzero(np.unpackbits(packed[row, byte][:, None], axis=1))
    cells = row[which], 8 * byte[which] + bit
    sides = csr_array((np.ones(len(bit)), cells), (len(columns), len(splits.taxa)))

    # An edge lies between two taxa if its side has one of them and not both.
    with_one = (shows @ sides).T @ has
    with_both = (sides.T @ (sides * shows.sum(axis=0)[:, None]).tocsr()).toarray()
    together = has.T @ has
    return (with_one + with_one.T - 2 * with_both) / np.where(together > 0, together, np.nan)


def filled(distances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Put taxa that never met midway between the bounds that third taxa set on their distance."""
    complete = distances.copy()
    for taxon in np.flatnonzero(np.isnan(distances).any(axis=1)):
        strangers = np.isnan(distances[taxon])
        lower = np.fmax.reduce(np.abs(distances[strangers] - distances[taxon]), axis=1)
        upper = np.fmin.reduce(distances[strangers] + distances[taxon], axis=1)
        complete[taxon, strangers] = (lower + upper) / 2
    return np.nan_to_num(complete, nan=np.nanmax(complete))


@kernel
def join_neighbours(
    distances: NDArray[np.float64],
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """Each node's parent and length. Join `i` makes node `n + i`; `distances` is used up."""
    n = len(distances)
    parent = np.full(2 * n - 2, 2 * n - 3, np.int32)
    parent[-1] = -1
    node, length = np.arange(n), np.full(2 * n - 2, np.nan)
    totals, floors = distances.sum(axis=1), np.full(n, -np.inf)
    for step in range(n - 3):
        last = n - step - 1
        a, b = _best_pair(distances, totals, floors, last)
        before = totals[: last + 1] / (last - 1)
        parent[node[a]] = parent[node[b]] = n + step
        between, lean = distances[a, b], (totals[a] - totals[b]) / (last - 1)
        length[node[a]], length[node[b]] = (between + lean) / 2, (between - lean) / 2
        totals[a] = 0.0
        for k in range(last + 1):
            if k != a and k != b:
                joined = (distances[a, k] + distances[b, k] - between) / 2
                totals[k] += joined - distances[a, k] - distances[b, k]
                totals[a] += joined
                distances[a, k] = distances[k, a] = joined
        for k in range(last):
            distances[b, k] = distances[k, b] = distances[last, k]
        distances[b, b] = 0.0
        node[a], node[b], totals[b] = n + step, node[last], totals[last]

        now, before[b], before[a] = totals[:last] / (last - 2), before[last], np.inf
        floors -= (now - before[:last]).max()
        for changed in a, b:
            floors[changed] = -np.inf
            for k in range(changed + 1, last):
                floors[k] = min(floors[k], distances[changed, k] - now[changed])
    for last in range(3):
        length[node[last]] = totals[last] - totals[:3].sum() / 4
    return parent, length


@kernel
def _best_pair(
    distances: NDArray[np.float64],
    totals: NDArray[np.float64],
    floors: NDArray[np.float64],
    last: int,
) -> tuple[int, int]:
    """The first pair with the least score, from the few rows that can have it.

    A row's floor is at most its least distance to an earlier row, less that one's mean distance.
    """
    bounds = (last - 1) * floors[: last + 1] - totals[: last + 1]
    best, a, b = np.inf, 0, 1
    slack = 1e-9 * np.abs(totals[: last + 1]).max()
    for turn in range(last + 1):
        j = turn or 1 + int(bounds[1:].argmin())  # the likeliest first
        if bounds[j] <= best + slack:
            scores = (last - 1) * distances[j, :j] - totals[:j]
            i = scores.argmin()
            floors[j], score = scores[i] / (last - 1), scores[i] - totals[j]
            if score < best or (score == best and j < b):
                best, a, b = score, int(i), j
    return a, b
