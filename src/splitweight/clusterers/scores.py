"""How well labels match the truth. This is the only place that sees true labels."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from splitweight._compiled.jit import kernel
from splitweight.clusterers.rows import Ints


@kernel
def contingency(truth: NDArray[np.integer], labels: NDArray[np.integer]) -> Ints:
    """Counts of rows by true group and by label. The first column counts noise, labelled -1."""
    if len(truth) != len(labels) or truth.min() < 0 or labels.min() < -1:
        raise ValueError("expected a group from 0 and a label from -1 for each row")
    table = np.zeros((truth.max() + 1, labels.max() + 2), np.int64)
    for row in range(len(truth)):
        table[truth[row], labels[row] + 1] += 1
    return table


def accuracy(table: Ints) -> float:
    """The share of rows that the best one-to-one matching gets right. Noise is never right.

    >>> accuracy(contingency(np.array([0, 0, 1, 1]), np.array([1, 1, 1, 0])))
    0.75
    """
    clusters = table[:, 1:]
    return float(clusters[linear_sum_assignment(clusters, maximize=True)].sum() / table.sum())


def adjusted_rand_index(table: Ints) -> float:
    """Hubert and Arabie's index, from a table that scikit-learn would take 1 ms to build again."""
    cells = table.tolist()
    both = sum(_pairs(count) for row in cells for count in row)
    true, found = (
        sum(_pairs(sum(row)) for row in cells),
        sum(_pairs(sum(c)) for c in zip(*cells, strict=True)),
    )
    chance = true * found / max(_pairs(sum(map(sum, cells))), 1)
    most = (true + found) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)


def _pairs(count: int) -> int:
    return count * (count - 1) // 2
