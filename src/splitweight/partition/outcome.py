"""The statistic, and what one run of permutations finds."""

from dataclasses import dataclass

import numpy as np

from splitweight.partition.logdet import Floats, logdet

LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Outcome:
    """One comparison of two subsets, as arrays.

    Attributes
    ----------
    statistic : as observed
    null : the statistic in each permutation
    distances : subsets by pairs, as observed; NaN for a pair without a logDet
    undefined_in_null : the share of pairs without a logDet, over all permutations
    bases_set_aside : the share of bases that was hidden to give the subsets the same gaps
    log_arrangements : the logarithm of the number of arrangements that could be drawn
    n_untestable : the permutations in which no pair has a logDet
    """

    statistic: float
    null: Floats
    distances: Floats
    undefined_in_null: float
    bases_set_aside: float
    log_arrangements: float
    n_untestable: int = 0

    @property
    def p_value(self) -> float:
        """Data without any logDet are refused, so such permutations, at 0, do not count either."""
        return float(p_values(self.statistic, np.sort(self.null)[self.n_untestable :]))


def p_values(observed: Floats | float, null: Floats) -> Floats:
    """(1 + permutations at least as extreme) / (1 + permutations), for each value."""
    # A tie must count as one even if its sum was rounded differently.
    smaller = np.searchsorted(np.sort(null), observed * (1 - 1e-9) - 1e-9)
    return (1 + len(null) - smaller) / (1 + len(null))


def both_distances(first: Floats, total: Floats) -> Floats:
    """The distances in the first subset and in the rest, from tables of counts."""
    return np.stack([logdet(first), logdet(total - first)])


def summed_difference(distances: Floats) -> tuple[Floats, Floats]:
    """The sum of |d1 - d2| over the pairs that have both, and the share of pairs that do not."""
    differences = np.abs(distances[0] - distances[1])
    return np.nansum(differences, axis=-1), np.isnan(differences).mean(axis=-1)
