"""k-means++ (Arthur and Vassilvitskii 2007) for all starts at once."""

import numpy as np

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.simd import (
    fill,
    load,
    maximum,
    minimum,
    store,
    where,
)
from splitweight.clusterers.kmeans.state import GROUP, State, W, squared_distance
from splitweight.clusterers.rows import Floats, Ints, Rows


@kernel
def seed_centers(rows: Rows, state: State, draws: Floats) -> None:
    """k-means++: pick each next centre with odds by squared distance to the nearest so far."""
    n, k = len(state.row_norms), len(draws)
    closest = state.labels  # not yet in use
    closest[:] = np.inf
    picks = np.empty((k, W))
    store(picks, 0, load(draws, 0, W) * n)
    for center in range(k):
        for start in range(W):
            _set_center(rows, state, center, start, min(int(picks[center, start]), n - 1))
        if center == k - 1:
            break
        total = fill(0.0, W)
        for row in range(n):
            nearer = minimum(load(closest, row * W, W), squared_distance(rows, state, row, center))
            store(closest, row * W, maximum(nearer, 0.0))
            total = total + maximum(nearer, 0.0)
        target = total * load(draws, (center + 1) * W, W)
        passed = pick = fill(0.0, W)
        for row in range(n):
            passed = passed + load(closest, row * W, W)
            pick = pick + where(passed <= target, 1.0, 0.0)
        store(picks, (center + 1) * W, pick)
    closest[:] = -1
    if k > GROUP:
        _group_centers(rows, state, np.minimum(picks, n - 1).astype(np.int64))


@kernel
def _group_centers(rows: Rows, state: State, picks: Ints) -> None:
    """Reorder each start's centres by their nearest pivot, so that a group lies close together."""
    k, n_groups = len(picks), len(state.clock)
    pivot, nearest = np.zeros((W, k), np.int64), np.full((W, k), np.inf)
    for group in range(n_groups):
        for center in range(k):
            store(state.nearest, 0, squared_distance(rows, state, picks[group, 0], center))
            for start in range(W):
                if state.nearest[start] < nearest[start, center]:
                    nearest[start, center], pivot[start, center] = state.nearest[start], group
    state.centers[:] = 0
    for start in range(W):
        center = 0
        for group in range(n_groups):
            for old in range(k):
                if pivot[start, old] == group:
                    _set_center(rows, state, center, start, picks[old, start])
                    center += 1


@inner_kernel
def _set_center(rows: Rows, state: State, center: int, start: int, row: int) -> None:
    for entry in range(rows.starts[row], rows.starts[row + 1]):
        state.centers[center, rows.columns[entry], start] = rows.values[entry]
    state.norms[center, start] = state.row_norms[row]
