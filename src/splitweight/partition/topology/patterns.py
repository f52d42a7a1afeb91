"""Counting how the bases of four taxa agree, and how often they would by coincidence."""

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.partition.logdet import Floats, Indices

Sequences = NDArray[np.uint8]
"""`Bases` turned over: taxa by sites."""
Counts = NDArray[np.int32]
"""The last axis has the sites that favour ab|cd, ac|bd and ad|bc, those at which a, b, c or d
alone differs, and those at which none does."""

_BYTE = 192  # sites whose counts fit in a byte, which lets the compiler take 64 at once


@kernel
def count_patterns(sequences: Sequences, quartets: Indices, offsets: Indices) -> Counts:
    """Runs by quartets by 8 counts, over the sites of a run at which all four taxa have a base."""
    counts = np.zeros((len(offsets) - 1, len(quartets), 8), np.int32)
    for quartet, (i, j, k, m) in enumerate(quartets):
        one, two, three, four = sequences[i], sequences[j], sequences[k], sequences[m]
        for run in range(len(counts)):
            for start in range(offsets[run], offsets[run + 1], _BYTE):
                n0 = n1 = n2 = n3 = n4 = n5 = n6 = n7 = np.uint8(0)
                for site in range(
                    np.uint64(start), np.uint64(min(start + _BYTE, offsets[run + 1]))
                ):
                    a, b, c, d = one[site], two[site], three[site], four[site]
                    whole = (a != 0) & (b != 0) & (c != 0) & (d != 0)
                    ab, ac, ad, bc, bd, cd = a == b, a == c, a == d, b == c, b == d, c == d
                    n0 = np.uint8(n0 + (whole & ab & cd & ~ac))
                    n1 = np.uint8(n1 + (whole & ac & bd & ~ab))
                    n2 = np.uint8(n2 + (whole & ad & bc & ~ab))
                    n3 = np.uint8(n3 + (whole & bc & cd & ~ab))
                    n4 = np.uint8(n4 + (whole & ac & cd & ~ab))
                    n5 = np.uint8(n5 + (whole & ab & bd & ~ac))
                    n6 = np.uint8(n6 + (whole & ab & ac & ~ad))
                    n7 = np.uint8(n7 + (whole & ab & ac & ad))
                for pattern, n in enumerate((n0, n1, n2, n3, n4, n5, n6, n7)):
                    counts[run, quartet, pattern] += n
    return counts


def coincidences(counts: Counts) -> Floats:
    """For each resolution, the sites at which both taxa of one of its pairs should have changed.

    This is why long edges attract. It takes changes to be independent, at the rates at which each
    taxon differs alone.
    """
    a, b, c, d, none = np.moveaxis(counts[..., 3:] + 0.5, -1, 0)
    return np.stack([a * b + c * d, a * c + b * d, a * d + b * c], axis=-1) / none[..., None]
