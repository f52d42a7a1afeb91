"""Gene trees with the errors of estimation: sequences, their distances, and neighbour joining."""

from dataclasses import replace

import numpy as np

from splitweight.simulate.sequences import simulate_sequences
from splitweight.trees.rooting import totals_above
from splitweight.trees.supertree import neighbour_joining
from splitweight.trees.treeset import TreeSet, concatenate

_ABOVE_THE_ROOT = 1000.0  # no gene tree is as deep


def estimated(trees: TreeSet, n_sites: int, rate: float, rng: np.random.Generator) -> TreeSet:
    """Each tree as estimated from its own alignment, with `rate` substitutions a site and unit."""
    found = []
    for tree in (trees[i] for i in range(len(trees))):
        present = np.sort(tree.taxon[tree.taxon >= 0])
        sequences = simulate_sequences(tree, n_sites, rate=rate, seed=rng)[present]
        bases = np.hstack([sequences == base for base in b"ACGT"]).astype(np.float32)
        differing = (1 - bases @ bases.T / np.float64(n_sites)).clip(0, 0.74)
        found.append(neighbour_joining(-0.75 * np.log1p(-differing / 0.75), trees.taxa, present))
    return concatenate(found)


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
