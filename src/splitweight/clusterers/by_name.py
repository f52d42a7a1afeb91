"""Any clusterer by name, ours or scikit-learn's, after an optional PCA."""

from collections.abc import Container, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse
from sklearn import cluster, mixture
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.utils import get_tags

from splitweight.clusterers import estimators
from splitweight.clusterers.rows import Floats
from splitweight.errors import InputError, unknown_name


def make_clusterer(
    name: str, n_clusters: int, params: Mapping[str, Any], seed: int
) -> BaseEstimator:
    """The estimator of this class name, with `n_clusters` and `seed` where it takes them.

    >>> make_clusterer("GaussianMixture", 3, {"n_init": 5}, 1)
    GaussianMixture(n_components=3, n_init=5, random_state=1)
    """
    classes = {
        found: kind
        for module in (estimators, cluster, mixture)
        for found, kind in vars(module).items()
        if isinstance(kind, type)
        and issubclass(kind, BaseEstimator)
        and hasattr(kind, "fit_predict")
        and not found.startswith("_")
    }
    if name not in classes:
        raise unknown_name("clusterer", name, classes)
    estimator = classes[name]()
    known = estimator.get_params()
    for key in params.keys() - known.keys():
        raise unknown_name(f"parameter of {name}", key, known)
    estimator.set_params(**usual_settings(known, n_clusters, seed) | dict(params))
    if hasattr(estimator, "_parameter_constraints"):
        try:
            estimator._validate_params()
        except ValueError as error:
            raise InputError(str(error)) from error
    return estimator


def usual_settings(known: Container[str], n_clusters: int, seed: int) -> dict[str, Any]:
    """The number of clusters and the seed, under those of scikit-learn's names that are known."""
    count = "n_clusters" if "n_clusters" in known else "n_components"
    return {
        key: value for key, value in [(count, n_clusters), ("random_state", seed)] if key in known
    }


def project(rows: csr_array, dimensions: int) -> Floats:
    """The rows' first principal components, or all if there are no more than that."""
    if dimensions < min(rows.shape):
        return PCA(dimensions, svd_solver="arpack", random_state=0).fit_transform(rows)
    return PCA(svd_solver="full").fit_transform(rows.toarray())


def fit_labels(clusterer: Any, rows: csr_array | Floats) -> NDArray[np.int32]:
    """Labels from any clusterer; -1 marks noise. Rows are made dense only if it needs that."""
    takes_sparse = isinstance(clusterer, BaseEstimator) and get_tags(clusterer).input_tags.sparse
    if issparse(rows) and not takes_sparse:
        rows = rows.toarray()  # type: ignore[union-attr]
    labels = np.asarray(clusterer.fit_predict(rows))
    return np.maximum(labels, -1).astype(np.int32) if labels.dtype.kind == "i" else labels
