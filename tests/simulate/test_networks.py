from math import exp

import numpy as np
import pytest

from splitweight import InputError, parse_trees, simulate_gene_trees
from splitweight.simulate.estimation import with_lineage_rates
from splitweight.trees.quartets import resolve, state_counts

N = 20_000


def frequencies(trees, names):
    """Of ab|cd, ac|bd and ad|bc."""
    quartet = np.array([[trees.taxa.index(name) for name in names]], np.int32)
    return state_counts(resolve(trees, quartet))[0] / len(trees)


def under_a_tree(state, path):
    return np.where(np.arange(3) == state, 1 - 2 / 3 * exp(-path), exp(-path) / 3)


def assert_close(found, expected):
    assert found == pytest.approx(expected, abs=4 * 0.5 / N**0.5)


@pytest.mark.parametrize(
    "network",
    [
        "((a:2,(b:1)#H1:1::0.7):1,((#H1:0.5::0.3,c:1.5):0.5,d:2):1);",
        "((a:2,(b:1)#H1:1):1,((#H1:0.5::0.3,c:1.5):0.5,d:2):1);",
        "((a:2,#H1:1:95:0.7):1,(((b:1)x#H1:0.5::0.3,c:1.5):0.5,d:2):1)root;",
        "((a:2,b#H1:2::0.7):1,((b#H1:0.1::0.3,c:9):0.5,d:2):1);",
    ],
)
def test_one_hybrid_lineage_mixes_two_trees(network):
    trees = simulate_gene_trees(network, N, seed=1)
    assert trees.taxa == tuple("abcd")
    assert_close(frequencies(trees, "abcd"), 0.7 * under_a_tree(0, 2) + 0.3 * under_a_tree(2, 0.5))


def test_two_lineages_choose_their_parents_one_by_one():
    """Solis-Lemus and Ane's closed form for a hybrid with two taxa below it."""
    below, left, right, g = 0.3, 0.8, 0.5, 0.4
    network = f"((c:1,((a:1,b:1):{below})#H1:0.2::{1 - g}):{left},(d:1,#H1:0.6::{g}):{right});"
    parted = exp(-below) * 2 * g * (1 - g)
    expected = (
        (1 - exp(-below)) * np.eye(3)[0]
        + exp(-below) * ((1 - g) ** 2 * under_a_tree(0, 0.2) + g**2 * under_a_tree(0, 0.6))
        + parted * (under_a_tree(1, left + right) + under_a_tree(2, left + right)) / 2
    )
    assert_close(frequencies(simulate_gene_trees(network, N, seed=2), "abcd"), expected)


def test_individuals_coalesce_within_their_species():
    trees = simulate_gene_trees("(a:0.4,b:0.7);", N, individuals=2, seed=3)
    assert_close(frequencies(trees, ["a_1", "a_2", "b_1", "b_2"]), under_a_tree(0, 1.1))


def test_a_hash_in_a_name_is_no_hybrid():
    assert simulate_gene_trees("((x#1:1,x#2:1):1,c:2);", 1).taxa == ("c", "x#1", "x#2")


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ("((a:1,(b:1)#H1:1::0.7):1,c:1);", "must stand twice"),
        ("((a:1,(b:1)#H1:1::0.7):1,(c:1,#H1:1::0.7):1);", "sum to 1"),
        ("((a:1,(b:1)#H1:1::most):1,(c:1,#H1:1):1);", "has the probability 'most'"),
        ("((a:1,((b:1,#H1:1::0.3):1)#H1:1::0.7):1,c:1);", "cycle"),
    ],
)
def test_faulty_networks_are_refused(network, message):
    with pytest.raises(InputError, match=message):
        simulate_gene_trees(network, 1)


def test_a_lineage_has_the_rate_of_each_species_that_it_passes():
    species, gene = parse_trees("((a:1,b:1):1,c:2);"), parse_trees("((b:2.5,c:2.5):1,a:3.5);")
    a, b, ab, c, root = np.random.default_rng(1).lognormal(0, 0.7, 5)
    found = with_lineage_rates(gene, species, 0.7, np.random.default_rng(1)).length[:-1]
    assert found == pytest.approx([b + ab + root / 2, 2 * c + root / 2, root, a + ab + 1.5 * root])
