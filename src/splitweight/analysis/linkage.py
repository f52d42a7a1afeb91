"""What loci are worth when they are copies, windows along a genome, or samples of one chain."""

import numpy as np
from numpy.typing import NDArray
from scipy.fft import next_fast_len
from scipy.sparse import csr_array

from splitweight.analysis.linalg import Floats, Labels
from splitweight.trees.splits import Splits

MIN_CORRELATION = 0.05  # neighbours that are less alike than this count as independent
_LONG_RUN = 5
_NEARBY = 4
_SKETCH = 64


def find_copies(splits: Splits) -> NDArray[np.bool_]:
    """The trees that repeat an earlier one, edge lengths and all.

    Only measured lengths can tell: equal topologies are ordinary, and so are lengths of 1.
    """
    weights, rng = splits.weights, np.random.default_rng(0)
    _, first, earlier = np.unique(weights @ rng.random(weights.shape[1]), True, True)
    copies = np.zeros(weights.shape[0], bool)
    for tree in first[np.bincount(earlier) > 1]:
        lengths = weights.data[slice(*weights.indptr[tree : tree + 2])]
        if (
            np.isfinite(lengths).all()
            and 2 * len(np.unique(lengths)) > len(lengths)
            and (lengths % 1).any()
        ):
            copies[np.flatnonzero(earlier == earlier[tree])[1:]] = True
    return copies


def sketch(rows: csr_array) -> Floats:
    """The rows in a few random directions, which keep their distances well enough."""
    return rows @ np.random.default_rng(0).standard_normal((rows.shape[1], _SKETCH))


def are_linked(points: Floats, fine_groups: Labels) -> bool:
    """Whether neighbours are alike even within many small groups, or all those groups are runs.

    A file of a few histories, one after the other, is neither.
    """
    n_runs = 1 + int(np.count_nonzero(np.diff(fine_groups)))
    return trees_per_locus(points, fine_groups) > 1 or len(points) >= _LONG_RUN * n_runs


def trees_per_locus(points: Floats, labels: Labels) -> float:
    """How many neighbouring trees are worth one independent locus.

    It is measured within clusters, so that a file sorted by history, or a supergene, is no linkage.
    Of the clusters, that of the median tree decides.
    """
    sizes = np.bincount(labels)
    spans = np.array([_correlation_span(points[labels == k]) for k in range(len(sizes))])
    return float(np.quantile(spans, 0.5, weights=sizes, method="inverted_cdf"))


def trees_per_locus_outside_a_block(points: Floats, labels: Labels) -> float:
    """The same without the fifth of the trees that adds most, as one introgressed block would."""
    tenth = np.arange(len(points)) * 10 // len(points)
    outside = ((tenth < first) | (tenth > first + 1) for first in range(9))
    return min(trees_per_locus(points[rest], labels[rest]) for rest in outside)


def trees_per_locus_nearby(points: Floats) -> float:
    """From how much more alike the nearest trees are than the next, which no long run changes."""
    if len(correlation := autocorrelation(points)) < 10 * _NEARBY:
        return 1.0
    excess = correlation[:_NEARBY] - correlation[_NEARBY : 2 * _NEARBY].mean()
    is_clear = excess[0] > max(MIN_CORRELATION, 2 / np.sqrt(len(points)))
    return float(1 + 2 * excess.clip(0).sum()) if is_clear else 1.0


def autocorrelation(points: Floats) -> Floats:
    """Of the rows, from lag 1; nothing if they are all alike."""
    if len(points) < 3 or np.allclose(points, points[0]):
        return np.zeros(0)
    size = next_fast_len(2 * len(points), real=True)
    spectrum = np.abs(np.fft.rfft(points - points.mean(axis=0), size, axis=0)) ** 2
    products = np.fft.irfft(spectrum.sum(axis=1), size)[: len(points)]
    return products[1:] / products[0]


def _correlation_span(points: Floats) -> float:
    """One, and twice the sum of the rows' autocorrelations until these die away."""
    correlation = np.append(autocorrelation(points), 0)
    return float(1 + 2 * correlation[: (correlation < MIN_CORRELATION).argmax()].sum())
