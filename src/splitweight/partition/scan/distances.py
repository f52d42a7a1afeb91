"""The scan by distances: the best cut of an alignment, against the best of permuted ones."""

from dataclasses import dataclass

import numpy as np

from splitweight._compiled.threads import in_order
from splitweight.errors import InputError
from splitweight.partition import gaps
from splitweight.partition.logdet import (
    Bases,
    Floats,
    Indices,
    columns_of,
    cut_scores,
    logdet,
    pair_tables,
)
from splitweight.partition.outcome import Outcome, both_distances
from splitweight.partition.scan.hotelling import sharpest_cut
from splitweight.partition.scan.place import Place
from splitweight.partition.strata import Permutations, draws, log_arrangements

MIN_SITES = 100
_BATCH_SITES = 2**16
_N_CUTS = 91
_N_FINE_CUTS = 5000
_N_TELLING = 120  # pairs of taxa that place the breakpoint
_MARGIN = 0.05  # of the length, at each end
_MIN_MARGIN = 40  # sites; a logDet from fewer is mostly noise


@dataclass(frozen=True, eq=False)
class Scan:
    """The best cut, and the standardised statistic at each cut that was tried.

    A cut is given by the last site to its left, counting from 1.
    """

    place: Place
    cuts: Indices
    scores: Floats

    @property
    def breakpoint(self) -> int:
        return self.place.site


def scan_sites(bases: Bases, permutations: Permutations) -> tuple[Outcome, Scan]:
    """Find the cut with the largest standardised statistic, and test that maximum.

    The standardised statistic is the mean over pairs of |d1 - d2| / its standard error.
    """
    kept = np.flatnonzero(gaps.informative(bases))
    if len(kept) < MIN_SITES:
        raise InputError(f"a scan needs {MIN_SITES} sites with data, and there are {len(kept)}")
    as_given, bases = bases[kept], bases[kept]
    gaps.balance_halves(bases)
    stratum, columns, total = gaps.gap_patterns(bases), columns_of(bases), pair_tables(bases)
    weights = _precisions(logdet(total)) / len(total)
    sites = np.arange(len(bases))
    margin = max(_MIN_MARGIN, round(_MARGIN * len(sites)))
    cuts = _grid(margin, len(sites) - margin, _N_CUTS)
    scores, _ = cut_scores(columns, sites, cuts, total, weights)

    at_best = both_distances(pair_tables(bases[: cuts[scores.argmax()]]), total)
    telling = np.argsort(-np.abs(at_best[0] - at_best[1]) * weights)[:_N_TELLING]
    place = sharpest_cut(as_given, telling, _around_peak(cuts, scores))

    def largest(orders: Indices) -> list[tuple[float, float]]:
        scored = (cut_scores(columns, order, cuts, total, weights) for order in orders)
        return [(permuted.max(), undefined) for permuted, undefined in scored]

    batches = draws(stratum, np.ones(len(sites), bool), permutations, _BATCH_SITES // len(sites))
    null, undefined = np.vstack([*in_order(largest, batches)]).T
    outcome = Outcome(
        statistic=float(scores.max()),
        null=null,
        distances=both_distances(pair_tables(bases[: place.site]), total),
        undefined_in_null=float(np.mean(undefined)),
        bases_set_aside=1 - np.count_nonzero(bases) / np.count_nonzero(as_given),
        log_arrangements=log_arrangements(stratum, sites < place.site),
    )
    return outcome, Scan(place.among(kept), kept[cuts - 1] + 1, scores)


def _around_peak(cuts: Indices, scores: Floats) -> Indices:
    """A fine grid over the highest peak, out to where it falls below half its height."""
    low = np.flatnonzero(scores < scores.max() / 2)
    first = low[low < scores.argmax()].max(initial=0)
    last = low[low > scores.argmax()].min(initial=len(cuts) - 1)
    return _grid(cuts[first], cuts[last], _N_FINE_CUTS)


def _grid(first: int, last: int, most: int) -> Indices:
    return np.unique(np.linspace(first, last, most).round().astype(np.int64))


def _precisions(distances: Floats) -> Floats:
    """One over a distance's standard deviation for one site, by Jukes and Cantor's formula.

    It only weighs the pairs, so another model costs no validity. It is 0 for identical sequences
    and for those without a logDet.
    """
    precisions = np.zeros(len(distances))
    usable = distances > 1e-12
    similarity = np.exp(-4 / 3 * distances[usable])
    different = 0.75 * (1 - similarity)
    precisions[usable] = similarity / np.sqrt(different * (1 - different))
    return precisions
