"""The answer in words."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.loci.positions import position_titles
from splitweight.analysis.result import Association, ClusterResult, Evidence, GroupTest, Move
from splitweight.io.words import counted, listed, p_equals

CLOSE_MOVE, CLOSE_TEST = 0.01, 0.1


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


def on_loci(result: ClusterResult) -> list[str]:
    """Where the histories lie, what they go with, and whether MCMC runs mix."""
    subjects = {f"move_{move.move}": pairing(move) for move in result.moves}
    subjects |= {f"cluster_{k}": f"Cluster {k}" for k in range(1 + (result.k < 3), result.k + 1)}
    lines = [line for item in subjects.items() for line in _main_region(result, *item)]
    if not subjects:
        subjects = {name: history_title(result, name) for name in result.histories}
    places = position_titles(result.loci.columns)
    for column, found in groupby(result.associations, lambda each: each.column):
        # A coordinate, or a name for the topology, is no news.
        is_trivial = column in places.values() or "topolog" in column.lower()
        clear = [each for each in found if each.history in subjects and each.p_value <= 0.05]
        if clear and (column == places.get("chromosome") or not is_trivial):
            best = min(clear, key=lambda each: (not each.history.startswith("move"), each.p_value))
            lines.append(f"{subjects[best.history]} is {_relation(best, not is_trivial)}.")
    for runs in result.mixing:
        verdict = "mix, as far as these samples can tell" if runs.mix else "do not mix"
        lines.append(
            f"The MCMC runs {listed(runs.runs, 4)} {verdict}: a split's frequency differs by up to "
            f"{runs.difference:.2f} ({p_equals(runs.p_value)}), and by a standard deviation of "
            f"{runs.deviation:.3f} on average."
        )
    return lines


def _main_region(result: ClusterResult, history: str, subject: str) -> list[str]:
    own = [region for region in result.regions if region.history == history]
    longest = max(own, key=lambda region: region.n_loci, default=None)
    if not longest or longest.n_loci < max(5, sum(region.n_loci for region in own) / 4):
        return []
    where = f"{longest.chromosome}:{longest.start + 1:,}-{longest.end:,}"
    return [f"{subject} runs through {where} ({longest.n_loci:,} loci)."]


def _relation(found: Association, is_named: bool) -> str:
    inside, outside = (f"{_hundredths(share)}%" for share in (found.inside, found.outside))
    if found.level is None:
        (side, more), (_, less) = sorted(
            [("high", inside), ("low", outside)],
            key=lambda end: (end[0] == "low") == (found.effect > 0),
        )
        text = f"commoner where {found.column} is {side}: {more} of loci in its {side}est quarter, "
        return f"{text}against {less} at the other end ({p_equals(found.p_value)})"
    where = f"where {found.column} is {found.level}" if is_named else f"on chromosome {found.level}"
    shares = f"{inside} of loci, against {outside} elsewhere ({p_equals(found.p_value)})"
    return f"{'commoner' if found.effect > 0 else 'rarer'} {where}: {shares}"


def history_title(result: ClusterResult, history: str) -> str:
    """Such as Move 1 or Topology 2; topologies are numbered from the commonest."""
    if history.startswith("("):
        return (
            f"Topology {[name for name in result.histories if name[0] == '('].index(history) + 1}"
        )
    return history.replace("_", " ").capitalize()


def close_calls(result: ClusterResult) -> list[str]:
    """The findings that a few more loci, or another seed, could turn."""
    evidence = result.evidence
    calls = [
        f"Move {move.move} is only just significant ({p_equals(move.p_value)})."
        for move in result.moves
        if move.p_value > CLOSE_MOVE
    ]
    for test in evidence.tests:
        # How far the weakest condition is from its threshold, as a ratio.
        margin = min(
            np.log(max(test.p_value, 1e-300)) / np.log(evidence.max_p_value),
            test.purity / evidence.min_purity,
            test.separation / evidence.min_separation,
        )
        if abs(margin - 1) < CLOSE_TEST and test.against:
            calls.append(f"Clusters {test.against} and {test.cluster} are only just apart.")
        elif abs(margin - 1) < CLOSE_TEST:
            calls.append(f"Cluster {test.cluster} comes close to dividing in two.")
    return calls


def pairing(move: Move) -> str:
    return " with ".join(map(_clade, _ends(move)))


def _ends(move: Move) -> list[tuple[str, ...]]:
    ends = [move.taxa, move.towards]
    return ends if move.directed else sorted(ends, key=len)


def statement(move: Move) -> str:
    """Such as "In 20% of loci (17 to 23) LCA groups with LLY"."""
    share, low, high = map(_hundredths, (move.share, move.share_low, move.share_high))
    one, other = _ends(move)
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
