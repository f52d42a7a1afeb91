"""Some of the trees, where all would cost more and tell no more."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def sample(trees: Indices, most: int, rng: np.random.Generator) -> Indices:
    """All the trees, or as many as allowed at random, in order."""
    return trees if len(trees) <= most else np.sort(rng.choice(trees, most, replace=False))
