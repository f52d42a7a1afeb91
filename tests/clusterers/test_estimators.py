import tracemalloc

import numpy as np
import pytest
from scipy.sparse import coo_array, csr_array, random_array
from sklearn.utils.estimator_checks import check_estimator

from splitweight import DiagonalGMM, InputError, Ward, YinyangKMeans
from splitweight.clusterers.by_name import fit_labels, make_clusterer, project

ESTIMATORS = [YinyangKMeans(random_state=0), DiagonalGMM(random_state=0), Ward()]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_sklearns_checks(estimator):
    results = check_estimator(estimator)
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_sparse_rows_stay_sparse(estimator):
    X = random_array((5000, 20_000), density=5e-4, format="csr", rng=1)
    estimator.fit(X[:50])
    tracemalloc.start()
    estimator.fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000 * 20_000 / 10


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_unsorted_and_repeated_entries(estimator):
    dense = np.random.default_rng(1).normal(size=(40, 3))
    halves = np.hstack([dense, dense])[:, ::-1] / 2
    X = csr_array((halves.ravel(), np.tile([2, 1, 0], 80), np.arange(41) * 6), (40, 3))
    for form in (X, coo_array(dense)):
        np.testing.assert_array_equal(estimator.fit_predict(form), estimator.fit_predict(dense))


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (Ward(0), "n_clusters"),
        (Ward(4), "n_samples=3"),
        (YinyangKMeans(n_init=0), "n_init"),
        (YinyangKMeans(init="random"), "unknown init"),
        (YinyangKMeans(init=[[1.0, 2.0]]), "init has shape"),
        (DiagonalGMM(reg_covar=0), "reg_covar"),
    ],
)
def test_bad_parameters_are_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit([[0.0], [1.0], [2.0]])


def test_values_whose_squares_overflow_are_refused():
    with pytest.raises(InputError, match="beyond"):
        Ward().fit([[0.0], [1e200], [2e200]])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["AgglomerativeClustering", "GaussianMixture", "HDBSCAN", "Ward"])
@pytest.mark.parametrize("dimensions", [None, 2, 9])
def test_any_clusterer_finds_two_distant_groups(name, dimensions):
    rows = csr_array(np.random.default_rng(1).normal(size=(40, 4)) + np.repeat([[0], [50]], 20, 0))
    labels = fit_labels(
        make_clusterer(name, 2, {}, 0), project(rows, dimensions) if dimensions else rows
    )
    assert {tuple(set(half)) for half in np.split(labels, 2)} == {(0,), (1,)}


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("Kmeans", {}, "did you mean 'KMeans'"),
        ("DBSCAN", {"esp": 1}, "'esp'"),
        ("DBSCAN", {"eps": -1}, "eps"),
    ],
)
def test_a_bad_method_is_refused(name, params, message):
    with pytest.raises(InputError, match=message):
        make_clusterer(name, 2, params, 0)
