"""The optional methods, with settings that suit trees."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.metrics import euclidean_distances

from splitweight.analysis.options import Options
from splitweight.analysis.screen import NEIGHBOURS
from splitweight.clusterers.by_name import fit_labels, make_clusterer, project
from splitweight.embed.scaling import without_empty_columns
from splitweight.errors import InputError


def run_method(rows: csr_array, k: int, options: Options, seed: int) -> NDArray[np.integer]:
    """A label for each row; -1 where a density method finds it in no cluster."""
    rows = without_empty_columns(rows)
    if len(rows.indices) == 0 or not (rows - rows[np.zeros(rows.shape[0], int)]).count_nonzero():
        return np.zeros(rows.shape[0], dtype=np.intp)
    data: Any = project(rows, options.pca) if options.pca else rows
    params: dict[str, Any] = {}
    if options.clusterer.on_distances:
        params, data = _on_distances(options.method, euclidean_distances(data))
    estimator = make_clusterer(options.clusterer.estimator, k, params | options.params, seed)
    try:
        # What matters of its warnings, too few clusters or unstable ones, is in the result.
        with warnings.catch_warnings(action="ignore"):
            return fit_labels(estimator, data)
    except ValueError as error:
        raise InputError(f"{options.method} cannot cluster these trees: {error}") from error


def _on_distances(method: str, distances: NDArray) -> tuple[dict[str, Any], NDArray]:
    """The estimator's settings, and the matrix that it takes."""
    n = len(distances)
    if method == "hdbscan":
        size = min(max(NEIGHBOURS + 1, n // 20), n)
        settings = {"metric": "precomputed", "min_cluster_size": size, "copy": False}
        return settings | {"min_samples": min(NEIGHBOURS + 1, n)}, distances
    if method == "dbscan":
        # A radius within which nine trees in ten have enough neighbours.
        place = min(NEIGHBOURS, n - 1)
        reach = np.quantile([np.partition(row, place)[place] for row in distances], 0.9)
        settings = {"eps": max(float(reach), 1e-6), "min_samples": place + 1}
        return settings | {"metric": "precomputed"}, distances
    if method == "spectral":
        distances **= 2
        distances *= -2 / distances.mean()
        return {"affinity": "precomputed"}, np.exp(distances, out=distances)
    return {"metric": "precomputed", "linkage": method}, distances
