"""The tests behind the number of clusters, as the user sees them."""

import numpy as np

from splitweight.analysis.clusters.choose_k import MIN_TREES, Search
from splitweight.analysis.clusters.contrast import MAX_P_VALUE, MIN_PURITY, MIN_SEPARATION, Contrast
from splitweight.analysis.linalg import Labels
from splitweight.analysis.result import Evidence, GroupTest
from splitweight.io.words import p_equals


def evidence_for(search: Search, labels: Labels) -> Evidence:
    """Each cluster against the nearest larger one, then each against its own best division."""
    sizes, pairs = np.bincount(labels).tolist(), search.pairs(labels)
    k = len(sizes)

    def row(cluster: int, against: int, found: Contrast) -> GroupTest:
        return GroupTest(
            k,
            cluster + 1,
            against + 1,
            sizes[cluster],
            follow=float(found.rare),
            mirror=float(found.mirror),
            purity=float(found.purity),
            separation=found.separation,
            p_value=found.p_value,
            divides=bool(found.divides and against >= 0),
        )

    nearest = [next(pair for pair in pairs if pair[1] == cluster) for cluster in range(1, k)]
    tests = [row(pair[1], pair[0], found) for pair, found in search.contrasts(labels, nearest)]
    tests += [row(cluster, -1, found) for cluster, found in search.refused.items()]
    limits = MAX_P_VALUE, MIN_PURITY, MIN_SEPARATION
    summary = _summary(k, tests, search.was_cut_short)
    return Evidence(k, tuple(tests), *limits, search.per_locus(labels), summary)


def _summary(k: int, tests: list[GroupTest], was_cut_short: bool) -> str:
    if was_cut_short:
        return f"The search stopped at its limit of {k}; there may be more clusters."
    if not tests:
        return (
            f"Fewer than {MIN_TREES} different loci are too few to test for more than one history."
        )
    if k > 1:
        weakest = p_equals(max(test.p_value for test in tests if test.against))
        return (
            "Every two clusters stand apart, and differ by more than incomplete lineage sorting "
            f"explains (at weakest, {weakest}). None divides further."
        )
    if tests[0].p_value <= MAX_P_VALUE:
        return "Some loci depart from the rest, but do not stand apart as a cluster of their own."
    return "No group of trees stands out from incomplete lineage sorting as a cluster of its own."
