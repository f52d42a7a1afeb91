"""How much the sites for two resolutions of a quartet change in proportion."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from splitweight._compiled.jit import kernel
from splitweight._compiled.threads import in_order
from splitweight.partition.logdet import Floats, Indices
from splitweight.partition.strata import Permutations, draws
from splitweight.partition.topology.patterns import Counts


def g_statistic(one: Counts, other: Counts) -> Floats:
    """Twice the log likelihood ratio of 2 x 2 tables, whose rows are the last axes of these."""

    def fit(row: Counts) -> Floats:
        return xlogy(row, row / np.maximum(row.sum(axis=-1, keepdims=True), 1)).sum(axis=-1)

    return 2 * (fit(one) + fit(other) - fit(one + other))


def span_changes(votes: Counts, spans: Indices) -> Floats:
    """For each span of units, the largest G of any quartet against the other units.

    `votes` is units by quartets by two resolutions, and a span is a start and a stop.
    """
    return _in_orders(votes, spans)(np.arange(len(votes))[None])[0]


def null_changes(votes: Counts, spans: Indices, permutations: Permutations) -> Floats:
    """The largest of these in each permutation of the units."""
    is_reached = np.arange(len(votes)) < spans.max()
    orders = draws(np.zeros(len(votes), np.int64), is_reached, permutations, batch=100)
    return np.vstack([*in_order(_in_orders(votes, spans), orders)]).max(axis=1)


def _in_orders(votes: Counts, spans: Indices) -> Callable[[Indices], Floats]:
    votes = np.ascontiguousarray(votes)
    totals = votes.sum(axis=0)
    n = np.arange(totals.sum(axis=1).max() + 1)
    return partial(_largest, votes, totals.astype(np.uint32), spans, xlogy(n, n))


@kernel
def _largest(
    votes: Counts, totals: NDArray[np.uint32], spans: Indices, n_log_n: Floats, orders: Indices
) -> Floats:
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
                all_a, all_b = totals[cell // 2, 0], totals[cell // 2, 1]
                a, b = high[cell] - low[cell], high[cell + 1] - low[cell + 1]
                c, d = all_a - a, all_b - b
                cells = n_log_n[a] + n_log_n[b] + n_log_n[c] + n_log_n[d] + n_log_n[all_a + all_b]
                margins = n_log_n[a + b] + n_log_n[c + d] + n_log_n[all_a] + n_log_n[all_b]
                best = max(best, cells - margins)
            largest[row, span] = 2 * best
    return largest
