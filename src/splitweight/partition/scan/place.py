"""Where a breakpoint lies, from the likelihood of each cut."""

from typing import NamedTuple

import numpy as np

from splitweight.partition.logdet import Floats, Indices

_DROP = 7.35  # in twice the log likelihood, for a 95% set of change points (Siegmund 1988)


class Place(NamedTuple):
    """The best cut and its interval. A cut is the last site to its left, counting from 1."""

    site: int
    low: int
    high: int

    def among(self, sites: Indices) -> "Place":
        """From counting these sites alone to counting all. The others could lie on either side."""
        middle = (sites[self.site - 1] + 1 + sites[self.site]) // 2
        return Place(int(middle), int(sites[self.low - 1]) + 1, int(sites[self.high]))


def best_place(cuts: Indices, fit: Floats, n_parameters: float) -> Place:
    """`fit` is twice the log likelihood ratio at each cut, of a change in so many parameters.

    Each parameter adds 1 to it on average, and noise, which widens the interval.
    """
    noise = fit.max() / max(fit.max() - n_parameters, 1e-9)
    likely = np.flatnonzero(fit >= fit.max() - _DROP * noise)
    return Place(*cuts[[fit.argmax(), likely[0], likely[-1]]].tolist())
