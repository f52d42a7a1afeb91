"""Scalings of split weights. None centres: the clusterers ignore translation, and zeros stay."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight.errors import unknown_name

Values = NDArray[np.float64]


def _zscore(weights: csr_array) -> Values:
    n_rows, n_columns = weights.shape
    columns = weights.indices.astype(np.intp)
    mean = np.bincount(columns, weights.data, n_columns) / n_rows
    absent = n_rows - np.bincount(columns, minlength=n_columns)
    squares = np.bincount(columns, (weights.data - mean[columns]) ** 2, n_columns)
    deviation = np.sqrt((squares + absent * mean**2) / max(n_rows - 1, 1))
    # A constant column can deviate by rounding alone.
    deviation[deviation <= n_rows * np.finfo(float).eps * np.abs(mean)] = np.inf
    return weights.data / deviation[columns]


def _shares(weights: csr_array) -> Values:
    total = weights.sum(axis=1)
    return weights.data / np.repeat(np.where(total > 0, total, 1), np.diff(weights.indptr))


class Scaling(NamedTuple):
    title: str
    values: Callable[[csr_array], Values]


SCALINGS = {
    "relative": Scaling("relative lengths", lambda weights: np.sqrt(np.sqrt(_shares(weights)))),
    "topology": Scaling("topology only", lambda weights: np.ones_like(weights.data)),
    "raw": Scaling("raw lengths", lambda weights: weights.data),
    "sqrt": Scaling("square roots", lambda weights: np.sqrt(weights.data)),
    "zscore": Scaling("z-scores", _zscore),
}


def scale(weights: csr_array, scaling: str) -> csr_array:
    """Scale a trees-by-splits matrix.

    `raw` keeps the lengths. `zscore` divides each column by its standard deviation, as the paper
    does; a constant column becomes 0. `sqrt` takes square roots. `relative` is the fourth root of
    an edge's share of its tree's length. `topology` is 1 for every edge.

    >>> scale(csr_array([[1.0, 15.0]]), "relative").toarray().round(2)
    array([[0.5 , 0.98]])
    """
    if scaling not in SCALINGS:
        raise unknown_name("scaling", scaling, SCALINGS)
    values = SCALINGS[scaling].values(weights)
    return csr_array((values, weights.indices, weights.indptr), weights.shape)


def without_empty_columns(weights: csr_array) -> csr_array:
    """Only the splits that occur in these rows. No distance changes."""
    occurs = np.zeros(weights.shape[1], dtype=bool)
    occurs[weights.indices] = True
    columns = (np.cumsum(occurs, dtype=np.int32) - 1).take(weights.indices)
    return csr_array((weights.data, columns, weights.indptr), (weights.shape[0], occurs.sum()))
