"""Which trees share enough taxa to be compared."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight.trees.treeset import TreeSet

QUARTET = 4


def main_batch(trees: TreeSet) -> NDArray[np.bool_]:
    """The trees that are tied, by four shared taxa at each step, to the one of the commonest taxa.

    The table of trees by taxa stays sparse, since with gene names on the tips it is huge.
    """
    is_tip = trees.taxon >= 0
    starts = np.append(0, np.cumsum(is_tip, dtype=np.int32))[trees.offsets]
    tips = trees.taxon[is_tip]
    has = csr_array((np.ones(len(tips), np.int32), tips, starts), (len(trees), len(trees.taxa)))
    inside = np.zeros(len(trees), bool)
    reached = (
        np.arange(len(trees)) == ((has @ has.sum(axis=0)) * (np.diff(starts) >= QUARTET)).argmax()
    )
    while reached.sum() > inside.sum():
        inside = reached
        reached = has @ (inside @ has > 0) >= QUARTET
    return inside
