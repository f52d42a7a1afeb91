"""The answer in words."""

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.result import ClusterResult, Evidence, GroupTest, Move
from splitweight.io.words import counted, p_equals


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

    if not result.evidence.tests and supported == 1:
        how = "stay together" if result.k == 1 else f"were divided into {groups}"
        answer = f"{trees} {how}, but are too few to test for more than one history"
    elif result.k != supported:
        how = "kept together" if result.k == 1 else f"divided into {groups}"
        answer = f"{trees} were {how}, but the evidence supports {counted(supported, 'cluster')}"
    elif result.k == 1:
        answer = f"{trees} form one cluster"
        answer += "" if result.moves else ", with no clear sign of a second history"
    else:
        answer = f"{trees} fall into {groups}"
    return answer + (f"; {aside:,} {'was' if aside == 1 else 'were'} set aside." if aside else ".")


def on_moves(result: ClusterResult) -> list[str]:
    """A sentence for each move, or one for how small a move could have been seen."""
    if result.moves:
        return [f"{statement(move)} ({_grounds(move)})." for move in result.moves]
    if len(result.labels) == 1:
        return []
    where = (
        "No move was found"
        if result.evidence.supported_k == 1
        else "No move from cluster 1 was found"
    )
    if result.visible_share >= 0.5:
        return [f"{where}, but these loci are too few or too discordant to show one."]
    return [
        f"{where}. One across a typical edge would likely have shown in "
        f"{_hundredths(result.visible_share)}% of loci or more."
    ]


def statement(move: Move) -> str:
    """Such as "In 20% of loci (17 to 23) LCA groups with LLY"."""
    share, low, high = map(_hundredths, (move.share, move.share_low, move.share_high))
    ends = [move.taxa, move.towards]
    one, other = ends if move.directed else sorted(ends, key=len)
    verb = "groups" if len(one) == 1 else "group"
    return f"In {share}% of loci ({low} to {high}) {_clade(one)} {verb} with {_clade(other)}"


def _grounds(move: Move) -> str:
    direction = "in this direction" if move.directed else "which of the two moved cannot be told"
    return f"{p_equals(move.p_value)}; {direction}"


def _clade(taxa: tuple[str, ...]) -> str:
    *first, last = taxa if len(taxa) <= 4 else (*taxa[:3], f"{len(taxa) - 3:,} more")
    return f"{', '.join(first)} and {last}" if first else last


def _hundredths(share: float) -> str:
    return f"{100 * share:.2g}" if 0 < share < 0.02 else f"{100 * share:.0f}"


def verdict(test: GroupTest, evidence: Evidence) -> str:
    """Whether a group divides or, if it holds together, the first reason why."""
    if test.divides:
        return "divides"
    if test.p_value > evidence.max_p_value:
        return "holds: not significant"
    if test.purity < evidence.min_purity:
        return "holds: much of it is sorting"
    if test.separation < evidence.min_separation:
        return "holds: the groups overlap"
    return "holds: a part is like another cluster"


def neighbour_agreement(labels: NDArray[np.int64]) -> tuple[float, float]:
    """How often a clustered tree is in the cluster of the next one, and how often in a shuffle.

    >>> neighbour_agreement(np.array([1, 1, 1, 0, 2, 2, 2]))
    (0.8, 0.4)
    """
    kept = labels[labels > 0]
    sizes, pairs = np.bincount(kept), max(len(kept) - 1, 1)
    observed = np.count_nonzero(kept[1:] == kept[:-1]) / pairs
    return float(observed), float(sizes @ (sizes - 1) / (len(kept) * pairs))
