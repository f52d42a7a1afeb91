"""The statistic, and what one run of permutations finds."""

from dataclasses import dataclass

import numpy as np

from splitweight.partition.logdet import Floats, logdet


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
        """(1 + permutations at least as extreme) / (1 + permutations).

        Data without any logDet are refused, so such permutations do not count either.
        """
        # A tie must count as one even if its sum was rounded differently.
        extreme = np.count_nonzero(self.null >= self.statistic * (1 - 1e-9) - 1e-12)
        return min((1 + int(extreme)) / (1 + len(self.null) - self.n_untestable), 1.0)


def both_distances(first: Floats, total: Floats) -> Floats:
    """The distances in the first subset and in the rest, from tables of counts."""
    return np.stack([logdet(first), logdet(total - first)])


def summed_difference(distances: Floats) -> tuple[Floats, Floats]:
    """The sum of |d1 - d2| over the pairs that have both, and the share of pairs that do not."""
    differences = np.abs(distances[0] - distances[1])
    return np.nansum(differences, axis=-1), np.isnan(differences).mean(axis=-1)
