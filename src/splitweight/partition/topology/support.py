"""Whether a subset's sites favour one resolution over another, beyond what long edges explain.

Other lengths or rates change the proportion of the two as well. Only another tree reverses it.
Each function gives two p-values a quartet: for ab|cd over ac|bd, and for the reverse.
"""

import numpy as np
from scipy.special import betainc, stdtr

from splitweight.partition.logdet import Floats
from splitweight.partition.topology.patterns import Counts, coincidences

TRUST = 4
"""The expected homoplasy counts as much as this many sites: it may be off by half."""

_LEAST_HOMOPLASY = 1 / 3  # with equal rates at all sites and to all bases


def site_support(counts: Counts, n_typical: int) -> Floats:
    """From subsets by quartets, where the sites of a subset share one tree.

    Where homoplasy is common this is a sign test. Where it is rare, a few sites are enough.
    """
    favouring = counts[..., :2]
    expected = coincidences(counts)[..., :2] * _homoplasy(counts[:, :n_typical])
    chance = expected / (expected + expected.min(axis=-1, keepdims=True) + TRUST)
    tail = betainc(np.maximum(favouring, 1), favouring[..., ::-1] + TRUST, chance)
    return np.where(favouring > favouring[..., ::-1], tail, 1)


def locus_support(counts: Counts) -> Floats:
    """From loci by quartets, by Student's t, since each locus has a tree of its own."""
    favouring, expected = counts[..., :2], coincidences(counts.sum(axis=0))[:, :2]
    lead = favouring - favouring[..., ::-1] * expected / expected.min(axis=1, keepdims=True)
    freedom = max(len(counts) - 1, 1)
    # Loci that happen to agree exactly still have the variance of counts.
    least = (favouring.sum(axis=(0, 2))[:, None] + 1) / len(counts)
    variance = np.maximum(lead.var(axis=0) * len(counts) / freedom, least)
    return stdtr(freedom, -lead.mean(axis=0) * np.sqrt(len(counts) / variance))


def _homoplasy(counts: Counts) -> float:
    """The sites that favour a wrong resolution, for each coincidence, in the subset with more.

    Uneven rates and transitions raise it. It is measured where the subsets agree on the best
    resolution, and is taken to be 1 if that shows little.
    """
    favouring = counts[..., :3]
    agreed = (favouring == favouring.max(axis=-1, keepdims=True)).all(axis=0)
    is_wrong = ~agreed & agreed.any(axis=-1, keepdims=True)
    seen, expected = (each[:, is_wrong].sum(axis=1) for each in (favouring, coincidences(counts)))
    return max(*(seen + 1) / (expected + 1), _LEAST_HOMOPLASY)
