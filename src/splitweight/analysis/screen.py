"""The second stage: outliers are set aside."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.options import Options
from splitweight.analysis.prepare import Prepared, Reasons
from splitweight.analysis.sampling import Indices
from splitweight.trees.quartets import States, agreements, blocks
from splitweight.trees.splits import Splits

MIN_TREES_FOR_OUTLIERS = 20
LONG_EDGE_FACTOR = 2
NEIGHBOURS = 4
REFERENCE_TREES = 500
MIN_USUAL_AGREEMENT = 0.1  # below this no tree has close neighbours


@dataclass(frozen=True, eq=False)
class Screened:
    """The trees to cluster, and why the others are set aside: `loners` for their topology."""

    kept: Indices
    reasons: Reasons
    loners: Indices


def screen(prepared: Prepared, options: Options, rng: np.random.Generator) -> Screened:
    loners: Reasons = {}
    long: Reasons = {}
    if not options.keep_outliers:
        usable, n_tips = prepared.without(prepared.unusable), prepared.present.sum(axis=1)
        loners = _loners(prepared.states, usable, rng)
        long = _long_edges(prepared.all_splits, usable, n_tips)
    reasons = prepared.unusable | loners | long
    return Screened(prepared.without(reasons), reasons, np.array(sorted(loners.keys() - long), int))


def _long_edges(splits: Splits, usable: NDArray[np.intp], n_tips: NDArray[np.intp]) -> Reasons:
    """Trees with an edge longer than all their others together, where that is far from usual."""
    weights = splits.weights
    filled = np.flatnonzero(np.diff(weights.indptr))
    longest, total = np.zeros((2, weights.shape[0]))
    longest[filled] = np.maximum.reduceat(weights.data, weights.indptr[filled])
    total[filled] = np.add.reduceat(weights.data, weights.indptr[filled])
    measured = usable[total[usable] > 0]
    if len(measured) < MIN_TREES_FOR_OUTLIERS:
        return {}
    rest = np.maximum(total - longest, 1e-12 * total)[measured]
    # Against the mean of the other edges, so that small trees do not stand out.
    excess = longest[measured] / rest * (2 * n_tips[measured] - 4)
    unusual = excess > LONG_EDGE_FACTOR * np.quantile(excess, 0.9, method="lower")
    # A locus with a few substitutions also has all its length on one edge.
    long = longest[measured] > np.maximum(rest, 2 * np.median(total[measured]))
    reasons = {}
    for tree in measured[long & unusual].tolist():
        entries = slice(*weights.indptr[tree : tree + 2])
        column = weights.indices[entries][[weights.data[entries].argmax()]]
        side = [splits.taxa[i] for i in np.flatnonzero(splits.members(column))]
        named = ", ".join(side[:3]) + (f" and {len(side) - 3} more" if len(side) > 3 else "")
        share = longest[tree] / total[tree]
        reasons[tree] = f"outlier: the edge to {named} is {share:.0%} of the tree's length"
    return reasons


def _loners(states: States, usable: NDArray[np.intp], rng: np.random.Generator) -> Reasons:
    """Trees whose nearest neighbours agree with them less than half as well as is usual."""
    if len(usable) < MIN_TREES_FOR_OUTLIERS:
        return {}
    reference = rng.choice(usable, min(len(usable), REFERENCE_TREES), replace=False)
    closeness = _closeness(states, usable, reference)
    usual = np.quantile(closeness, 0.25)
    if usual < MIN_USUAL_AGREEMENT:
        return {}
    # A rare topology may be missing from the sample, so the suspects meet all the trees.
    suspects = usable[closeness < usual / 2]
    reason = "outlier: its topology is unlike nearly all the others"
    return dict.fromkeys(
        suspects[_closeness(states, suspects, usable) < usual / 2].tolist(), reason
    )


def _closeness(states: States, trees: Indices, others: Indices) -> NDArray[np.float32]:
    """Each tree's agreement with its few closest among the others, of which it may be one."""
    n_closest = 1 + min(len(others) // 15, NEIGHBOURS)
    closest = np.full((len(trees), n_closest), -np.inf, np.float32)
    for part in blocks(others) if len(trees) else ():
        found = [
            np.partition(block, -min(n_closest, len(part)))[:, -n_closest:]
            for block in agreements(states, trees, part)
        ]
        closest = np.sort(np.hstack([closest, np.vstack(found)]))[:, -n_closest:]
    return closest[:, 0]


def smallest_cluster(n_trees: int) -> int:
    """The size below which a group of trees counts as outliers.

    >>> [smallest_cluster(n) for n in (10, 30, 300, 3000)]
    [1, 3, 5, 30]
    """
    return max(1 + min(n_trees // 15, NEIGHBOURS), n_trees // 100)
