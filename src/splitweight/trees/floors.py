"""The least length that a tree program writes, which marks an edge that no site supports.

IQ-TREE and RAxML stop at 1e-6, and IQ-TREE at 0.1 / sites from 100,000 sites; their optimisers
leave an edge up to about three times as long. FastTree stops at 5e-9 in double precision, but in
single precision at 5e-4 (1e-4 in old versions), which is as long as many a real edge.
"""

import numpy as np
from numpy.typing import NDArray

from splitweight.trees.treeset import TreeSet

USUAL_LIMIT = 3e-6
# Below this, a length is some program's way to write 0, and no sign of a long alignment.
_AS_ZERO = 2e-8
_SLACK = 3.3
_FASTTREE_FLOORS = ((4.95e-4, 5.65e-4), (0.95e-4, 1.65e-4))


def unsupported_lengths(trees: TreeSet) -> NDArray[np.float64] | None:
    """For each tree, the length up to which an inner edge is no evidence.

    None if lengths mean nothing here.
    """
    filled = np.flatnonzero(np.diff(trees.offsets))
    longest, shortest = np.full((2, len(trees)), np.nan)
    longest[filled] = np.fmax.reduceat(trees.length, trees.offsets[filled])
    if not (measured := longest > 0).any():
        return None
    if np.median(longest[measured]) <= 10 * USUAL_LIMIT:  # these are in other units
        return np.zeros(len(trees))
    real = np.where(trees.length > _AS_ZERO, trees.length, np.inf)
    shortest[filled] = np.minimum.reduceat(real, trees.offsets[filled])
    limits = np.fmin(_SLACK * shortest, USUAL_LIMIT)
    for low, high in _FASTTREE_FLOORS:
        if _is_floor(shortest, low, high):
            limits[(low <= shortest) & (shortest <= high)] = high
    return limits


def _is_floor(shortest: NDArray[np.float64], low: float, high: float) -> bool:
    """Whether the trees' shortest edges pile up in this band, with FastTree's 5 decimals."""
    inside = shortest[(low <= shortest) & (shortest <= high)]
    widening = high / low
    beside = np.count_nonzero((low / widening <= shortest) & (shortest <= high * widening))
    is_pile = len(inside) >= 3 * (beside - len(inside) + 1)
    return bool(is_pile) and np.allclose(inside, inside.round(5), rtol=0, atol=1e-9)
