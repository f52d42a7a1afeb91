"""Whether two groups of trees are two histories.

Where the groups resolve a quartet differently, a third resolution is left, and the trees that show
it are the mirror image of the rarer group. Under one species tree, incomplete lineage sorting makes
a group and its mirror image equally common. So the mirror tells how much of the group it explains.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from splitweight.analysis.clusters.votes import ELSEWHERE, MIRROR, ONE, OTHER, Votes, cast_votes
from splitweight.analysis.linalg import Labels
from splitweight.trees.quartets import States, state_counts

MAX_P_VALUE = 0.01
MIN_PURITY = 0.75
MIN_SEPARATION = 4.0

_MAX_SEPARATION = 100.0
_PART_OF_AN_EDGE = 0.25
_MOST_INFLATION = 9  # so that a few lopsided edges do not discount all loci


class Contrast(NamedTuple):
    """The trees that follow the commoner group, the rarer one and its mirror; and the test."""

    common: float
    rare: float
    mirror: float
    p_value: float
    separation: float

    @property
    def purity(self) -> float:
        """The share of the rarer group that sorting in the commoner one does not explain."""
        strays = self.mirror * self.common / max(self.common + self.rare, 1)
        return max(1 - strays / self.rare, 0) if self.rare else 0.0

    @property
    def divides(self) -> bool:
        stand_apart = self.purity >= MIN_PURITY and self.separation >= MIN_SEPARATION
        return stand_apart and self.p_value <= MAX_P_VALUE


class Groups:
    """Trees in groups, of which any two can be tested. `per_locus` trees are worth one locus."""

    def __init__(self, states: States, labels: Labels, n_taxa: int, per_locus: float) -> None:
        self._states, self._labels, self._n_taxa, self._per_locus = (
            states,
            labels,
            n_taxa,
            per_locus,
        )
        self._counts = np.array(
            [state_counts(states[labels == k]) for k in range(labels.max() + 1)]
        )
        usual = (self._counts.argmax(axis=2) + 1).astype(np.int8)
        self._own_fit = (states == usual[labels]).sum(axis=1) / np.count_nonzero(
            states, axis=1
        ).clip(1)

    def contrast(self, one: int, other: int) -> Contrast:
        side = np.select([self._labels == one, self._labels == other], [ONE, OTHER], ELSEWHERE)
        counts = self._counts[[one, other]]
        votes = cast_votes(self._states, side, counts)
        follows = votes.follows()
        rare, common = sorted(follows[side == each, each].sum() for each in (ONE, OTHER))
        # Other groups may hold the mirror image: the trees that fit it as well as their own group.
        fits = votes.fit >= self._own_fit - _PART_OF_AN_EDGE / max(self._n_taxa - 3, 1)
        taking_part = (side != ELSEWHERE) | ((follows[:, MIRROR] > 0) & fits)

        excess = votes.excess[taking_part].astype(float)
        # A group is no better evidence than its own trees, were they all clear.
        z = min(excess.sum() / np.sqrt(excess @ excess + 1e-12), np.sqrt(rare))
        z /= np.sqrt(max(self._per_locus, _inflation(counts)))
        n_searched = (len(self._counts) - 1) * _n_searched(counts, self._n_taxa)
        p_value, mirror = min(n_searched * float(ndtr(-z)), 1), follows[taking_part, MIRROR].sum()
        return Contrast(common, rare, mirror, p_value, _separation(votes, side))


def _inflation(counts: NDArray[np.integer]) -> float:
    """How lopsided the quartets on which the groups agree are, as a multiple of chance.

    It is 1 for independent loci, and more for linked ones or for the bootstraps of one gene.
    """
    shared = counts[:, np.equal(*counts.argmax(axis=2))]
    third, second, _ = np.moveaxis(np.sort(shared, axis=2), 2, 0).astype(float)
    squares = ((second - third) ** 2 / (second + third).clip(1))[second + third > 1]
    return float(squares.clip(0, _MOST_INFLATION).mean()) if len(squares) else 1.0


def _n_searched(counts: NDArray[np.integer], n_taxa: int) -> float:
    """Among how many differences this one could have been picked.

    That is the two other resolutions of each edge or, for a difference that is small beside the
    spread within the groups, up to every move of a clade.
    """
    shown = counts[:, (counts.sum(axis=2) > 1).all(axis=0)].astype(float)
    n = shown.sum(axis=2)
    alike = (shown * (shown - 1)).sum(axis=2) / (n * (n - 1))
    between = (alike.sum(axis=0) - 2 * shown.prod(axis=0).sum(axis=1) / n.prod(axis=0)).sum()
    spread = ((1 - alike) * n / n.sum(axis=0)).sum()
    places = np.clip((spread / max(between, 1e-9)) ** 2, 1, max(2 * n_taxa - 7, 1))
    return float(2 * max(n_taxa - 3, 1) * places)


def _separation(votes: Votes, side: NDArray[np.intp]) -> float:
    """The gap between the groups' votes, in standard deviations within a group."""
    weighted, group = votes.weighted[side != ELSEWHERE].astype(float), side[side != ELSEWHERE]
    cast = weighted.sum(axis=1)
    # A tree that lacks the taxa to vote lies between the groups.
    lean = (weighted[:, OTHER] - weighted[:, ONE]) / (cast + 0.1 * cast.mean() + 1e-9)
    means = np.bincount(group, lean) / np.bincount(group)
    gap = means[OTHER] - means[ONE]
    return float(gap / max((lean - means[group]).std(), gap / _MAX_SEPARATION)) if gap > 0 else 0.0
