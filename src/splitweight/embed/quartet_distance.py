"""The quartet distance, from the sizes of the intersections of two trees' clades.

A tree shows ab|cd along a path, which has one more edge than it has nodes within it. So its
quartets are a signed sum of products: two taxa of one side with two of another.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import count_bits
from splitweight._compiled.split_table import Bits, as_bits
from splitweight.trees.rooting import clades_of
from splitweight.trees.treeset import TreeSet, offsets_of


class Products(NamedTuple):
    """For tree after tree: its inner nodes' clades, and its products as (side, side, sign).

    Side `2 * c` is the tree's clade `c`, and `2 * c + 1` is all the rest.
    """

    clades: Bits
    clade_starts: NDArray[np.int64]
    terms: NDArray[np.int64]
    term_starts: NDArray[np.int64]


def products_of(trees: TreeSet) -> Products:
    clades, terms = [], []
    for tree in (trees[i] for i in range(len(trees))):
        inner = np.flatnonzero(tree.taxon < 0)
        branches: list[list[int]] = [[] for _ in inner]
        own = []
        for clade, above in enumerate(np.searchsorted(inner, tree.parent[inner[:-1]]).tolist()):
            own.append((2 * clade, 2 * clade + 1, 1))
            for node, side in (clade, 2 * clade + 1), (above, 2 * clade):
                own += [(side, other, -1) for other in branches[node]]
                branches[node].append(side)
        clades.append(as_bits(clades_of(tree)[inner]))
        terms.append(np.array(own, np.int64).reshape(-1, 3))
    starts = (offsets_of([*map(len, parts)]) for parts in (clades, terms))
    return Products(np.vstack(clades), next(starts), np.vstack(terms), next(starts))


@kernel
def fill_quartets(
    out: NDArray[np.float64], i: int, products: Products, taxa: Bits, normalise: bool
) -> None:
    """Distances from tree `i` to later ones, on their shared taxa."""
    clades, clade_starts, terms, term_starts = products
    most = 2 * np.diff(clade_starts).max()
    both, sizes = np.empty((most, most)), np.empty((2, most))
    shared = np.empty(taxa.shape[1], np.uint64)
    ours, our_terms = (
        clades[clade_starts[i] : clade_starts[i + 1]],
        terms[term_starts[i] : term_starts[i + 1]],
    )
    for j in range(i + 1, len(out)):
        theirs = clades[clade_starts[j] : clade_starts[j + 1]]
        their_terms = terms[term_starts[j] : term_starts[j + 1]]
        n = 0
        for word in range(len(shared)):
            shared[word] = taxa[i, word] & taxa[j, word]
            n += count_bits(shared[word])
        resolved = _resolved(ours, our_terms, shared, n, sizes[0])
        resolved += _resolved(theirs, their_terms, shared, n, sizes[1])
        for a in range(len(ours)):
            for b in range(len(theirs)):
                common = 0
                for word in range(len(shared)):
                    common += count_bits(ours[a, word] & theirs[b, word])
                both[2 * a, 2 * b], both[2 * a, 2 * b + 1] = common, sizes[0, 2 * a] - common
                both[2 * a + 1, 2 * b] = sizes[1, 2 * b] - common
                both[2 * a + 1, 2 * b + 1] = sizes[1, 2 * b + 1] - both[2 * a, 2 * b + 1]
        distance = resolved - _counted_twice(our_terms, their_terms, both)
        scale = n * (n - 1.0) * (n - 2) * (n - 3) / 24 if normalise else 1.0
        out[i, j] = out[j, i] = distance / scale if n >= 4 else np.nan


@inner_kernel
def _resolved(
    clades: Bits, terms: NDArray[np.int64], shared: Bits, n: int, sizes: NDArray[np.float64]
) -> int:
    """How many quartets of the shared taxa a tree resolves. Fills in its sides' sizes."""
    for clade in range(len(clades)):
        size = 0
        for word in range(len(shared)):
            size += count_bits(clades[clade, word] & shared[word])
        sizes[2 * clade], sizes[2 * clade + 1] = size, n - size
    total = 0
    for term in range(len(terms)):
        x, y = sizes[terms[term, 0]], sizes[terms[term, 1]]
        total += terms[term, 2] * np.int64(x * (x - 1) / 2) * np.int64(y * (y - 1) / 2)
    return total


@kernel(fastmath=True)
def _counted_twice(
    ours: NDArray[np.int64], theirs: NDArray[np.int64], both: NDArray[np.float64]
) -> int:
    """Twice the quartets that both trees resolve alike, and once those that they resolve unlike."""
    total = 0
    for term in range(len(ours)):
        x, y, part = both[ours[term, 0]], both[ours[term, 1]], 0.0
        for other in range(len(theirs)):
            u, v = np.uint64(theirs[other, 0]), np.uint64(theirs[other, 1])
            a, b, c, d = x[u], x[v], y[u], y[v]
            alike = a * (a - 1) * d * (d - 1) + b * (b - 1) * c * (c - 1)
            part += theirs[other, 2] * (alike / 2 + a * b * c * d)
        total += ours[term, 2] * np.int64(part)
    return total
