"""Centroids and principal axes of a table with a row for each tree."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh

from splitweight._compiled.threads import in_order

Labels = NDArray[np.intp]  # from 0; -1 for a row in no cluster
Floats = NDArray[np.floating[Any]]


def centroids(rows: csr_array, labels: Labels) -> Floats:
    """The mean row of each cluster."""
    inside = np.flatnonzero(labels >= 0)
    share = 1 / np.bincount(labels[inside])[labels[inside]]
    averaging = csr_array((share, (labels[inside], inside)), (labels.max() + 1, len(labels)))
    return (averaging @ rows).toarray()


def nearest(blocks: Iterable[csr_array], centers: Floats) -> Labels:
    """The closest centre to each row of the blocks."""
    norms, columns = (centers**2).sum(axis=1), np.ascontiguousarray(centers.T)
    found = in_order(lambda rows: (norms - 2 * (rows @ columns)).argmin(axis=1), blocks)
    return np.concatenate([*found])


def by_size(labels: NDArray[np.integer]) -> Labels:
    """The same clusters numbered from 0, largest first, and of equal ones the earliest.

    >>> by_size(np.array([7, -1, 2, 2, 4]))
    array([ 1, -1,  0,  0,  2])
    """
    inside = labels >= 0
    _, first, old, sizes = np.unique(labels[inside], True, True, True)
    renumbered = np.full(len(labels), -1)
    renumbered[inside] = np.lexsort((first, -sizes)).argsort()[old]
    return renumbered


def top_eigenvectors(
    times: Callable[[Floats], Floats], size: int, n: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The `n` largest eigenvalues, and their vectors, of a covariance given by its product."""
    start = rng.standard_normal(size, dtype=np.float32)
    if size > 2 * n and times(start).any():
        operator = LinearOperator((size, size), times, dtype=times(start).dtype)
        values, vectors = eigsh(operator, n, which="LA", v0=start, tol=1e-3, rng=rng)
    else:  # ARPACK takes no matrix that is tiny or zero
        values, vectors = np.linalg.eigh(times(np.eye(size)))
    return np.maximum(values[::-1][:n], 0), vectors[:, ::-1][:, :n]
