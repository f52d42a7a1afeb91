import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matrices import gene_tree_rows, random_rows
from scipy.sparse import csr_array
from scipy.stats import chisquare
from sklearn.cluster import KMeans

from splitweight import YinyangKMeans
from splitweight.clusterers.kmeans.yinyang import kmeans


def assert_matches_sklearn(X, k, seed, n_starts=3, **options):
    rng, dense = np.random.default_rng(seed), X.toarray()
    distinct = np.unique(dense, axis=0)
    init = np.array([rng.choice(distinct, k, replace=False) for _ in range(n_starts)])
    ours = kmeans(X, k, rng=rng, init=init, **options)
    for start in range(n_starts):
        theirs = KMeans(k, init=init[start], n_init=1, **options).fit(dense)
        np.testing.assert_array_equal(ours.labels[start], theirs.labels_)
        np.testing.assert_allclose(ours.centers[start], theirs.cluster_centers_, atol=1e-9)
        assert ours.cost[start] == pytest.approx(theirs.inertia_)
        assert ours.n_iter[start] == theirs.n_iter_


@pytest.mark.parametrize(("n_taxa", "k"), [(4, 2), (8, 2), (16, 5), (4, 11), (5, 35)])
def test_every_start_gives_sklearns_result(n_taxa, k):
    assert_matches_sklearn(gene_tree_rows(n_taxa, 500, seed=k), k, seed=1, n_starts=18)


@given(st.integers(0, 2**32), st.integers(60, 300), st.integers(1, 50), st.integers(1, 25))
def test_duplicate_rows_and_constant_columns(seed, n, d, k):
    assert_matches_sklearn(random_rows(seed, n, d), k, seed)


@pytest.mark.parametrize("options", [{"max_iter": 2}, {"tol": 0}, {"tol": 0.1}])
def test_stopping_rules(options):
    assert_matches_sklearn(gene_tree_rows(4, 500, seed=3), 3, seed=2, **options)


@pytest.mark.parametrize("k", [2, 6, 24])
def test_with_ties_each_row_has_a_nearest_centre_and_each_centre_is_a_mean(k):
    X = gene_tree_rows(7, 200, seed=4, scaling="topology")
    dense, starts = X.toarray(), kmeans(X, k, rng=np.random.default_rng(1), tol=0)
    for labels, centers in zip(starts.labels, starts.centers, strict=True):
        squares = ((dense[:, None] - centers) ** 2).sum(axis=2)
        np.testing.assert_allclose(squares[range(400), labels], squares.min(axis=1), atol=1e-9)
        means = [dense[labels == center].mean(axis=0) for center in range(k)]
        np.testing.assert_allclose(centers, means, atol=1e-9)


def test_an_empty_cluster_takes_the_farthest_row():
    dense = np.random.default_rng(5).normal(size=(100, 2))
    init = np.array([[0.0, 0.0], [1.0, 0.0], [50.0, 50.0]])
    ours, theirs = YinyangKMeans(3, init=init).fit(dense), KMeans(3, init=init).fit(dense)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)


def test_fewer_distinct_rows_than_clusters():
    fit = YinyangKMeans(4, random_state=0).fit([[1.0], [1.0], [2.0], [2.0], [2.0]])
    assert fit.inertia_ == 0
    assert len(set(fit.labels_)) == 2


def test_starts_follow_the_odds_of_kmeans_plus_plus():
    points = np.array([0.0, 1.0, 3.0, 7.0])
    odds = (points[:, None] - points) ** 2
    expected = odds / odds.sum(axis=1, keepdims=True) / 4
    starts = kmeans(
        csr_array(points[:, None]), 2, rng=np.random.default_rng(6), n_init=4000, max_iter=1
    )
    # One step shows a start by its centres: the means on each side of the seeds' midpoint.
    outcomes = {}
    for a, b in zip(*np.nonzero(odds), strict=True):
        first = points[abs(points - points[a]) <= abs(points - points[b])].mean()
        outcomes[first] = outcomes.get(first, 0) + expected[a, b]
    counts = [np.isclose(starts.centers[:, 0, 0], first).sum() for first in outcomes]
    assert chisquare(counts, 4000 * np.array(list(outcomes.values()))).pvalue > 0.001


def test_data_far_from_the_origin():
    dense = np.random.default_rng(7).normal(size=(200, 3))
    near, far = (YinyangKMeans(3, random_state=0).fit(dense + shift) for shift in (0, 1e9))
    np.testing.assert_array_equal(near.labels_, far.labels_)
    np.testing.assert_array_equal(far.predict(dense + 1e9), far.labels_)
