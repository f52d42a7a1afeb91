"""The quartets to test. They come from all sites together, so no permutation changes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from splitweight.partition.logdet import Bases, Floats, Indices, logdet, pair_tables
from splitweight.partition.topology.patterns import Counts, Sequences, coincidences, count_patterns
from splitweight.trees.quartet_sampling import quartets_around
from splitweight.trees.supertree import filled, neighbour_joining

_MOST_SCREENED = 20_000
_MOST_SITES = 100_000  # that quartets are screened on
_N_SUSPECT, _N_TYPICAL = 300, 150


@dataclass(frozen=True, eq=False)
class Quartets:
    """Quartets whose two best resolutions are ab|cd and ac|bd, and the sites to count.

    The first `n_typical` lie around all the edges of a tree. The others show most conflict.
    """

    taxa: Sequence[str]
    sequences: Sequences
    members: Indices
    n_typical: int

    def count(self, offsets: Indices) -> Counts:
        return count_patterns(self.sequences, self.members, offsets)

    def turned(self, which: NDArray[np.bool_]) -> Indices:
        """The members, with the two best resolutions of these quartets exchanged."""
        return np.where(which[:, None], self.members[:, [0, 2, 1, 3]], self.members)


def choose_quartets(taxa: Sequence[str], bases: Bases) -> Quartets:
    """Screen all quartets or, of many taxa, those around the edges of a neighbour-joining tree."""
    rng = np.random.default_rng(0)  # the statistic must not depend on the user's seed
    n, sequences = len(taxa), np.ascontiguousarray(bases.T)
    sampled = sequences
    if len(bases) > _MOST_SITES:
        bases = bases[np.sort(rng.choice(len(bases), _MOST_SITES, replace=False))]
        sampled = np.ascontiguousarray(bases.T)
    distances = np.zeros((n, n))
    distances[np.triu_indices(n, 1)] = logdet(pair_tables(bases))
    tree = neighbour_joining(filled(distances + distances.T), tuple(taxa), np.arange(n))

    def around_edges(n_quartets: int) -> Indices:
        edges = n + np.arange(n_quartets) * (n - 3) // n_quartets
        return np.sort(quartets_around(tree, edges, rng)).astype(np.int64)

    typical = around_edges(min(_N_TYPICAL, comb(n, 4)))
    if comb(n, 4) <= _MOST_SCREENED:
        screened = np.array([*combinations(range(n), 4)])
    else:
        screened = np.unique(around_edges(_MOST_SCREENED), axis=0)
    members, conflict = _arranged(sampled, np.vstack([typical, screened]))
    suspect = len(typical) + np.argsort(-conflict[len(typical) :], kind="stable")[:_N_SUSPECT]
    return Quartets(taxa, sequences, members[np.r_[: len(typical), suspect]], len(typical))


def _arranged(sequences: Sequences, members: Indices) -> tuple[Indices, Floats]:
    """The quartets with their resolutions in order, and the second one's lead over the third.

    Lineage sorting and noise favour those two alike.
    """
    (counts,) = count_patterns(sequences, members, np.array([0, sequences.shape[1]]))
    excess = counts[:, :3] - coincidences(counts) / 3
    order = np.argsort(-excess, axis=1, kind="stable")
    _, second, third = np.take_along_axis(excess, order, axis=1).T
    minor = np.take_along_axis(counts, order[:, 1:], axis=1).sum(axis=1)
    arranged = np.take_along_axis(members, np.pad(order + 1, [(0, 0), (1, 0)]), axis=1)
    return arranged, (second - third) / np.sqrt(minor + 1)
