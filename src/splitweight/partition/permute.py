"""The permutation test of two subsets: by site, or by whole locus."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.threads import in_order
from splitweight.partition import gaps
from splitweight.partition.counting import count_subsets, laid_out
from splitweight.partition.logdet import (
    Bases,
    Floats,
    Indices,
    columns_of,
    count_tables,
    pair_tables,
)
from splitweight.partition.outcome import Outcome, both_distances, summed_difference
from splitweight.partition.strata import Permutations, draws, log_arrangements
from splitweight.trees.treeset import offsets_of

_WORTH_LAYING_OUT = 8  # all sites, for a subset of more than one in so many
_CACHED_NUMBERS = 2**16  # in a batch of site permutations
_HELD_NUMBERS = 2**24  # in the tables of a batch of loci, or of their permutations


def permute_sites(one: Bases, other: Bases, permutations: Permutations) -> Outcome:
    """Test two subsets whose sites are independent."""
    one, other = (bases[gaps.informative(bases)] for bases in (one, other))
    bases = np.concatenate([one, other])
    n_bases = int(np.count_nonzero(bases))
    gaps.balance_subsets(bases, len(one))
    stratum = gaps.gap_patterns(bases)
    first = np.arange(len(bases)) < len(one)
    smaller = first if len(one) <= len(other) else ~first
    columns, size = columns_of(bases), min(len(one), len(other))

    laid = laid_out(columns) if size * _WORTH_LAYING_OUT > len(bases) else None

    def tables(sites: Indices) -> Floats:
        if laid:
            return count_subsets(laid, sites)
        return count_tables(columns, sites.ravel(), size * np.arange(len(sites) + 1))

    batch = _CACHED_NUMBERS // (size + 16 * columns.n_pairs)
    permuted = in_order(tables, draws(stratum, smaller, permutations, batch))
    return _outcome(bases, len(one), n_bases, permuted, log_arrangements(stratum, first))


def permute_loci(
    ones: Sequence[Bases], others: Sequence[Bases], permutations: Permutations
) -> Outcome:
    """Test two groups of loci. A locus moves whole, since its sites share a gene tree."""
    loci = [locus[gaps.informative(locus)] for locus in (*ones, *others)]
    first = np.arange(len(loci)) < len(ones)
    coverage = np.array([np.count_nonzero(locus, axis=0) for locus in loci])
    stratum = np.zeros(len(loci), np.int64)
    if _coverage_differs(coverage, first):
        stratum = _match_loci(loci, coverage, first)

    bases, offsets = np.concatenate(loci), offsets_of([len(locus) for locus in loci])
    permuted = _permuted_loci(bases, offsets, stratum, first, permutations)
    n_first = offsets[len(ones)]
    return _outcome(bases, n_first, coverage.sum(), permuted, log_arrangements(stratum, first))


def _outcome(
    bases: Bases, n_first: int, n_bases: int, permuted: Iterable[Floats], arrangements: float
) -> Outcome:
    first = pair_tables(bases[:n_first])
    total = first + pair_tables(bases[n_first:])
    distances = both_distances(first, total)
    null, undefined = np.hstack([summed_difference(both_distances(t, total)) for t in permuted])
    return Outcome(
        statistic=float(summed_difference(distances)[0]),
        null=null,
        distances=distances,
        undefined_in_null=float(undefined.mean()),
        bases_set_aside=float((n_bases - np.count_nonzero(bases)) / max(n_bases, 1)),
        log_arrangements=arrangements,
        n_untestable=int((undefined == 1).sum()),
    )


def _permuted_loci(
    bases: Bases,
    offsets: Indices,
    stratum: Indices,
    first: NDArray[np.bool_],
    permutations: Permutations,
) -> Iterator[Floats]:
    """Batches of the first group's tables. The loci's own tables may be too many to keep."""
    columns, sites = columns_of(bases), np.arange(len(bases))
    step = max(1, _HELD_NUMBERS // (16 * columns.n_pairs))
    for drawn in draws(stratum, first, permutations, min(step, 1000)):
        chosen = np.zeros((len(drawn), len(first)))
        np.put_along_axis(chosen, drawn, 1, axis=1)
        tables = np.zeros((len(drawn), columns.n_pairs, 16))
        for start in range(0, len(first), step):
            of_loci = count_tables(columns, sites, offsets[start : start + step + 1])
            tables += np.tensordot(chosen[:, start : start + step], of_loci, axes=1)
        yield tables


def _coverage_differs(coverage: Indices, first: NDArray[np.bool_]) -> bool:
    """Whether the groups differ, at a lenient 0.1, in their loci's numbers of bases by taxon."""
    if (coverage == coverage[0]).all():
        return False
    amounts = np.log1p(coverage)
    contrast = np.where(first, 1 / first.sum(), -1 / (~first).sum())
    shuffled = np.random.default_rng(0).permuted(np.tile(contrast, (499, 1)), axis=1)
    null = np.abs(shuffled @ amounts).sum(axis=1)
    return bool(np.mean(null >= np.abs(contrast @ amounts).sum() * (1 - 1e-9)) <= 0.1)


def _match_loci(loci: list[Bases], coverage: Indices, first: NDArray[np.bool_]) -> Indices:
    """Pair loci across the groups and cut each pair to one shape. Loci of a shape are a stratum."""
    order = np.lexsort([coverage.sum(axis=1), gaps.gap_patterns((coverage > 0).view(np.uint8))])
    for i, j in gaps.pair_off(order[first[order]], order[~first[order]]).T:
        loci[i], loci[j] = gaps.same_shape(loci[i], loci[j])
    patterns = gaps.gap_patterns(np.concatenate(loci))
    of_loci = np.split(patterns, np.cumsum([len(locus) for locus in loci[:-1]]))
    shapes: dict[bytes, int] = {}
    return np.array([shapes.setdefault(np.sort(p).tobytes(), len(shapes)) for p in of_loci])
