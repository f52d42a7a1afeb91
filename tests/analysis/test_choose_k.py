from pathlib import Path

import numpy as np
import pytest

from splitweight import cluster_trees, parse_trees, read_trees, simulate_gene_trees
from splitweight.analysis.linkage import trees_per_locus
from splitweight.simulate.blemishes import with_rogue
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.treeset import concatenate

HARD = Path(__file__).parents[1] / "data/hard"


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    ("name", "k", "n_rogues", "note"),
    [
        ("rogue.nwk", 1, 1, "Rogue taxa, which land anywhere: t00"),
        ("rogue_two_histories.nwk.gz", 2, 1, "Rogue taxa"),
        ("two_batches.nwk.gz", 1, 0, "Taxa are missing"),
        ("duplicates.nwk", 1, 0, "54 of 60 trees are exact copies"),
    ],
)
def test_blemishes_make_no_cluster_and_are_named(name, k, n_rogues, note, seed):
    result = cluster_trees(read_trees(HARD / name), seed=seed)
    assert (result.k, len(result.rogues)) == (k, n_rogues)
    assert any(note in each for each in result.notes)


def test_a_rogue_is_in_the_consensus_but_not_in_the_species_tree():
    rng = np.random.default_rng(1)
    trees = with_rogue(simulate_gene_trees(random_species_tree(10, rng), 200, seed=rng), rng)
    result, rogue = cluster_trees(trees), trees.taxa.index("rogue")
    assert result.rogues == ("rogue",) and result.instability.argmax() == rogue
    assert rogue in result.clusters[0].consensus.tree.taxon
    assert rogue not in result.species_trees.taxon


@pytest.mark.parametrize(("mirror", "k"), [(0, 2), (5, 2), (40, 1)])
def test_a_group_is_a_cluster_only_if_it_outnumbers_its_mirror_image(mirror, k):
    text = "((a,b),(c,d));" * 100 + "((a,c),(b,d));" * 45 + "((a,d),(b,c));" * mirror
    trees = parse_trees(text)
    result = cluster_trees(trees[np.random.default_rng(1).permutation(len(trees))])
    assert result.k == k
    assert (result.evidence.tests[0].follow, result.evidence.tests[0].mirror) == (45, mirror)


def test_sorting_by_cluster_changes_nothing():
    rng = np.random.default_rng(2)
    species = [random_species_tree(12, rng) for _ in range(4)]
    trees = concatenate(
        [simulate_gene_trees(s, 90 - 10 * i, seed=rng) for i, s in enumerate(species)]
    )
    order = rng.permutation(len(trees))
    in_runs, shuffled = cluster_trees(trees), cluster_trees(trees[order])
    assert in_runs.k == 4 and in_runs.evidence.trees_per_locus == 1
    assert np.array_equal(in_runs.labels[order], shuffled.labels)


def test_rows_repeated_ten_times_are_worth_a_tenth():
    points = np.random.default_rng(1).standard_normal((500, 64)).repeat(10, axis=0)
    assert trees_per_locus(points, np.zeros(5000, int)) == pytest.approx(10, rel=0.05)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_three_salamander_genes(shared_data, seed):
    result = cluster_trees(read_trees(shared_data / "real/salamanders.tsv.gz"), seed=seed)
    assert [len(cluster.members) for cluster in result.clusters] == [42, 42, 42]
