"""Yinyang K-means (Ding et al. 2015) with k-means++, on sparse rows.

All starts run at once, each in one lane of a vector, so the data are read once for all of them.
Yinyang's filters skip a row, or a group of centres for a row, while the centres cannot have
drifted far enough to change its label in any start. The result is that of Lloyd's algorithm.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import (
    bits,
    fill,
    greatest,
    least,
    load,
    maximum,
    minimum,
    store,
    where,
)
from splitweight.clusterers.kmeans.seeding import seed_centers
from splitweight.clusterers.kmeans.state import GROUP, State, W, new_state, squared_distance
from splitweight.clusterers.rows import Floats, Ints, Rows, as_rows

MAX_ITER = 300


class Starts(NamedTuple):
    """The result of each start. `cost` is the inertia."""

    labels: NDArray[np.int32]
    cost: Floats
    centers: Floats
    n_iter: Ints

    @property
    def best(self) -> int:
        """The start with the lowest cost."""
        return int(self.cost.argmin())


def kmeans(
    X: csr_array,
    k: int,
    *,
    rng: np.random.Generator | None = None,
    n_init: int = 10,
    init: Floats | None = None,
    max_iter: int = MAX_ITER,
    tol: float = 1e-4,
) -> Starts:
    """Run K-means from `n_init` k-means++ starts, or from `init` (start, centre, column).

    A start ends when its centres' summed squared shift is at most `tol` times the mean variance
    of the columns, as in scikit-learn.

    >>> X = csr_array([[0.0, 1.0], [0.0, 2.0], [9.0, 0.0]])
    >>> float(kmeans(X, 2, rng=np.random.default_rng(1)).cost.min())
    0.5
    """
    rows = as_rows(X)
    n_starts = n_init if init is None else len(init)
    batches = []
    for first in range(0, n_starts, W):
        used = min(W, n_starts - first)
        state = new_state(rows, k)
        # Spare lanes repeat the batch's starts, and so never hold the others up.
        start_of_lane = np.arange(W) % used
        if init is None:
            draws = np.random.default_rng(rng).random((used, k))
            seed_centers(rows, state, draws[start_of_lane].T.copy())
        else:
            state.centers[:] = init[first + start_of_lane].transpose(1, 2, 0)
        labels, cost, n_iter = _iterate(rows, state, used, max_iter, float(tol))
        batches.append(Starts(labels, cost, state.centers.transpose(2, 0, 1)[:used], n_iter))
    return (
        batches[0]
        if len(batches) == 1
        else Starts(*map(np.concatenate, zip(*batches, strict=True)))
    )


@kernel
def _iterate(
    rows: Rows, state: State, used: int, max_iter: int, tol: float
) -> tuple[NDArray[np.int32], Floats, Ints]:
    """Lloyd's steps until every start has ended; then labels, inertia and steps taken."""
    n, (k, d, _) = len(state.row_norms), state.centers.shape
    drifts = np.empty((k, W))
    _move_centers(state, drifts)  # no centre has rows yet, so this only sets the norms
    _assign(rows, state)

    total = state.row_norms.sum()
    variance = total / n
    for column in range(d):
        variance -= (state.sums[:, column, 0].sum() / n) ** 2
    n_iter = np.zeros(W, np.int64)
    while state.running.any():
        _refill_empty(rows, state)
        _move_centers(state, drifts)
        for start in range(W):
            n_iter[start] += int(state.running[start])
            if (
                drifts[:, start].sum() <= tol * max(variance, 0) / max(d, 1)
                or n_iter[start] >= max_iter
            ):
                state.running[start] = 0
        _advance_clock(state, np.sqrt(drifts))
        _assign(rows, state)

    cost = fill(total, W)
    for center in range(k):
        cost = cost + load(state.counts, center * W, W) * load(state.norms, center * W, W)
        for at in range(center * d * W, (center + 1) * d * W, W):
            cost = cost - 2.0 * load(state.sums, at, W) * load(state.centers, at, W)
    inertia = np.empty(W)
    store(inertia, 0, maximum(cost, 0.0))
    labels = np.empty((used, n), np.int32)
    for row in range(n):
        for start in range(used):
            labels[start, row] = state.labels[row, start]
    return labels, inertia[:used], n_iter[:used]


@inner_kernel
def _assign(rows: Rows, state: State) -> None:
    """Give each row its nearest centre."""
    k, n_groups = len(state.centers), len(state.clock)
    ended = where(load(state.running, 0, W) == 0.0, np.inf, 0.0)
    for row in range(len(state.row_norms)):
        due = False
        for group in range(n_groups):
            due |= state.deadline[row, group] <= state.clock[group]
        if not due:  # the global filter
            continue

        best, label = fill(np.inf, W), fill(0.0, W)
        for group in range(n_groups):
            if _skips(state, row, group):
                continue
            first = second = fill(np.inf, W)
            for center in range(group * GROUP, min(k, (group + 1) * GROUP)):
                distance = squared_distance(rows, state, row, center)
                label = where(distance < best, center, label)
                best = minimum(best, distance)
                second = minimum(second, maximum(first, distance))
                first = minimum(first, distance)
            store(state.nearest, 2 * group * W, first)
            store(state.nearest, (2 * group + 1) * W, second)

        for group in range(n_groups):
            if _skips(state, row, group):
                continue
            first = load(state.nearest, 2 * group * W, W)
            own = where(label < group * GROUP, np.inf, label) < (group + 1) * GROUP
            rival = where(own, load(state.nearest, (2 * group + 1) * W, W), first)
            # The lead is at least (rival - best) / (2 sqrt(rival)), which takes fewer roots.
            rival = minimum(maximum(rival, 1e-300), 1e150)
            lead = maximum(rival - maximum(best, 0.0), 0.0)
            squared = least(lead * lead / rival + ended)
            state.deadline[row, group] = state.clock[group] + 0.499 * np.sqrt(squared)
            state.holds[row, group] = bits(own) != 0
        _relabel(rows, state, row, label)


@inner_kernel
def _skips(state: State, row: int, group: int) -> bool:
    """The group filter."""
    return state.deadline[row, group] > state.clock[group] and not state.holds[row, group]


@inner_kernel
def _relabel(rows: Rows, state: State, row: int, label: Any) -> None:
    old = load(state.labels, row * W, W)
    if not bits(old != label):
        return
    store(state.labels, row * W, label)
    for center in range(len(state.centers)):
        gain = where(label == center, 1.0, 0.0) - where(old == center, 1.0, 0.0)
        if bits(gain != 0.0):
            store(state.counts, center * W, load(state.counts, center * W, W) + gain)
            for entry in range(rows.starts[row], rows.starts[row + 1]):
                at = (center * rows.n_columns + rows.columns[entry]) * W
                store(state.sums, at, load(state.sums, at, W) + gain * rows.values[entry])


@kernel
def _refill_empty(rows: Rows, state: State) -> None:
    """Give a centre without rows the row that is farthest from its own, as scikit-learn does."""
    n, k = len(state.row_norms), len(state.centers)
    running = load(state.running, 0, W)
    for empty in range(k):
        needy = where(load(state.counts, empty * W, W) == 0.0, running, 0.0)
        if not bits(needy == 1.0):
            continue
        farthest, pick = fill(0.0, W), fill(-1.0, W)
        for row in range(n):
            label = load(state.labels, row * W, W)
            for center in range(k):
                # A row that is alone, or apart from its centre by rounding only, stays.
                shared = where(load(state.counts, center * W, W) > 1.0, needy, 0.0)
                distance = squared_distance(rows, state, row, center) - 1e-12 * state.row_norms[row]
                distance = where(label == center, distance * shared, 0.0)
                pick = where(farthest < distance, row, pick)
                farthest = maximum(farthest, distance)
        for row in range(n):
            if bits(pick == row):
                _relabel(
                    rows, state, row, where(pick == row, empty, load(state.labels, row * W, W))
                )
                state.deadline[row] = 0


@inner_kernel
def _move_centers(state: State, drifts: Floats) -> None:
    """Move each centre to the mean of its rows, and record how far, squared."""
    k, d, _ = state.centers.shape
    for center in range(k):
        count = load(state.counts, center * W, W)
        moves = count * load(state.running, 0, W) > 0.0
        share = 1.0 / count
        norm = drift = fill(0.0, W)
        for at in range(center * d * W, (center + 1) * d * W, W):
            old = load(state.centers, at, W)
            new = where(moves, load(state.sums, at, W) * share, old)
            store(state.centers, at, new)
            norm = norm + new * new
            drift = drift + (new - old) * (new - old)
        store(state.norms, center * W, norm)
        store(drifts, center * W, drift)


@inner_kernel
def _advance_clock(state: State, drifts: Floats) -> None:
    """A lead shrinks by at most the drift of the rival plus the largest drift of another centre."""
    first = second = fill(0.0, W)
    for center in range(len(drifts)):
        drift = load(drifts, center * W, W)
        second = maximum(second, minimum(first, drift))
        first = maximum(first, drift)
    for group in range(len(state.clock)):
        shrink = 0.0
        for center in range(group * GROUP, min(len(drifts), (group + 1) * GROUP)):
            drift = load(drifts, center * W, W)
            shrink = max(shrink, greatest(drift + where(drift == first, second, first)))
        state.clock[group] += shrink
