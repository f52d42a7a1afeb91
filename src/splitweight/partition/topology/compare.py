"""The test of topology: some quartet must both change and reverse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splitweight.partition.logdet import Bases, Floats, Indices
from splitweight.partition.outcome import LEVEL, p_values
from splitweight.partition.strata import Permutations
from splitweight.partition.topology.change import g_statistic, null_changes
from splitweight.partition.topology.patterns import Counts
from splitweight.partition.topology.quartets import Quartets, choose_quartets
from splitweight.partition.topology.support import locus_support, site_support
from splitweight.trees.treeset import offsets_of

N_BLOCKS = 256
"""Sites are permuted in about this many runs, which also allows for some linkage."""

_AS_GOOD = 0.9  # of the best taxon's evidence


class Move(NamedTuple):
    """A taxon, its partner in the first and in the second subset, and a fourth taxon.

    `sites` has, for each subset, the sites that join the taxon to the first and the second partner.
    """

    taxon: str
    partners: tuple[str, str]
    fourth: str
    sites: list[list[int]]


@dataclass(frozen=True)
class Topology:
    """The p-value, and the move that best explains the quartets that reverse, if any does."""

    p_value: float = 1.0
    move: Move | None = None

    @property
    def differs(self) -> bool:
        return self.p_value <= LEVEL

    @property
    def moved(self) -> Move | None:
        """The move, if the trees differ."""
        return self.move if self.differs else None


def compare_topologies(
    taxa: Sequence[str],
    ones: Sequence[Bases],
    others: Sequence[Bases],
    permutations: Permutations,
    *,
    by_locus: bool = False,
) -> Topology:
    """Test whether two subsets, each a list of loci, have the same unrooted tree."""
    if len(taxa) < 4:
        return Topology()
    quartets = choose_quartets(taxa, np.concatenate([*ones, *others]))
    offsets, n_first = offsets_of([len(locus) for locus in (*ones, *others)]), len(ones)
    ends = offsets[[0, n_first, -1]]
    if not by_locus:
        n_first = int(np.clip(round(N_BLOCKS * ends[1] / ends[2]), 1, N_BLOCKS - 1))
        offsets = np.append(
            blocks(0, ends[1], n_first)[:-1], blocks(ends[1], ends[2], N_BLOCKS - n_first)
        )
    of_units = quartets.count(offsets)
    counts = np.add.reduceat(of_units, [0, n_first])
    null = null_changes(of_units[..., :2], np.array([[0, n_first]]), permutations)
    if by_locus:
        support = np.stack([*map(locus_support, np.split(of_units, [n_first]))])
    else:
        support = site_support(counts, quartets.n_typical)
    return conclude(quartets, counts, p_values(g_statistic(*counts[..., :2]), null), support)


def blocks(start: int, stop: int, n: int) -> Indices:
    """The offsets of `n` even runs."""
    return np.linspace(start, stop, n + 1).round().astype(np.int64)


def conclude(quartets: Quartets, counts: Counts, change: Floats, support: Floats) -> Topology:
    """Join each quartet's p-value for a change to those for its support in the two subsets."""
    forwards, backwards = np.maximum(support[0], support[1, :, ::-1]).T
    reversal = np.minimum(forwards, backwards)
    p_value = float(np.maximum(change, reversal * _chances(quartets, support)).min(initial=1))
    if p_value == 1:
        return Topology()

    # Arrange the quartets so that ab|cd turns into ac|bd.
    is_turned = backwards < forwards
    members = quartets.turned(is_turned)
    counts = np.where(is_turned[:, None], counts[..., [1, 0, 2, 3, 5, 4, 6, 7]], counts)
    evidence = -np.log(np.clip(np.maximum(change, reversal), None, 0.5) * 2)
    evidence *= g_statistic(*counts[..., :2])
    return Topology(p_value, _moved(quartets.taxa, members, counts, evidence))


def _chances(quartets: Quartets, support: Floats) -> float:
    """In how many ways noise could reverse a quartet, for Bonferroni's correction.

    Each edge has two alternatives. Edges that a subset leaves unresolved may form one polytomy,
    in which any two subtrees can seem to be sisters.
    """
    n_edges = len(quartets.taxa) - 3
    is_unresolved = support[:, : quartets.n_typical].min(axis=2) > LEVEL
    n_unresolved = n_edges * is_unresolved.mean(axis=1).max()
    return 2 * n_edges + n_unresolved * (n_unresolved + 3)


def _moved(taxa: Sequence[str], members: Indices, counts: Counts, evidence: Floats) -> Move:
    """The taxon that the reversed quartets share, with its nearest partners.

    Any of a quartet's four could have moved. Of taxa that explain about as much, it is the one
    nearest to its two partners: the shortest move.
    """
    roles = np.array([[0, 1, 2, 3], [1, 0, 3, 2], [2, 3, 0, 1], [3, 2, 1, 0]])
    explained = np.bincount(members.ravel(), evidence.repeat(4))
    is_suspect = explained[members] >= _AS_GOOD * explained.max()
    strongest = np.where(is_suspect.any(axis=1), evidence, 0).max()
    is_suspect &= (evidence >= strongest / 4)[:, None]
    pooled = counts.sum(axis=0)
    lengths = pooled[:, 3:7] / (pooled.sum(axis=1, keepdims=True) + 1)
    way = lengths[:, roles] @ [2, 1, 1, 0]
    quartet, role = np.unravel_index(np.where(is_suspect, way, np.inf).argmin(), way.shape)
    taxon, first, second, fourth = (taxa[i] for i in members[quartet, roles[role]])
    return Move(taxon, (first, second), fourth, counts[:, quartet, :2].tolist())
