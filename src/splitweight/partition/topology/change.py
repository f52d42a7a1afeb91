"""How much the sites for two resolutions of a quartet change in proportion."""

import numpy as np
from scipy.special import xlogy

from splitweight._compiled.jit import kernel
from splitweight.partition.logdet import Floats, Indices
from splitweight.partition.strata import Permutations, draws
from splitweight.partition.topology.patterns import Counts


def g_statistic(one: Counts, other: Counts) -> Floats:
    """Twice the log likelihood ratio of 2 x 2 tables, whose rows are the last axes of these."""

    def fit(row: Counts) -> Floats:
        return xlogy(row, row / np.maximum(row.sum(axis=-1, keepdims=True), 1)).sum(axis=-1)

    return 2 * (fit(one) + fit(other) - fit(one + other))


def largest_changes(votes: Counts, spans: Indices, orders: Indices) -> Floats:
    """For each order of the units and each span of it, the largest G against the other units.

    `votes` is units by quartets by two resolutions, and a span is a start and a stop.
    """
    n = np.arange(votes.sum(axis=(0, 2)).max() + 1)
    return _largest(np.ascontiguousarray(votes), spans, orders, xlogy(n, n))


def null_changes(votes: Counts, spans: Indices, permutations: Permutations) -> Floats:
    """The largest G of any quartet and span, in each permutation of the units."""
    alike, every = np.zeros(len(votes), np.int64), np.ones(len(votes), bool)
    orders = draws(alike, every, permutations, batch=100)
    return np.concatenate([largest_changes(votes, spans, each).max(axis=1) for each in orders])


@kernel
def _largest(votes: Counts, spans: Indices, orders: Indices, n_log_n: Floats) -> Floats:
    flat = votes.reshape(len(votes), -1)
    before = np.zeros((len(votes) + 1, flat.shape[1]), np.uint32)
    largest = np.zeros((len(orders), len(spans)))
    for row, order in enumerate(orders):
        for place, unit in enumerate(order):
            for cell in range(flat.shape[1]):
                before[place + 1, cell] = before[place, cell] + flat[unit, cell]
        for span, (start, stop) in enumerate(spans):
            low, high, best = before[start], before[stop], 0.0
            for cell in range(0, flat.shape[1], 2):
                all_a, all_b = before[-1, cell], before[-1, cell + 1]
                a, b = high[cell] - low[cell], high[cell + 1] - low[cell + 1]
                c, d = all_a - a, all_b - b
                cells = n_log_n[a] + n_log_n[b] + n_log_n[c] + n_log_n[d] + n_log_n[all_a + all_b]
                margins = n_log_n[a + b] + n_log_n[c + d] + n_log_n[all_a] + n_log_n[all_b]
                best = max(best, cells - margins)
            largest[row, span] = 2 * best
    return largest
