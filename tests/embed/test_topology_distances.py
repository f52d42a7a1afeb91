from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import mutual_info_score

from splitweight import parse_trees, simulate_gene_trees, tree_distances
from splitweight.embed.information_distance import least_assignment
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.edit import collapse_edges, drop_tips, keep_taxa
from splitweight.trees.quartets import resolve
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import concatenate

pytestmark = pytest.mark.filterwarnings("ignore::splitweight.InputWarning")


def quartet(pair):
    states = resolve(pair, np.array([*combinations(range(len(pair.taxa)), 4)], np.int32))
    return (states[0] != states[1]).sum(), states.shape[1]


def cid(pair):
    one, other = ((s := find_splits(pair[i])).members()[s.sizes() > 1] for i in (0, 1))
    shared = np.array([[mutual_info_score(a, b) for b in other] for a in one])
    shared = shared.reshape(len(one), len(other)) / np.log(2)
    entropy = sum(mutual_info_score(a, a) for a in [*one, *other]) / np.log(2)
    return entropy - 2 * shared[linear_sum_assignment(shared, maximize=True)].sum(), entropy


def rf(pair):
    splits = find_splits(pair)
    a, b = splits.weights.toarray()[:, splits.sizes() > 1] > 0
    return (a != b).sum(), a.sum() + b.sum()


def wrf(pair):
    a, b = find_splits(pair).weights.toarray()
    return np.abs(a - b).sum(), (a + b).sum()


def kf(pair):
    a, b = find_splits(pair).weights.toarray()
    return np.linalg.norm(a - b), np.sqrt(a @ a + b @ b)


@pytest.mark.parametrize("literal", [quartet, cid, rf, wrf, kf])
@pytest.mark.parametrize(("missing", "shortest"), [(0, 0), (0, 0.5), (0.25, 0.2)])
def test_each_is_its_definition_on_the_shared_taxa(literal, missing, shortest):
    rng = np.random.default_rng(1)
    trees = concatenate(
        [simulate_gene_trees(random_species_tree(11, rng), 3, seed=rng) for _ in "ab"]
    )
    trees = drop_tips(trees, rng.random(len(trees.taxon)) < missing)
    trees = collapse_edges(trees, min_length=shortest)
    plain, normal = (
        tree_distances(trees, literal.__name__, normalise=each) for each in (False, True)
    )
    assert not plain.diagonal().any() and np.array_equal(normal, normal.T, equal_nan=True)
    for i, j in combinations(range(6), 2):
        shared = np.array(trees.taxa)[trees[[i, j]].presence().all(axis=0)]
        if len(shared) >= 4:
            distance, most = literal(keep_taxa(trees[[i, j]], shared))
            assert (plain[i, j], normal[i, j]) == pytest.approx((distance, distance / (most or 1)))


@pytest.mark.parametrize("metric", ["quartet", "cid"])
def test_many_taxa_stars_and_failed_loci(metric):
    rng = np.random.default_rng(2)
    pair = simulate_gene_trees(random_species_tree(70, rng), 2, seed=rng)
    pair = drop_tips(pair, np.isin(pair.taxon, range(20, 60)))
    expected, _ = globals()[metric](keep_taxa(pair, pair.taxa[:20] + pair.taxa[60:]))
    assert tree_distances(pair, metric)[0, 1] == pytest.approx(expected)
    odd = tree_distances(parse_trees("(a,b,c,d);\n(a,b,c,d);\n((a,b),c,d);\nNA\n(a,b,x);"), metric)
    np.testing.assert_array_equal(odd[0], [0, 0, 1, np.nan, np.nan])


@pytest.mark.parametrize("seed", range(30))
def test_the_assignment_is_scipys(seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(-5, 5, np.sort(rng.integers(1, 20, 2))) * (
        rng.random() if seed % 2 else 1.0
    )
    found = least_assignment(costs.ravel(), *costs.shape, np.empty((3, 20)), np.empty((3, 20), int))
    assert found == pytest.approx(costs[linear_sum_assignment(costs)].sum())
