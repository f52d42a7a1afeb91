"""Gene trees with the errors of estimation: sequences, their distances, and neighbour joining."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.trees.rooting import totals_above
from splitweight.trees.supertree import join_neighbours
from splitweight.trees.treeset import TreeSet, offsets_of

_SATURATED = 20  # events a site; more change nothing
_ABOVE_THE_ROOT = 1000.0  # no gene tree is as deep


def estimated(trees: TreeSet, n_sites: int, rate: float, rng: np.random.Generator) -> TreeSet:
    """Each tree by neighbour joining on its own alignment, under Jukes and Cantor's model.

    `rate` is in substitutions a site and unit of length. Every tree needs three tips.
    """
    parent, taxon, length = [], [], []
    for start, end in pairwise(trees.offsets.tolist()):
        own = trees.taxon[start:end]
        # Tips in the order of their names, as that of the true tree would break ties rightly.
        tips = np.argsort(own)[np.count_nonzero(own < 0) :]
        events = trees.length[start:end] * (rate * n_sites * 4 / 3)
        found = join_neighbours(_distances(trees.parent[start:end], events, tips, n_sites, rng))
        parent.append(found[0])
        length.append(found[1].clip(0))
        taxon += [own[tips], np.full(len(tips) - 2, -1, np.int32)]
    offsets = offsets_of([len(each) for each in parent])
    return TreeSet(trees.taxa, offsets, np.hstack(parent), np.hstack(taxon), np.hstack(length))


@kernel
def _distances(
    parent: NDArray[np.int32],
    events: NDArray[np.float64],
    tips: NDArray[np.intp],
    n_sites: int,
    rng: np.random.Generator,
) -> NDArray[np.float64]:
    """Between the tips of one simulated alignment. An event draws a site's base anew."""
    bases = np.zeros((len(parent), n_sites), np.uint8)
    for node in range(len(parent) - 2, -1, -1):
        bases[node] = bases[parent[node]]
        for _ in range(rng.poisson(min(events[node], _SATURATED * n_sites))):
            site, base = divmod(int(rng.random() * 4 * n_sites), 4)
            bases[node, site] = base
    distances = np.zeros((len(tips), len(tips)))
    for i in range(len(tips)):
        for j in range(i):
            one, other, differing = bases[tips[i]], bases[tips[j]], 0
            for site in range(n_sites):
                differing += one[site] != other[site]
            share = min(differing / n_sites, 0.74)
            distances[i, j] = distances[j, i] = -0.75 * np.log1p(-share / 0.75)
    return distances


def with_lineage_rates(
    trees: TreeSet, species: TreeSet, sigma: float, rng: np.random.Generator
) -> TreeSet:
    """Each edge of the species tree has a lognormal rate, for all gene lineages while within it."""
    rate, depth = (
        rng.lognormal(0, sigma, len(species.parent)),
        totals_above(species, species.length),
    )

    # Some tip below each node of the gene trees, and the time from that tip up to the node.
    tip, time = trees.taxon.copy(), np.zeros(len(trees.taxon))
    starts, sizes = trees.offsets[:-1], np.diff(trees.offsets)
    for node in range(sizes.max() - 1):
        below = starts[sizes > node + 1] + node
        above = below - node + trees.parent[below]
        tip[above], time[above] = tip[below], time[below] + trees.length[below]

    length = trees.length.copy()
    for node in np.flatnonzero(species.taxon >= 0).tolist():
        path = [node]
        while species.parent[path[-1]] >= 0:
            path.append(species.parent[path[-1]])
        times = np.append(depth[node] - depth[path], depth[node] + _ABOVE_THE_ROOT)
        changes = np.append(0, np.cumsum(np.diff(times) * rate[path]))
        own = tip == species.taxon[node]
        start, end = np.interp([time[own], time[own] + length[own]], times, changes)
        length[own] = end - start
    return replace(trees, length=length)
