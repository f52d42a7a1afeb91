import numpy as np
import pytest

from splitweight.analysis.clusters.division import judge_division
from splitweight.analysis.clusters.null import fit_species_tree
from splitweight.embed.scaling import scale
from splitweight.simulate.gene_trees import simulate_gene_trees
from splitweight.trees.read import parse_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import concatenate

SPECIES = "((((a:1,b:1):0.3,c:1):1.5,d:1):0.4,((e:1,f:1):2,g:1):0.4);"


def edges(tree):
    splits = find_splits(tree)
    lengths = dict(zip(splits.labels(), splits.weights.toarray()[0], strict=True))
    return {split: length for split, length in lengths.items() if "," in split}


def test_the_fitted_species_tree_has_the_true_edges():
    fitted = fit_species_tree(simulate_gene_trees(SPECIES, 4000, seed=1), np.random.default_rng(1))
    assert edges(fitted) == pytest.approx(edges(parse_trees(SPECIES)), abs=0.12)


def test_a_division_by_one_sorted_edge_is_clean_but_no_evidence():
    trees = simulate_gene_trees(SPECIES, 300, seed=1)
    splits = find_splits(trees)
    side = scale(splits.weights, "topology").toarray()[:, splits.labels().index("a,b")] == 0
    test = judge_division(trees, np.arange(300), side, 5, np.random.default_rng(1))
    assert test.separation > 4
    assert test.effect == pytest.approx(1, abs=0.15)
    assert test.p_value > 0.01 and not test.divides


def test_a_moved_taxon_is_evidence_if_enough_trees_show_it():
    moved = SPECIES.replace("a", "x").replace("e:", "a:").replace("x", "e")
    trees = concatenate(
        [simulate_gene_trees(s, n, seed=1) for s, n in [(SPECIES, 88), (moved, 12)]]
    )
    group = np.arange(100)
    test = judge_division(trees, group, group >= 88, 5, np.random.default_rng(1))
    assert test.divides and test.effect > 2 and test.p_value < 0.001
    assert not judge_division(trees, group, group >= 88, 13, np.random.default_rng(1)).divides
