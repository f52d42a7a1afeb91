"""The number of clusters: K rises while some cluster divides better than one species tree can."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from splitweight.analysis.clusters.division import (
    MAX_P_VALUE,
    MIN_EFFECT,
    MIN_SEPARATION,
    Side,
    judge_division,
)
from splitweight.analysis.linalg import Labels, by_size, centroids, settle
from splitweight.analysis.result import Evidence, GroupTest
from splitweight.analysis.sampling import Indices, sample
from splitweight.analysis.screen import smallest_cluster
from splitweight.analysis.space import Space
from splitweight.trees.treeset import TreeSet

MIN_TREES = 10
HALVES = 5
MIN_CORRELATION = 0.8


class _Judge:
    """Divides groups of trees in two and tests the division, each group once."""

    def __init__(
        self, trees: TreeSet, space: Space, rng: np.random.Generator, tick: Callable[[], object]
    ) -> None:
        self.trees, self.space, self.rng, self.tick = trees, space, rng, tick
        self.done: dict[bytes, tuple[GroupTest, Side]] = {}

    def __call__(self, group: Indices) -> tuple[GroupTest, Side]:
        test, side = self._against_null(group)
        if not test.divides or self._repeats(group, side):
            return test, side
        # Three clusters can be halved in several ways, but then a side divides again.
        parts = [part for part in (group[~side], group[side]) if len(part) >= MIN_TREES]
        nested = any(self._against_null(part)[0].divides for part in parts)
        objection = "random halves of the trees do not divide the same way"
        return (test if nested else replace(test, divides=False, objection=objection)), side

    def _against_null(self, group: Indices) -> tuple[GroupTest, Side]:
        if group.tobytes() not in self.done:
            side = self.space.divide(group, 2, self.rng) == 1
            smallest = smallest_cluster(len(self.space.core))
            places = np.searchsorted(self.space.core, group)
            test = judge_division(self.trees, places, side, smallest, self.rng)
            self.done[group.tobytes()] = test, side
            self.tick()
        return self.done[group.tobytes()]

    def _repeats(self, group: Indices, side: Side) -> bool:
        """Whether most random halves of the group divide the same way."""
        parts = np.flatnonzero(side), np.flatnonzero(~side)
        votes = [0, 0]
        while max(votes) <= HALVES // 2:
            half = np.concatenate([sample(part, (len(part) + 1) // 2, self.rng) for part in parts])
            again = self.space.divide(group[half], 2, self.rng) == 1
            votes[_alike(again, side[half])] += 1
        return votes[True] > votes[False]


def _alike(one: Side, other: Side) -> bool:
    return bool(one.std() and abs(np.corrcoef(one, other)[0, 1]) >= MIN_CORRELATION)


def choose_k(
    trees: TreeSet, space: Space, max_k: int, rng: np.random.Generator, tick: Callable[[], object]
) -> tuple[Evidence, dict[int, Labels]]:
    """The evidence, and the clusters at each K that was tried. `trees` are the space's core."""
    judge = _Judge(trees, space, rng, tick)
    labels = np.zeros(len(space.core), dtype=np.intp)
    tried, tests = {}, []
    for k in range(1, max_k + 1):
        tried[k] = labels
        for cluster in np.flatnonzero(np.bincount(labels) >= MIN_TREES).tolist():
            members = np.flatnonzero(labels == cluster)
            test, side = judge(space.core[members])
            tests.append(replace(test, k=k, cluster=cluster + 1))
            if test.divides:
                break
        else:
            break
        labels = labels.copy()
        labels[members[side]] = k
        labels = _improved(space, labels, members, side, rng) if k > 1 else labels
    limits = MAX_P_VALUE, MIN_EFFECT, MIN_SEPARATION
    return Evidence(k, tuple(tests), *limits, _summary(k, tests)), tried


def _improved(
    space: Space, labels: Labels, members: Indices, side: Side, rng: np.random.Generator
) -> Labels:
    """The better of these clusters and a fresh fit that also parts `members` by `side`.

    An earlier division may have misplaced some trees, and with many clusters a fresh fit may miss.
    """
    rows = space.core_rows

    def explained(found: Labels) -> float:
        return np.bincount(found) @ (centroids(rows, found) ** 2).sum(axis=1)

    fresh = space.divide(space.core, labels.max() + 1, rng)
    parts = _alike(fresh[members] == np.bincount(fresh[members[side]]).argmax(), side)
    return by_size(settle(rows, max([labels, fresh] if parts else [labels], key=explained)))


def _summary(k: int, tests: list[GroupTest]) -> str:
    if not tests:
        return f"Fewer than {MIN_TREES} trees are too few to test for more than one history."
    if tests[0].observed == 0:
        return "The trees do not conflict, so there is one history."
    first = tests[0]
    p_value = "p < 0.001" if first.p_value < 0.001 else f"p = {first.p_value:.2g}"
    strength = "over 100" if first.effect > 100 else f"{first.effect:.1f}"
    found = (
        f"The clearest division of the trees in two is {strength} times as strong as one species "
        f"tree with incomplete lineage sorting would make it ({p_value})."
    )
    if first.divides and tests[-1].divides:
        return f"{found} The search stopped at its limit of {k}; there may be more clusters."
    if first.divides:
        return f"{found} With {k} clusters, none divides further."
    if first.effect < MIN_EFFECT or first.p_value > MAX_P_VALUE:
        return f"{found} That is too little to call for a second history."
    return f"{found} But {first.objection}, so they are one cluster."
