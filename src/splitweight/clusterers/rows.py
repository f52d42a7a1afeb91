"""Sparse rows in the one form that the kernels are compiled for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight.errors import InputError

MAX_VALUE = 1e70  # K-means squares its squared distances

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Rows(NamedTuple):
    """A CSR matrix with sorted columns. Unsigned indices spare Numba a test on every access."""

    starts: NDArray[np.uint64]
    columns: NDArray[np.uint32]
    values: Floats
    n_columns: int


def as_rows(X: csr_array) -> Rows:
    """The arrays of `X`, copied only where their form differs."""
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    if not np.abs(X.data).max(initial=0) < MAX_VALUE:  # also NaN
        raise InputError(f"cannot cluster values that are undefined or beyond {MAX_VALUE:g}")
    return Rows(
        X.indptr.astype(np.uint64),
        np.require(X.indices, np.int32, ["C", "W"]).view(np.uint32),
        np.require(X.data, np.float64, ["C", "W"]),
        int(X.shape[1]),
    )
