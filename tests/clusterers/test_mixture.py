import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matrices import gene_tree_rows, random_rows
from sklearn.mixture import GaussianMixture

from splitweight import DiagonalGMM
from splitweight.clusterers.kmeans.yinyang import kmeans
from splitweight.clusterers.mixture.em import gaussian_mixture

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def sklearn_from(dense, labels, **options):
    groups = [dense[labels == label] for label in dict.fromkeys(labels)]
    return GaussianMixture(
        len(groups),
        covariance_type="diag",
        init_params="random",
        weights_init=[len(group) / len(dense) for group in groups],
        means_init=[group.mean(axis=0) for group in groups],
        precisions_init=[1 / (group.var(axis=0) + 1e-6) for group in groups],
        **options,
    ).fit(dense)


def assert_matches_sklearn(X, k, n_init, **options):
    dense, starts = X.toarray(), kmeans(X, k, rng=np.random.default_rng(1), n_init=n_init).labels
    ours = gaussian_mixture(X, k, starts, **options)
    for start, labels in enumerate(starts):
        theirs = sklearn_from(dense, labels, **options)
        assert (ours.n_iter[start], ours.converged[start]) == (theirs.n_iter_, theirs.converged_)
        assert -ours.cost[start] == pytest.approx(theirs.lower_bound_, abs=1e-6)
        np.testing.assert_allclose(ours.weights[start], theirs.weights_, atol=1e-6)
        np.testing.assert_allclose(ours.means[start], theirs.means_, atol=1e-5)
        np.testing.assert_allclose(ours.variances[start], theirs.covariances_, rtol=1e-4)
        np.testing.assert_array_equal(ours.labels[start], theirs.predict(dense))


@pytest.mark.parametrize(("n_taxa", "k"), [(4, 2), (8, 2), (16, 2), (8, 5)])
def test_every_start_gives_sklearns_result(n_taxa, k):
    assert_matches_sklearn(gene_tree_rows(n_taxa, 300, seed=k), k, n_init=12)


@given(st.integers(0, 2**32), st.integers(40, 200), st.integers(1, 40), st.integers(1, 4))
def test_duplicate_rows_and_constant_columns(seed, n, d, k):
    assert_matches_sklearn(random_rows(seed, n, d), k, n_init=2)


def test_topologies_with_many_ties():
    assert_matches_sklearn(gene_tree_rows(6, 200, seed=1, scaling="topology"), 2, n_init=5)


def test_stopping_early():
    assert_matches_sklearn(gene_tree_rows(4, 300, seed=1), 2, n_init=3, max_iter=2)


def test_the_estimator_predicts_as_sklearn_does():
    X = gene_tree_rows(5, 200, seed=2)
    ours, theirs = DiagonalGMM(2, random_state=0).fit(X), GaussianMixture(2, covariance_type="diag")
    theirs.weights_, theirs.means_ = ours.weights_, ours.means_
    theirs.precisions_cholesky_ = ours.covariances_**-0.5
    np.testing.assert_allclose(
        ours.responsibilities(X), theirs.predict_proba(X.toarray()), atol=1e-8
    )
    np.testing.assert_array_equal(ours.predict(X), ours.labels_)
    assert ours.score(X) == pytest.approx(theirs.score(X.toarray()))
    assert ours.lower_bound_ == ours.start_lower_bounds_.max()
