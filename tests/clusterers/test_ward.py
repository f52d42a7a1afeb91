import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matrices import gene_tree_rows, random_rows
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from splitweight import Ward
from splitweight.clusterers.ward.linkage import cut, ward_linkage


def assert_matches_scipy(X):
    ours, theirs = ward_linkage(X), hierarchy.ward(X.toarray())
    assert hierarchy.is_valid_linkage(ours)
    np.testing.assert_allclose(ours[:, 2], theirs[:, 2], rtol=1e-9, atol=1e-12 * theirs[-1, 2])
    for k in (2, 3, 7):
        if k < X.shape[0] and theirs[-k, 2] < theirs[1 - k, 2]:
            assert adjusted_rand_score(cut(ours, k), hierarchy.fcluster(theirs, k, "maxclust")) == 1


@pytest.mark.parametrize("n_taxa", [4, 8, 16, 40])
def test_gene_trees_get_scipys_linkage(n_taxa):
    X = gene_tree_rows(n_taxa, 400, seed=n_taxa)
    np.testing.assert_allclose(ward_linkage(X), hierarchy.ward(X.toarray()), rtol=1e-10)


def test_enough_rows_for_several_rows_of_branches():
    assert_matches_scipy(gene_tree_rows(6, 2300, seed=1))


@given(st.integers(0, 2**32), st.integers(2, 600), st.integers(1, 200), st.floats(0.02, 1))
def test_signed_rows_with_duplicates_and_constant_columns(seed, n, d, density):
    assert_matches_scipy(random_rows(seed, n, d, density))


@pytest.mark.parametrize("factor", [1e-60, 1e60])
def test_scale_does_not_matter(factor):
    assert_matches_scipy(random_rows(1, 300, 20) * factor)


def test_differences_far_below_single_precision():
    rng = np.random.default_rng(2)
    assert_matches_scipy(
        csr_array(rng.normal(size=(400, 3)) + 1e5 * rng.integers(3, size=(400, 3)))
    )


@given(st.integers(0, 2**32), st.integers(2, 60), st.integers(1, 6))
def test_with_ties_every_merge_is_a_cheapest_one(seed, n, d):
    points = np.random.default_rng(seed).integers(3, size=(n, d)).astype(float)
    members = {row: [row] for row in range(n)}
    for step, (a, b, height, size) in enumerate(ward_linkage(csr_array(points))):
        nodes = list(members)
        means = np.array([points[rows].mean(axis=0) for rows in members.values()])
        inverse = 1 / np.array([len(rows) for rows in members.values()])
        costs = ((means[:, None] - means) ** 2).sum(axis=2) / (inverse[:, None] + inverse)
        np.fill_diagonal(costs, np.inf)
        assert costs[nodes.index(a), nodes.index(b)] == pytest.approx(costs.min(), abs=1e-12)
        assert height**2 / 2 == pytest.approx(costs.min(), abs=1e-12)
        members[n + step] = members.pop(a) + members.pop(b)
        assert size == len(members[n + step])


@pytest.mark.parametrize("rows", [np.zeros((5, 3)), np.ones((5, 3)), np.eye(300)])
def test_degenerate_input_still_gives_k_clusters(rows):
    assert set(Ward(3).fit_predict(csr_array(rows))) == {0, 1, 2}


def test_one_row():
    assert Ward(1).fit_predict([[1.0, 2.0]]).tolist() == [0]
