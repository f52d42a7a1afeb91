"""What the partition test returns."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from splitweight.partition.logdet import Floats
from splitweight.partition.outcome import LEVEL, Outcome
from splitweight.partition.scan.distances import Scan
from splitweight.partition.scan.segments import Breakpoint
from splitweight.partition.topology.compare import Topology


class TaxonShare(NamedTuple):
    """A taxon, and its share of the summed differences: half of that of each of its pairs."""

    taxon: str
    share: float


class PairShare(NamedTuple):
    """Two taxa, their distance in each subset, and their share of the summed differences."""

    taxa: tuple[str, str]
    distances: tuple[float, float]
    share: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The test of one subset against another, on the taxa that have data in both."""

    subsets: tuple[str, str]
    n_sites: tuple[int, int]
    n_loci: tuple[int, int]
    taxa: tuple[str, ...]
    outcome: Outcome
    topology: Topology

    @property
    def n_pairs(self) -> int:
        return self.outcome.distances.shape[1]

    @property
    def n_undefined(self) -> int:
        """The number of pairs of taxa that lack a logDet in either subset."""
        return int(np.isnan(self.outcome.distances).any(axis=0).sum())

    def top_taxa(self, n: int = 10) -> list[TaxonShare]:
        """The taxa whose distances differ most between the subsets."""
        members = np.concatenate(np.triu_indices(len(self.taxa), 1))
        shares = np.bincount(members, np.tile(self._shares(), 2)) / 2
        return [TaxonShare(self.taxa[i], float(shares[i])) for i in _largest(shares, n)]

    def top_pairs(self, n: int = 10) -> list[PairShare]:
        """The pairs of taxa whose distance differs most between the subsets."""
        one, other = np.triu_indices(len(self.taxa), 1)
        shares, (first, second) = self._shares(), self.outcome.distances
        return [
            PairShare(
                (self.taxa[one[i]], self.taxa[other[i]]),
                (float(first[i]), float(second[i])),
                float(shares[i]),
            )
            for i in _largest(shares, n)
        ]

    def _shares(self) -> Floats:
        differences = np.nan_to_num(np.abs(np.subtract(*self.outcome.distances)))
        return differences / (differences.sum() or 1)


@dataclass(frozen=True, eq=False, repr=False)
class PartitionTest:
    """The result of `partition_test`.

    With more than two subsets, `statistic`, `p_value` and `null` are those of the `strongest`
    comparison, and `p_value` is Holm-adjusted: it tests that all subsets share one tree.

    Attributes
    ----------
    comparisons : one for each pair of subsets
    permutations : the number drawn for each comparison
    seed : the seed that they were drawn with
    unit : what was permuted
    scan : the best cut by distances and the statistic at each, if the test was a scan
    breakpoints : those of a scan that are significant, in order
    """

    comparisons: tuple[Comparison, ...]
    permutations: int
    seed: int
    unit: Literal["sites", "loci"]
    scan: Scan | None = None
    breakpoints: tuple[Breakpoint, ...] = ()

    def __repr__(self) -> str:
        return f"<PartitionTest statistic={self.statistic:.4g} p_value={self.p_value:.4g}>"

    @property
    def subsets(self) -> list[str]:
        """The names of the subsets, in order."""
        return list(dict.fromkeys(name for each in self.comparisons for name in each.subsets))

    @property
    def strongest(self) -> Comparison:
        """The comparison with the smallest p-value; of several, that furthest above its null."""

        def weakness(comparison: Comparison) -> tuple[float, float]:
            outcome = comparison.outcome
            return outcome.p_value, outcome.null.mean() / (outcome.statistic or 1)

        return min(self.comparisons, key=weakness)

    @property
    def statistic(self) -> float:
        return self.strongest.outcome.statistic

    @property
    def p_value(self) -> float:
        return float(self.holm.min())

    @property
    def null(self) -> Floats:
        """The statistic in each permutation."""
        return self.strongest.outcome.null

    @property
    def breakpoint(self) -> int | None:
        """The last site left of the best cut by distances, counting from 1, significant or not."""
        return self.scan.breakpoint if self.scan else None

    @property
    def clearest(self) -> Comparison:
        """The comparison with the smallest p-value for its topologies."""
        return min(self.comparisons, key=lambda comparison: comparison.topology.p_value)

    @property
    def topology(self) -> Topology:
        """The test of the `clearest` comparison, adjusted for the number of comparisons."""
        found = self.clearest.topology
        return replace(found, p_value=min(found.p_value * len(self.comparisons), 1.0))

    @property
    def topology_p_value(self) -> float:
        """For one unrooted topology in all subsets, whatever their edge lengths."""
        return self.topology.p_value

    @property
    def moved_taxon(self) -> str | None:
        """The taxon whose move best explains the difference, if the topologies differ."""
        return self.topology.moved.taxon if self.topology.moved else None

    @property
    def partners(self) -> tuple[str, str] | None:
        """A neighbour of the moved taxon in the first subset, and one in the second."""
        return self.topology.moved.partners if self.topology.moved else None

    @property
    def lengths_differ(self) -> bool:
        """Whether a difference was found, but none of topology."""
        found = bool(self.breakpoints) if self.scan else self.p_value <= LEVEL
        return found and not self.topology.differs

    @property
    def holm(self) -> Floats:
        """The Holm-adjusted p-value of each comparison."""
        return holm(np.array([comparison.outcome.p_value for comparison in self.comparisons]))

    def to_dict(self, top: int = 10) -> dict[str, Any]:
        """The result as `--json` prints it, with the `top` taxa and pairs of each comparison."""
        summary: dict[str, Any] = {
            "statistic": self.statistic,
            "p_value": self.p_value,
            **_topology_keys(self.topology),
            "permutations": self.permutations,
            "seed": self.seed,
            "unit": self.unit,
        }
        if self.scan:
            summary["breakpoint"] = self.scan.breakpoint
            summary["scan"] = {"cuts": self.scan.cuts.tolist(), "scores": self.scan.scores.tolist()}
            summary["breakpoints"] = [
                {key: getattr(each, key) for key in ("site", "low", "high", "p_value")}
                | _topology_keys(each.topology)
                for each in self.breakpoints
            ]
        summary["comparisons"] = [
            {
                "subsets": comparison.subsets,
                "statistic": comparison.outcome.statistic,
                "p_value": comparison.outcome.p_value,
                "p_holm": adjusted,
                **_topology_keys(comparison.topology),
                "sites": comparison.n_sites,
                **({"loci": comparison.n_loci} if self.unit == "loci" else {}),
                "taxa": len(comparison.taxa),
                "pairs": comparison.n_pairs,
                "undefined_pairs": comparison.n_undefined,
                "undefined_share_in_permutations": comparison.outcome.undefined_in_null,
                "bases_set_aside": comparison.outcome.bases_set_aside,
                "top_taxa": [taxon._asdict() for taxon in comparison.top_taxa(top)],
                "top_pairs": [pair._asdict() for pair in comparison.top_pairs(top)],
            }
            for comparison, adjusted in zip(self.comparisons, self.holm.tolist(), strict=True)
        ]
        return summary


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment for testing all of these at once.

    >>> holm(np.array([0.04, 0.01, 0.03])).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def _topology_keys(topology: Topology) -> dict[str, Any]:
    move = topology.moved
    return {
        "topology_p_value": topology.p_value,
        "moved_taxon": move and move.taxon,
        "partners": move and move.partners,
    }


def _largest(shares: Floats, n: int) -> list[int]:
    return [i for i in np.argsort(-shares, kind="stable")[:n].tolist() if shares[i] > 0]
