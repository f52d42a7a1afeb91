"""A Gaussian mixture with diagonal covariances, by EM on sparse rows.

A row's log density is a constant plus a term for each of its non-zero columns, so the zeros cost
nothing. Starts run side by side in the lanes of a vector, a lane taking the next start when its
own has converged. Equal starts run once.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import aligned_zeros, bits, fill, lane, load, maximum, store, where
from splitweight.clusterers.rows import Floats, Ints, Rows, as_rows

W = 8  # starts at once
TILE = 32  # rows at once
_TINY = 10 * np.finfo(np.float64).eps  # the mass of a component without rows


class Mixtures(NamedTuple):
    """The result of each start. `cost` is minus the mean log likelihood."""

    labels: NDArray[np.int32]
    cost: Floats
    weights: Floats
    means: Floats
    variances: Floats
    n_iter: Ints
    converged: NDArray[np.bool_]

    @property
    def best(self) -> int:
        """The start with the highest likelihood."""
        return int(self.cost.argmin())


class _State(NamedTuple):
    """The last axis of each array is the start."""

    weights: Floats  # component
    moments: Floats  # component, column, (mean, variance)
    constants: Floats  # component: the log of weight times density at the origin
    terms: Floats  # component, column, (linear, quadratic): of the log density
    masses: Floats  # component: summed responsibilities
    sums: Floats  # component, column, (of values, of squares): weighted by responsibility
    tile: Floats  # row of the tile, component: log densities, then responsibilities


def gaussian_mixture(
    X: csr_array,
    k: int,
    starts: NDArray[np.int32],
    *,
    max_iter: int = 100,
    tol: float = 1e-3,
    reg_covar: float = 1e-6,
) -> Mixtures:
    """Run EM from each row of labels in `starts`. The options are scikit-learn's.

    `reg_covar` is added to every variance: a split that one component lacks has none of its own.
    """
    rows = as_rows(X)
    distinct, copy_of = _distinct(np.ascontiguousarray(starts, dtype=np.int32), k)
    fits = _fit(rows, k, distinct, max_iter, float(tol), float(reg_covar))
    return Mixtures(*(field[copy_of] for field in fits))


@kernel
def _distinct(starts: NDArray[np.int32], k: int) -> tuple[NDArray[np.int32], Ints]:
    """The different partitions among the starts, and which of them each start is."""
    distinct, copy_of, found = np.empty_like(starts), np.empty(len(starts), np.int64), 0
    for start in range(len(starts)):
        renamed, n_names = np.full(k, -1, np.int32), 0
        for row, label in enumerate(starts[start]):
            if renamed[label] < 0:
                renamed[label] = n_names
                n_names += 1
            distinct[found, row] = renamed[label]
        same = 0
        while (distinct[same] != distinct[found]).any():
            same += 1
        copy_of[start] = same
        found += same == found
    return distinct[:found], copy_of


@kernel
def _fit(
    rows: Rows, k: int, starts: NDArray[np.int32], max_iter: int, tol: float, floor: float
) -> Mixtures:
    """Each pass over the rows is one step of EM in every lane."""
    (n_starts, n), d = starts.shape, rows.n_columns
    state = _State(
        np.zeros((k, W)),
        aligned_zeros(k * d * 2 * W, np.float64).reshape(k, d, 2, W),
        np.zeros((k, W)),
        aligned_zeros(k * d * 2 * W, np.float64).reshape(k, d, 2, W),
        np.zeros((k, W)),
        aligned_zeros(k * d * 2 * W, np.float64).reshape(k, d, 2, W),
        aligned_zeros(TILE * k * W, np.float64).reshape(TILE, k, W),
    )
    fits = Mixtures(
        np.empty_like(starts),
        np.full(n_starts, np.inf),
        np.empty((n_starts, k)),
        np.empty((n_starts, k, d)),
        np.empty((n_starts, k, d)),
        np.zeros(n_starts, np.int64),
        np.zeros(n_starts, np.bool_),
    )
    # In one pass a lane can both label the rows for the start that ends and begin the next.
    running, ending, beginning, begun = np.full(W, -1), np.full(W, -1), np.full(W, -1), 0
    while True:
        for at in range(W):
            beginning[at] = -1
            if running[at] < 0 and begun < n_starts:
                running[at] = beginning[at] = begun
                begun += 1
        if max(running.max(), ending.max()) < 0:
            return fits
        total = np.zeros(W)
        for first in range(0, n, TILE):
            last = min(n, first + TILE)
            _log_densities(rows, state, first, last)
            _write_labels(state, first, last, ending, fits.labels)
            _responsibilities(state, last - first, total)
            _read_labels(state, first, last, beginning, running, starts)
            _accumulate(rows, state, first, last)
        _maximise(state, floor)
        for at, start in enumerate(running):
            ending[at] = -1
            if start < 0 or beginning[at] >= 0:
                continue
            fits.converged[start] = abs(total[at] / n + fits.cost[start]) < tol
            fits.cost[start] = -total[at] / n
            fits.n_iter[start] += 1
            if fits.converged[start] or fits.n_iter[start] == max_iter:
                running[at], ending[at] = -1, start
                _keep(state, at, fits, start)


@inner_kernel
def _keep(state: _State, at: int, fits: Mixtures, start: int) -> None:
    for component in range(len(state.weights)):
        fits.weights[start, component] = state.weights[component, at]
        for column in range(state.moments.shape[1]):
            fits.means[start, component, column] = state.moments[component, column, 0, at]
            fits.variances[start, component, column] = state.moments[component, column, 1, at]


@inner_kernel
def _write_labels(
    state: _State, first: int, last: int, ending: Ints, labels: NDArray[np.int32]
) -> None:
    for at, start in enumerate(ending):
        if start >= 0:
            for row in range(first, last):
                labels[start, row] = lane(_likeliest(state, row - first)[1], at)


@inner_kernel
def _read_labels(
    state: _State, first: int, last: int, beginning: Ints, running: Ints, starts: NDArray[np.int32]
) -> None:
    """A start that begins takes its responsibilities from its labels; an idle lane has none."""
    for at, start in enumerate(beginning):
        if start >= 0 or running[at] < 0:
            for row in range(first, last):
                for component in range(len(state.weights)):
                    state.tile[row - first, component, at] = (
                        start >= 0 and starts[start, row] == component
                    )


@inner_kernel
def _log_densities(rows: Rows, state: _State, first: int, last: int) -> None:
    k = len(state.weights)
    for component in range(k):
        base = component * rows.n_columns
        for row in range(first, last):
            density = load(state.constants, component * W, W)
            for entry in range(rows.starts[row], rows.starts[row + 1]):
                at, value = (base + rows.columns[entry]) * 2 * W, rows.values[entry]
                slope = load(state.terms, at, W) + value * load(state.terms, at + W, W)
                density = density + value * slope
            store(state.tile, ((row - first) * k + component) * W, density)


@inner_kernel
def _likeliest(state: _State, row: int) -> tuple[Any, Any]:
    """The highest log density of a row of the tile, and its component."""
    k = len(state.weights)
    top, label = fill(-np.inf, W), fill(0.0, W)
    for component in range(k):
        density = load(state.tile, (row * k + component) * W, W)
        label = where(top < density, component, label)
        top = maximum(top, density)
    return top, label


@inner_kernel
def _responsibilities(state: _State, n_rows: int, total: Floats) -> None:
    """Turn the tile's log densities into responsibilities, and add its log likelihood to total."""
    step = len(state.weights) * W
    tops, product = fill(0.0, W), fill(1.0, W)
    for row in range(n_rows):
        top, _ = _likeliest(state, row)
        tops = tops + top
        for at in range(row * step, (row + 1) * step, W):
            store(state.tile, at, load(state.tile, at, W) - top)
    for at in range(0, n_rows * step, W):
        store(state.tile, at, _exp(load(state.tile, at, W)))
    for row in range(n_rows):
        summed = fill(0.0, W)
        for at in range(row * step, (row + 1) * step, W):
            summed = summed + load(state.tile, at, W)
        product, share = product * summed, 1.0 / summed  # one logarithm for the whole tile
        for at in range(row * step, (row + 1) * step, W):
            store(state.tile, at, load(state.tile, at, W) * share)
    for start in range(W):
        total[start] += lane(tops, start) + np.log(lane(product, start))


@inner_kernel
def _exp(x: Any) -> Any:
    """exp(x) for x <= 0, to 1e-13: a Taylor series at x / 256, squared eight times."""
    small, power = maximum(x, -64.0) * (1 / 256), fill(1 / 479001600, W)
    for factorial in (39916800, 3628800, 362880, 40320, 5040, 720, 120, 24, 6, 2, 1, 1):
        power = power * small + 1 / factorial
    for _ in range(8):
        power = power * power
    return where(x < -64.0, 0.0, power)


@inner_kernel
def _accumulate(rows: Rows, state: _State, first: int, last: int) -> None:
    k = len(state.weights)
    for component in range(k):
        base, mass = component * rows.n_columns, load(state.masses, component * W, W)
        for row in range(first, last):
            share = load(state.tile, ((row - first) * k + component) * W, W)
            if not bits(share != 0.0):
                continue
            mass = mass + share
            for entry in range(rows.starts[row], rows.starts[row + 1]):
                at, value = (base + rows.columns[entry]) * 2 * W, rows.values[entry]
                part = share * value
                store(state.sums, at, load(state.sums, at, W) + part)
                store(state.sums, at + W, load(state.sums, at + W, W) + part * value)
        store(state.masses, component * W, mass)


@inner_kernel
def _maximise(state: _State, floor: float) -> None:
    """Set the parameters from the sums, and clear the sums."""
    k, d = state.moments.shape[:2]
    all_mass = fill(_TINY * k, W)
    for component in range(k):
        all_mass = all_mass + load(state.masses, component * W, W)
    for component in range(k):
        mass = load(state.masses, component * W, W) + _TINY
        weight = mass / all_mass
        store(state.weights, component * W, weight)
        store(state.masses, component * W, fill(0.0, W))
        for start in range(W):
            state.constants[component, start] = np.log(lane(weight, start)) - d / 2 * np.log(
                2 * np.pi
            )

        share, offset, product = 1.0 / mass, fill(0.0, W), fill(1.0, W)
        for column in range(d):
            at = (component * d + column) * 2 * W
            mean = load(state.sums, at, W) * share
            variance = maximum(load(state.sums, at + W, W) * share - mean * mean, 0.0) + floor
            precision = 1.0 / variance
            store(state.moments, at, mean)
            store(state.moments, at + W, variance)
            store(state.terms, at, mean * precision)
            store(state.terms, at + W, -0.5 * precision)
            store(state.sums, at, fill(0.0, W))
            store(state.sums, at + W, fill(0.0, W))
            offset, product = offset + mean * mean * precision, product * variance
            # Take logarithms only when the product of the variances nears the ends of a float.
            if bits(product < 1e-100) | bits(product > 1e100) or column == d - 1:
                for start in range(W):
                    state.constants[component, start] -= np.log(lane(product, start)) / 2
                product = fill(1.0, W)
        store(
            state.constants, component * W, load(state.constants, component * W, W) - 0.5 * offset
        )
