"""The number of clusters: many groups are proposed, and merged while two are one history."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.clusters.contrast import Contrast, Groups
from splitweight.analysis.clusters.votes import OTHER, cast_votes
from splitweight.analysis.linalg import Labels, by_size
from splitweight.analysis.linkage import (
    are_linked,
    sketch,
    trees_per_locus,
    trees_per_locus_nearby,
    trees_per_locus_outside_a_block,
)
from splitweight.analysis.sampling import Indices
from splitweight.analysis.space import Space
from splitweight.clusterers.kmeans.yinyang import MAX_ITER
from splitweight.trees.quartets import States, state_counts

Pair = tuple[int, int]

MIN_TREES = 10
MIN_PROPOSED = 16
_QUARTETS_TRIED = 3
_PROPOSAL_WORK = 3 * 10**7  # steps of K-means times edges


class Search:
    """Groupings of some core trees of a space, which are in the genome's order."""

    def __init__(
        self,
        states: States,
        space: Space,
        trees: Indices,
        n_taxa: int,
        rng: np.random.Generator,
        tick: Callable[[], object],
    ) -> None:
        self._states, self._space, self._trees, self._n_taxa = states[trees], space, trees, n_taxa
        self._points, self._rng, self._tick = sketch(space.rows(trees)), rng, tick
        self._is_linked = False
        self.was_cut_short = False  # whether there are more clusters than were allowed
        self.refused: dict[int, Contrast] = {}  # each cluster's best division

    def clusters(self, most: int) -> Labels:
        """Up to `most` groups, of which every two are different histories."""
        n_proposed = min(max(MIN_PROPOSED, most + most // 2), len(self._trees) // MIN_TREES)
        # They are merged and polished, so those of a large set need not converge.
        steps = min(_PROPOSAL_WORK // max(self._space.core_rows.nnz, 1), MAX_ITER)
        proposed = self._space.divide(self._trees, max(n_proposed, 1), self._rng, max(steps, 10))
        self._is_linked = are_linked(self._points, proposed)
        labels = self._merged(proposed)
        while labels.max() < most and (more := self._with_one_more(labels)) is not None:
            labels = more
        while labels.max() >= most:
            labels, self.was_cut_short, self.refused = (
                _joined(labels, self.pairs(labels)[0]),
                True,
                {},
            )
        polished = self._space.polish(self._trees, labels)
        return polished if all(found.divides for _, found in self.contrasts(polished)) else labels

    def per_locus(self, labels: Labels) -> float:
        return trees_per_locus(self._points, labels) if self._is_linked else 1.0

    def background_per_locus(self, labels: Labels) -> float:
        is_linked = self.per_locus(labels) > 1
        far = trees_per_locus_outside_a_block(self._points, labels) if is_linked else 1.0
        return max(far, trees_per_locus_nearby(self._points))

    def contrasts(
        self, labels: Labels, pairs: Sequence[Pair] | None = None
    ) -> Iterator[tuple[Pair, Contrast]]:
        """Test these pairs of groups; by default all, the closest first."""
        groups = Groups(self._states, labels, self._n_taxa, self.per_locus(labels))
        for pair in self.pairs(labels) if pairs is None else pairs:
            self._tick()
            yield pair, groups.contrast(*pair)

    def pairs(self, labels: Labels) -> list[Pair]:
        """By what merging them would add to the sum of squares, as in Ward's method."""
        sizes = np.bincount(labels)
        means = [self._points[labels == k].mean(axis=0) for k in range(len(sizes))]

        def cost(pair: Pair) -> float:
            return ((means[pair[0]] - means[pair[1]]) ** 2).sum() / (1 / sizes[[*pair]]).sum()

        return sorted(combinations(range(len(sizes)), 2), key=cost)

    def _divisions(self, labels: Labels, cluster: int) -> Iterator[tuple[Labels, Contrast]]:
        """Ways to part a new last group from a cluster, each with its test."""
        members, new = np.flatnonzero(labels == cluster), labels.max() + 1
        halves = self._space.divide(self._trees[members], 2, self._rng) == 1
        for side in halves, *_lopsided_sides(self._states[members]):
            if 0 < side.sum() < len(side):
                divided = labels.copy()
                divided[members[side]] = new
                yield divided, next(self.contrasts(divided, [(cluster, new)]))[1]

    def _merged(self, labels: Labels) -> Labels:
        """Merge the closest two groups that are one history, until there are none."""
        while pair := next((p for p, found in self.contrasts(labels) if not found.divides), None):
            labels = self._space.polish(self._trees, _joined(labels, pair))
        return labels

    def _with_one_more(self, labels: Labels) -> Labels | None:
        self.refused = {}
        for cluster in np.flatnonzero(np.bincount(labels) >= MIN_TREES).tolist():
            tried = [Contrast(0, 0, 0, 1, 0)]
            for divided, found in self._divisions(labels, cluster):
                if found.divides and all(each.divides for _, each in self.contrasts(divided)):
                    return by_size(divided)
                tried.append(found)
            self.refused[cluster] = min(tried, key=lambda each: (each.p_value, -each.rare))
        return None


def _joined(labels: Labels, pair: Pair) -> Labels:
    return by_size(np.where(labels == pair[1], pair[0], labels))


def _lopsided_sides(states: States) -> list[NDArray[np.bool_]]:
    """The trees that depart together at each of the most lopsided quartets.

    K-means follows the edges with the most sorting, and can miss a difference at one long edge.
    """
    counts = state_counts(states)
    third, second, _ = np.sort(counts, axis=1).T
    lopsided = (second - third) ** 2 / np.sqrt(second + third + 1) / (second + 1)
    starts: list[NDArray[np.bool_]] = []
    for quartet in np.argsort(-lopsided, kind="stable")[:50]:
        departs = states[:, quartet] == 1 + counts[quartet].argsort(kind="stable")[1]
        if lopsided[quartet] and all(2 * (departs & s).sum() < (departs | s).sum() for s in starts):
            starts.append(departs)
    sides = []
    for departs in starts[:_QUARTETS_TRIED]:
        both = np.array([counts - (own := state_counts(states[departs])), own])
        sides.append(cast_votes(states, departs.astype(np.intp), both).follows()[:, OTHER] == 1)
    return sides
