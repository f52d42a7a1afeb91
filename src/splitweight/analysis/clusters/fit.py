"""One run of the chosen method."""

from collections.abc import Callable

import numpy as np

from splitweight.analysis.linalg import Labels, by_size
from splitweight.analysis.options import Options
from splitweight.analysis.prepare import Reasons
from splitweight.analysis.sampling import Indices
from splitweight.analysis.screen import smallest_cluster
from splitweight.analysis.space import Space

MAX_REFITS = 20


def fit(
    space: Space, trees: Indices, *, k: int, options: Options, rng: np.random.Generator
) -> Labels:
    """The clusters of some core trees, largest first."""
    if k == 1 and not options.clusterer.finds_k:
        return np.zeros(len(trees), dtype=np.intp)
    if options.is_recommended:
        return space.divide(trees, k, rng)
    # Imported here: scikit-learn takes a second to load, and the default has no need of it.
    from splitweight.analysis.clusters.methods import run_method

    return by_size(run_method(space.rows(trees), k, options, int(rng.integers(2**31))))


def without_small_clusters(
    trees: Indices, labels: Labels, refit: Callable[[Indices], Labels], options: Options
) -> tuple[Labels, Reasons]:
    """Set aside each cluster of a very few trees, and cluster the rest again."""
    smallest = min(smallest_cluster(len(trees)), len(trees) // (4 * max(labels.max() + 1, 1)))
    labels, reasons = labels.copy(), {}
    for refits_left in range(0 if options.clusterer.finds_k else MAX_REFITS, -1, -1):
        size = np.bincount(labels + 1)[labels + 1]
        small = (size < smallest) & (labels >= 0)
        if not small.any():
            break
        for tree, n in zip(trees[small].tolist(), size[small].tolist(), strict=True):
            group = "alone" if n == 1 else f"in a group of only {n}"
            reasons[tree] = f"outlier: it stands {group}, apart from the other trees"
        labels[small] = -1
        if refits_left and np.count_nonzero(labels >= 0) > len(trees) // 2:
            labels[labels >= 0] = refit(trees[labels >= 0])
    return by_size(labels), reasons
