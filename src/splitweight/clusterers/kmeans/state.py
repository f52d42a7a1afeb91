"""The centres of many K-means starts, side by side in the lanes of vectors."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import (
    aligned_zeros,
    fill,
    load,
)
from splitweight.clusterers.rows import Floats, Rows

W = 16  # starts at once
GROUP = 10  # centres in a group, as Ding et al. advise


class State(NamedTuple):
    """The last axis of each array but `row_norms`, `deadline`, `holds` and `clock` is the start."""

    row_norms: Floats
    centers: Floats  # centre, column
    norms: Floats  # centre
    sums: Floats  # centre, column: of the rows that it has
    counts: Floats  # centre
    labels: Floats  # row
    running: Floats  # 1 while a start's centres still move
    clock: Floats  # group: how much any row's lead over these centres can have shrunk so far
    deadline: Floats  # row, group: the clock at which that lead may be gone
    holds: NDArray[np.bool_]  # row, group: has the row's own centre in some start
    nearest: Floats  # group, (first, second): scratch for squared distances


@kernel
def new_state(rows: Rows, k: int) -> State:
    n, d, n_groups = len(rows.starts) - 1, rows.n_columns, -(-k // GROUP)
    row_norms = np.zeros(n)
    for row in range(n):
        norm = 0.0
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            norm += rows.values[entry] ** 2
        row_norms[row] = norm
    labels = aligned_zeros(n * W, np.float64)
    labels[:] = -1
    return State(
        row_norms,
        aligned_zeros(k * d * W, np.float64).reshape(k, d, W),
        aligned_zeros(k * W, np.float64).reshape(k, W),
        aligned_zeros(k * d * W, np.float64).reshape(k, d, W),
        aligned_zeros(k * W, np.float64).reshape(k, W),
        labels.reshape(n, W),
        np.ones(W),
        np.zeros(n_groups),
        np.zeros((n, n_groups)),
        np.zeros((n, n_groups), np.bool_),
        aligned_zeros(n_groups * 2 * W, np.float64),
    )


@inner_kernel
def squared_distance(rows: Rows, state: State, row: int, center: int) -> Any:
    """The squared distance from a row to one centre of every start."""
    dot, base = fill(0.0, W), center * rows.n_columns
    for entry in range(rows.starts[row], rows.starts[row + 1]):
        dot = dot + rows.values[entry] * load(state.centers, (base + rows.columns[entry]) * W, W)
    return load(state.norms, center * W, W) - 2.0 * dot + state.row_norms[row]
