import numpy as np
import pytest
from scipy.stats import chi2_contingency

from splitweight.simulate.gene_trees import simulate_gene_trees
from splitweight.simulate.topologies import simulate_topologies
from splitweight.trees.quartets import resolve
from splitweight.trees.read import parse_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import concatenate


@pytest.mark.parametrize("length", [0, 0.5, 2])
def test_quartets_follow_the_closed_form(length):
    species = parse_trees(f"(((a,b):{length},c):1,d);")
    trees = simulate_topologies(species, 20_000, np.random.default_rng(1))
    states = resolve(trees, np.array([[0, 1, 2, 3]], dtype=np.int32)).ravel()
    minor = np.exp(-length) / 3
    assert np.bincount(states)[1:] / 20_000 == pytest.approx(
        [1 - 2 * minor, minor, minor], abs=0.012
    )


@pytest.mark.parametrize(
    "text",
    [
        "((((a:1,b:1):0.2,c:1):0.4,d:1):0.3,(e:1,f:1):0.7);",
        "((a:1,b:1,c:1):0.5,d:1,(e:1,f:1):0.3);",
    ],
)
def test_whole_topologies_are_as_common_as_in_msprime(text):
    n, species = 10_000, parse_trees(text)
    ours = simulate_topologies(species, n, np.random.default_rng(1))
    splits = find_splits(concatenate([ours, simulate_gene_trees(species, n, seed=1)]))
    _, kind = np.unique(splits.weights.indices.reshape(2 * n, -1), axis=0, return_inverse=True)
    table = np.array([np.bincount(half, minlength=105) for half in kind.reshape(2, n)])
    assert chi2_contingency(table[:, table.sum(axis=0) >= 10]).pvalue > 0.001
