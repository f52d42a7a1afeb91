from itertools import product

import numpy as np
import pytest

from splitweight import simulate_gene_trees
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.edit import collapse_edges, drop_tips, keep_taxa
from splitweight.trees.splits import find_splits
from splitweight.trees.topology_weights import topology_weights


def splits_of(tree, group_of):
    splits = find_splits(tree)
    groups = np.array([group_of(name) for name in tree.taxa])
    return frozenset(
        frozenset([frozenset(groups[side]), frozenset(groups[~side])]) for side in splits.members()
    )


@pytest.mark.parametrize(("n_groups", "n_topologies"), [(4, 3), (5, 15), (6, 105)])
@pytest.mark.parametrize("shortest", [0, 0.15])
def test_weights_are_those_of_enumeration(n_groups, n_topologies, shortest):
    rng = np.random.default_rng(n_groups)
    species = random_species_tree(n_groups, rng)
    trees = simulate_gene_trees(species, 6, individuals=3 if n_groups < 6 else 2, seed=rng)
    trees = collapse_edges(
        drop_tips(trees, rng.random(len(trees.taxon)) < 0.15), min_length=shortest
    )
    # Groups that are no clades, so that many topologies occur.
    group = dict(zip(trees.taxa, rng.permutation(len(trees.taxa)) % n_groups, strict=True))
    of_nodes = np.array([*group.values(), -1], np.int32)[trees.taxon]
    shapes, weights = topology_weights(trees, of_nodes, n_groups)
    topologies = [splits_of(shapes[i], int) for i in range(len(shapes))]
    assert len(set(topologies)) == n_topologies
    for i, present in enumerate(trees.presence()):
        tips = np.array(trees.taxa)[present]
        picks = product(*([tip for tip in tips if group[tip] == g] for g in range(n_groups)))
        found = [splits_of(keep_taxa(trees[i], pick), group.get) for pick in picks]
        expected = [found.count(each) / len(found) if found else np.nan for each in topologies]
        np.testing.assert_allclose(weights[i], expected)
