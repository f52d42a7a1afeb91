"""The null model: one species tree, whose gene trees differ by incomplete lineage sorting alone."""

from dataclasses import replace

import numpy as np

from splitweight.trees.consensus import consensus
from splitweight.trees.quartets import quartets_around, resolve
from splitweight.trees.treeset import TreeSet

QUARTETS_PER_EDGE = 8


def fit_species_tree(trees: TreeSet, rng: np.random.Generator) -> TreeSet:
    """The trees' consensus, with inner edges in coalescent units.

    A share q = 1 - 2/3 exp(-t) of gene trees agrees with a quartet around an edge of length t.
    """
    species = consensus(trees).tree
    nodes = np.repeat(np.flatnonzero(species.taxon < 0)[:-1], QUARTETS_PER_EDGE)
    states = resolve(trees, quartets_around(species, nodes, rng))
    agree, known = (
        np.bincount(nodes, table.sum(axis=0), len(species.parent)) / QUARTETS_PER_EDGE
        for table in (states == 1, states > 0)
    )
    # A prior of one tree keeps an edge finite when all trees agree with it, and 0 when none tells.
    share = (agree + 1 / 3) / (known + 1)
    return replace(species, length=np.maximum(-np.log(1.5 * (1 - share)), 0))
