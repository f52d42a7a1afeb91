"""LogDet distances between all pairs of sequences, over any choice of sites.

Pairs are ordered as by `np.triu_indices`.
"""

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight.partition.counting import Columns, add_sites, scratch_bits

Bases = NDArray[np.uint8]
"""Sites by taxa: 1, 2, 4 and 8 for A, C, G and T, and 0 for anything else. An amino acid has its
group in these bits, which is all that a logDet sees, and its place in the group in the others."""
Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

# Susko and Roger's (2007) four groups. A logDet of all twenty would need thousands of sites.
_GROUPS = "AGNPST", "CHWY", "DEKQR", "FILMV"


def encode(characters: NDArray[np.uint8], is_protein: bool = False) -> Bases:
    """The bases of an alignment's taxa-by-sites characters."""
    codes = np.zeros(256, np.uint8)
    for bit, group in enumerate(_GROUPS if is_protein else "ACGT"):
        codes[list(group.encode())] = 1 << bit | np.arange(len(group)) << 4
    return codes[characters].T


def columns_of(bases: Bases) -> Columns:
    """Bases in the form that the kernels take."""
    n_sites, n_taxa = bases.shape
    padded = np.zeros((n_sites, -(-n_taxa // 8) * 8), np.uint8)
    padded[:, :n_taxa] = bases
    return Columns(padded.view(np.uint64), np.bitwise_or.reduce(padded, axis=1) & 15, n_taxa)


def pair_tables(bases: Bases) -> Floats:
    """For each pair, the 16 counts of one's base against the other's, where both have a base."""
    return count_tables(columns_of(bases), np.arange(len(bases)), np.array([0, len(bases)]))[0]


def logdet(tables: Floats) -> Floats:
    """The distance for each table of 16 counts F; NaN where det F is not positive.

    It is -ln(det F / sqrt(product of the row and column sums)) / 4, the form of Lockhart and
    others (1994) that allows for base frequencies, which Lake (1994) calls paralinear.

    >>> logdet(np.array([np.eye(4) * 8 + 1, np.ones((4, 4))]).reshape(2, 16)).round(3)
    array([0.304,   nan])
    """
    return _logdets(tables.reshape(-1, 16)).reshape(tables.shape[:-1])


@kernel
def count_tables(columns: Columns, sites: Indices, offsets: Indices) -> Floats:
    """Runs by pairs by 16 counts, where run i is `sites[offsets[i]:offsets[i + 1]]`."""
    n_pairs = columns.n_taxa * (columns.n_taxa - 1) // 2
    tables = np.zeros((len(offsets) - 1, n_pairs, 16))
    bits = scratch_bits(columns.words, 1)[0]
    for run in range(len(tables)):
        add_sites(columns, sites[offsets[run] : offsets[run + 1]], bits, tables[run])
    return tables


@kernel
def cut_scores(
    columns: Columns, sites: Indices, cuts: Indices, total: Floats, weights: Floats
) -> tuple[Floats, float]:
    """For each cut of `sites`, the sum over pairs of weight * |d1 - d2| / sqrt(1/n1 + 1/n2).

    `cuts` ascend, and `total` holds the tables of all the sites. Also gives the share of pairs,
    over all cuts, that lack a logDet on either side and so add nothing.
    """
    scores = np.zeros(len(cuts))
    bits = scratch_bits(columns.words, 1)[0]
    left = np.zeros_like(total)
    right = np.empty((1, 16))
    start = undefined = 0
    for i, cut in enumerate(cuts):
        add_sites(columns, sites[start:cut], bits, left)
        start = cut
        for pair in range(len(total)):
            for cell in range(16):
                right[0, cell] = total[pair, cell] - left[pair, cell]
            similarity1, n1 = _similarity(left, pair)
            similarity2, n2 = _similarity(right, 0)
            if similarity1 > 0 and similarity2 > 0:
                difference = abs(np.log(similarity1 / similarity2)) / 8
                scores[i] += weights[pair] * difference * np.sqrt(n1 * n2 / (n1 + n2))
            else:
                undefined += 1
    return scores, undefined / (len(cuts) * len(total))


@kernel
def _logdets(tables: Floats) -> Floats:
    distances = np.full(len(tables), np.nan)
    for i in range(len(tables)):
        similarity, _ = _similarity(tables, i)
        if similarity > 0:
            distances[i] = abs(np.log(similarity)) / 8
    return distances


@inner_kernel
def _similarity(f: Floats, i: int) -> tuple[float, float]:
    """exp(-8 logDet) of table i, or 0 if it has no logDet, and its number of sites."""
    a0, a1, a2, a3 = f[i, 0], f[i, 1], f[i, 2], f[i, 3]
    c0, c1, c2, c3 = f[i, 4], f[i, 5], f[i, 6], f[i, 7]
    g0, g1, g2, g3 = f[i, 8], f[i, 9], f[i, 10], f[i, 11]
    t0, t1, t2, t3 = f[i, 12], f[i, 13], f[i, 14], f[i, 15]
    determinant = (
        (a0 * c1 - a1 * c0) * (g2 * t3 - g3 * t2)
        - (a0 * c2 - a2 * c0) * (g1 * t3 - g3 * t1)
        + (a0 * c3 - a3 * c0) * (g1 * t2 - g2 * t1)
        + (a1 * c2 - a2 * c1) * (g0 * t3 - g3 * t0)
        - (a1 * c3 - a3 * c1) * (g0 * t2 - g2 * t0)
        + (a2 * c3 - a3 * c2) * (g0 * t1 - g1 * t0)
    )
    a, c, g, t = a0 + a1 + a2 + a3, c0 + c1 + c2 + c3, g0 + g1 + g2 + g3, t0 + t1 + t2 + t3
    across = (a0 + c0 + g0 + t0) * (a1 + c1 + g1 + t1) * (a2 + c2 + g2 + t2) * (a3 + c3 + g3 + t3)
    similarity = determinant * determinant / (a * c * g * t * across) if determinant > 0 else 0.0
    return similarity, a + c + g + t
