"""Keeping the test exact where the subsets miss different data.

A site can stand in for another only if the same taxa have a base in both, so sites are permuted
within such strata. Where that would leave too few to exchange, a site gets a partner in the other
subset and each gets the other's gaps. Nothing here looks at which base a taxon has.
"""

import numpy as np
from numpy.typing import NDArray

from splitweight.partition.logdet import Bases, Indices

ENOUGH_ALIKE = 0.8
"""With this share of the smaller subset free to move as it is, no gaps are copied."""

Partners = NDArray[np.int64]  # two rows: sites of one subset, and their partners in the other


def informative(bases: Bases) -> NDArray[np.bool_]:
    """The sites at which some pair of taxa can be compared."""
    return np.count_nonzero(bases, axis=1) >= 2


def gap_patterns(bases: Bases) -> Indices:
    """A number for each site's set of taxa. Similar sets tend to get close numbers."""
    if bases.all():
        return np.zeros(len(bases), np.int64)
    present = bases != 0
    most_divided = np.argsort(
        np.abs(present.sum(axis=0, dtype=np.int32) / len(bases) - 0.5), kind="stable"
    )
    packed = np.ascontiguousarray(np.packbits(present.take(most_divided, axis=1), axis=1))
    return np.unique(packed.view(f"S{packed.shape[1]}").ravel(), return_inverse=True)[1]


def balance_subsets(bases: Bases, n_first: int) -> None:
    """Copy gaps between the first sites and the rest, if too few could be exchanged otherwise."""
    patterns = gap_patterns(bases)
    alike, left_over = _match(patterns, n_first)
    if alike.shape[1] < ENOUGH_ALIKE * min(n_first, len(bases) - n_first):
        _copy_gaps(bases, pair_off(*left_over))


def balance_halves(bases: Bases) -> None:
    """Copy gaps between the halves of an alignment, so that sites can cross any cut.

    At most half the sites of a pattern lose bases, or a taxon that one half lacks would be lost
    to the search in the other half.
    """
    patterns = gap_patterns(bases)
    _, left_over = _match(patterns, len(bases) // 2)
    partners = _scattered(pair_off(*left_over).T).T
    losing = ((bases[partners] != 0) & (bases[partners[::-1]] == 0)).any(axis=2)
    losers = patterns[partners[losing]]
    spared = np.zeros_like(losing)
    spared[losing] = _ranks(losers) >= np.bincount(patterns)[losers] / 2
    _copy_gaps(bases, partners[:, ~spared.any(axis=0)])


def same_shape(one: Bases, other: Bases) -> tuple[Bases, Bases]:
    """Two loci cut down to the same number of sites, with the same gaps."""
    bases = np.concatenate([one, other])
    alike, left_over = _match(gap_patterns(bases), len(one))
    ones, others = np.hstack([alike, pair_off(*left_over)])
    shared = (bases[ones] != 0) & (bases[others] != 0)
    return bases[ones] * shared, bases[others] * shared


def pair_off(ones: Indices, others: Indices) -> Partners:
    """Pair two lists in order, thinning the longer one evenly.

    >>> pair_off(np.array([0, 1]), np.array([2, 3, 4, 5, 6, 7])).tolist()
    [[0, 1], [3, 6]]
    """
    n = min(len(ones), len(others))
    spread = (np.arange(n) + 0.5) / max(n, 1)
    return np.stack([units[(spread * len(units)).astype(int)] for units in (ones, others)])


def _match(patterns: Indices, n_first: int) -> tuple[Partners, list[Indices]]:
    """Partners with the same pattern, and each subset's other sites in order of pattern."""
    sides = np.split(np.arange(len(patterns)), [n_first])
    n_alike = np.minimum(*(np.bincount(patterns[s], minlength=len(patterns)) for s in sides))
    alike, left_over = [], []
    for sites in sides:
        sites = _scattered(sites)
        sites = sites[np.argsort(patterns[sites], kind="stable")]
        matched = _ranks(patterns[sites]) < n_alike[patterns[sites]]
        alike.append(sites[matched])
        left_over.append(sites[~matched])
    return np.stack(alike), left_over


def _scattered(rows: Indices) -> Indices:
    """Shuffled, but not by the user's seed: the statistic must not depend on that."""
    return rows[np.random.default_rng(0).permutation(len(rows))]


def _ranks(values: Indices) -> Indices:
    """Each value's place among its equals."""
    order = np.argsort(values, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(values[order], values[order])
    return ranks


def _copy_gaps(bases: Bases, partners: Partners) -> None:
    shared = (bases[partners[0]] != 0) & (bases[partners[1]] != 0)
    useful = informative(shared.view(np.uint8))
    for sites in partners[:, useful]:
        bases[sites] *= shared[useful]
