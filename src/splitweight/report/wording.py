"""The answer in words."""

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.result import ClusterResult, Evidence, GroupTest
from splitweight.io.words import counted


def headline(result: ClusterResult) -> str:
    """The answer in a sentence."""
    sizes = [len(cluster.members) for cluster in result.clusters]
    n, supported = len(result.labels), result.evidence.supported_k
    if n == 1:
        return "There is only one tree, and so nothing to cluster."
    aside = n - sum(sizes)
    trees = f"Of {n:,} trees, {n - aside:,}" if aside else f"The {n:,} trees"
    if len(sizes) > 6:
        groups = f"{len(sizes)} clusters of {sizes[-1]:,} to {sizes[0]:,}"
    else:
        groups = (
            f"{len(sizes)} clusters of {', '.join(f'{n:,}' for n in sizes[:-1])} and {sizes[-1]:,}"
        )

    if not result.evidence.tests:
        how = "stay together" if result.k == 1 else f"were divided into {groups}"
        answer = f"{trees} {how}, but are too few to test for more than one history"
    elif result.k != supported:
        how = "kept together" if result.k == 1 else f"divided into {groups}"
        answer = f"{trees} were {how}, but the evidence supports {counted(supported, 'cluster')}"
    elif result.k == 1:
        answer = f"{trees} form one cluster, with no clear sign of a second history"
    else:
        answer = f"{trees} fall into {groups}"
    return answer + (f"; {aside:,} {'was' if aside == 1 else 'were'} set aside." if aside else ".")


def verdict(test: GroupTest, evidence: Evidence) -> str:
    """Whether a group divides or, if it holds together, the first reason why."""
    if test.divides:
        return "divides"
    if test.p_value > evidence.max_p_value:
        return "holds: not significant"
    if test.effect < evidence.min_effect:
        return "holds: small effect"
    return f"holds: {test.objection}"


def neighbour_agreement(labels: NDArray[np.int64]) -> tuple[float, float]:
    """How often a clustered tree is in the cluster of the next one, and how often in a shuffle.

    >>> neighbour_agreement(np.array([1, 1, 1, 0, 2, 2, 2]))
    (0.8, 0.4)
    """
    kept = labels[labels > 0]
    sizes, pairs = np.bincount(kept), max(len(kept) - 1, 1)
    observed = np.count_nonzero(kept[1:] == kept[:-1]) / pairs
    return float(observed), float(sizes @ (sizes - 1) / (len(kept) * pairs))
