import itertools

import dendropy
import msprime
import numpy as np
import pytest
from scipy.stats import ks_2samp

from splitweight import InputError, InputWarning, simulate_gene_trees
from splitweight.trees.splits import find_splits

N = 20_000


def pair_distances(trees, a, b):
    splits = find_splits(trees)
    sides = splits.members()
    return splits.weights @ (sides[:, trees.taxa.index(a)] != sides[:, trees.taxa.index(b)])


@pytest.mark.parametrize(
    ("species", "t"),
    [
        ("(((a:1,b:1):0.1,c:1.1):1,d:2.1);", 0.1),
        ("(((a:0.2,b:3):1,c:0.5):0.3,d:7);", 1),
        ("((a:2,b:0.1):0.5,(c:1,d:4):1.5);", 2),
        ("((a:2,b:0.1):0,(c:1,d:0):0);", 0),
        ("(a:1,b:2,c:3,d:4);", 0),
        ("((((a:1,b:2):0.4):0.3,c:3):1e6,d:4);", 0.7),
    ],
)
def test_concordance_has_its_closed_form(species, t):
    splits = find_splits(simulate_gene_trees(species, N, seed=1))
    counts = dict(zip(splits.labels(), np.bincount(splits.weights.indices), strict=True))
    other = np.exp(-t) / 3
    for split, share in {"a,b": 1 - 2 * other, "a,c": other, "a,d": other}.items():
        assert abs(counts[split] / N - share) < 4 * np.sqrt(share * (1 - share) / N)


def test_pairwise_distances_are_the_species_distance_plus_twice_an_exponential():
    species = "(((a:0.5,b:2):0.7,(c:1,d:0.1):1.6):0.2,((e:3,f:1):0.4,(g:1,h:0.6):0.9):1.1);"
    tree = dendropy.Tree.get(data=species, schema="newick")
    paths, trees = tree.phylogenetic_distance_matrix(), simulate_gene_trees(species, N, seed=2)
    for a, b in itertools.combinations(tree.taxon_namespace, 2):
        excess = pair_distances(trees, a.label, b.label) - paths.distance(a, b)
        assert 0 < excess.min() < 0.01
        assert abs(excess.mean() - 2) < 4 * 2 / np.sqrt(N)


def test_successive_loci_are_independent():
    distances = pair_distances(simulate_gene_trees("((a:1,b:1):1,c:1);", N, seed=3), "a", "c")
    assert abs(np.corrcoef(distances[1:], distances[:-1])[0, 1]) < 4 / np.sqrt(N)


def test_tree_length_is_as_with_a_population_for_every_edge():
    species = "(((a:0.5,b:2):0.7,(c:1,d:0.1):0.6):0.2,(e:3,f:1):0.4);"
    tree = dendropy.Tree.get(data=species, schema="newick")
    tree.calc_node_root_distances()
    nodes = {node: f"p{i}" for i, node in enumerate(tree.postorder_node_iter())}
    time = {node: tree.max_distance_from_root() - node.root_distance for node in nodes}
    demography = msprime.Demography()
    for node, name in nodes.items():
        demography.add_population(name=name, initial_size=1)
        if children := [nodes[child] for child in node.child_nodes()]:
            demography.add_population_split(time[node], derived=children, ancestral=name)
    demography.sort_events()
    samples = [msprime.SampleSet(1, nodes[tip], time[tip]) for tip in tree.leaf_nodes()]
    runs = msprime.sim_ancestry(
        samples, demography=demography, ploidy=1, num_replicates=3000, random_seed=1
    )
    plain = [run.first().total_branch_length for run in runs]
    ours = find_splits(simulate_gene_trees(species, N, seed=4)).weights.sum(axis=1)
    assert ks_2samp(plain, ours).pvalue > 0.001


@pytest.mark.parametrize("n", [1, 2, 77])
def test_the_seed_fixes_the_trees(n):
    one, same, other = (simulate_gene_trees("((a:1,b:1):1,c:1);", n, seed=s) for s in (1, 1, 2))
    assert len(one) == n
    np.testing.assert_array_equal(one.length, same.length)
    assert not np.array_equal(one.length, other.length, equal_nan=True)


@pytest.mark.parametrize(
    ("species", "n", "message"),
    [
        ("((a,b),c);", 5, "needs a length"),
        ("(a:1,b:1);(a:1,b:2);", 5, "one species tree, found 2"),
        ("(a:1);", 5, "at least 2 taxa"),
        ("(a:1,b:1);", 0, "not 0"),
        ("(a:1,b:1);", 10**10, "can simulate"),
    ],
)
def test_bad_input(species, n, message):
    with pytest.raises(InputError, match=message):
        simulate_gene_trees(species, n)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("(((a,b)1:0.5,c)0.9:2,d);", "(((a:1,b:1):0.5,c:1.5):2,d:3.5);"),
        ("(d,(c,(a,b)'[pp1=1]':0.5));", "(d:1.5,(c:1.5,(a:1,b:1):0.5):0);"),
    ],
)
def test_astrals_tips_end_together(given, meant):
    with pytest.warns(InputWarning, match="lacks lengths, as ASTRAL's do"):
        trees = simulate_gene_trees(given, 20, seed=1)
    np.testing.assert_allclose(trees.length, simulate_gene_trees(meant, 20, seed=1).length)


def test_an_unrooted_tree_gets_a_note():
    with pytest.warns(InputWarning, match="looks unrooted, with 3 branches"):
        simulate_gene_trees("((a:1,b:1):1,c:1,d:1);", 1)


def test_a_huge_edge_leaves_the_short_ones_exact():
    species = "((((a:1,b:1):0.01,c:1):1e13,d:1):1,e:1);"
    splits = find_splits(simulate_gene_trees(species, N, seed=1))
    weights = splits.weights.toarray()[:, [splits.labels().index(s) for s in ("a,b", "d,e")]]
    assert np.mean(weights[:, 0] > 0) == pytest.approx(1 - 2 / 3 * np.exp(-0.01), abs=0.02)
    np.testing.assert_allclose(weights[:, 1], 1e13, atol=50)
