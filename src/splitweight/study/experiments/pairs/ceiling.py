"""The best accuracy that there can be on quartets: that of one who knows both species trees."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.study.experiments.pairs.design import Spec, tree_groups
from splitweight.study.experiments.pairs.simulation import weighted_trees
from splitweight.study.seeds import rng_for
from splitweight.trees.rooting import clades_of, totals_above
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet

COLUMNS = ["replicate", "tree_a", "tree_b", "ceiling", "topology_ceiling"]
GENE_TREES = 200
_ROUNDING = 1e-7
Values = NDArray[np.float64]


def ceilings(
    name: str, experiment: Spec, species: TreeSet, replicates: int, seed: int
) -> Iterator[tuple]:
    """The Bayes classifier's accuracy from a gene tree with its lengths, and from its topology."""
    for replicate in range(1, replicates + 1):
        trees = weighted_trees(experiment, species, seed, name, replicate)
        rng, labels = rng_for(seed, name, replicate, "ceiling"), list(trees)
        paths = np.vstack([_paths(gene_trees_of(t, GENE_TREES, rng)) for t in trees.values()])
        # By the tree that judges, the tree of origin, and the gene tree.
        likelihoods = np.array([log_likelihoods(tree, paths) for tree in trees.values()])
        likelihoods = likelihoods.reshape(len(trees), len(trees), GENE_TREES)
        shares = np.array([topology_shares(tree) for tree in trees.values()])
        for group in tree_groups(experiment, len(trees)):
            among = likelihoods[np.ix_(group, group)]
            is_best = among >= among.max(axis=0) - _ROUNDING
            right = (is_best / is_best.sum(axis=0)).diagonal().mean()
            names = labels[group[0]], ",".join(labels[tree] for tree in group[1:])
            yield replicate, *names, right, shares[group].max(axis=0).sum() / len(group)


def topology_shares(species: TreeSet) -> Values:
    """How often gene trees pair the first taxon with each of the other three."""
    splits = find_splits(species)
    edge = splits.weights.toarray()[0] @ (splits.members() & (splits.sizes() == 2)[:, None])
    return np.exp(-edge[0]) / 3 - np.expm1(-edge[1:])


def log_likelihoods(species: TreeSet, paths: Values) -> Values:
    """Of gene trees under the multispecies coalescent, from the paths between their tips.

    The depths of the species tree's tips turn paths into times of coalescence. Where those times
    make no tree, or come before a speciation, this species tree cannot have been the origin.
    """
    clades, depth = clades_of(species), totals_above(species, species.length)
    parting = (depth[:, None, None] * (clades[:, :, None] & clades[:, None])).max(axis=0)
    meeting = (np.add.outer(parting.diagonal(), parting.diagonal()) - paths) / 2
    taxa = range(len(parting))
    possible = (meeting <= parting + _ROUNDING).all(axis=(1, 2))
    for a, b, c in combinations(taxa, 3):
        first, second, _ = np.sort(meeting[:, [a, a, b], [b, c, c]]).T
        possible &= second - first < _ROUNDING
    # A lineage lasts until it meets an earlier taxon's. Two coalesce at rate 1 while they can.
    end = [meeting[:, a, :a].max(axis=1, initial=-np.inf) for a in taxa]
    together = sum(
        (parting[a, b] - np.maximum(end[a], end[b])).clip(0) for a, b in combinations(taxa, 2)
    )
    return np.where(possible, -together, -np.inf)


def _paths(trees: TreeSet) -> Values:
    """Trees by taxa by taxa."""
    splits = find_splits(trees)
    sides = splits.members()
    between = (sides[:, :, None] != sides[:, None]).reshape(len(sides), -1)
    return (splits.weights @ between).reshape(len(trees), len(trees.taxa), -1)
