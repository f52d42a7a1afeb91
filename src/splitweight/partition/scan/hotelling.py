"""Placing a breakpoint precisely, once the scan has found its neighbourhood.

Pairs of taxa share edges, so a sum over pairs counts the same noise many times. Hotelling's T^2
counts it once, which makes its peak much sharper.
"""

import numpy as np

from splitweight.partition.logdet import Bases, Indices
from splitweight.partition.scan.place import Place, best_place

_MOST_SAMPLED = 20_000  # sites that the correlations are estimated from
_RIDGE = 0.1


def sharpest_cut(bases: Bases, pairs: Indices, cuts: Indices) -> Place:
    """The cut at which these pairs' rates of mismatch change most, by Hotelling's T^2."""
    sequences = np.ascontiguousarray(bases.T)
    one, other = np.triu_indices(len(sequences), 1)
    changes, samples = [], []
    for x, y in zip(one[pairs], other[pairs], strict=True):
        compared = (sequences[x] != 0) & (sequences[y] != 0)
        differs = compared & (sequences[x] != sequences[y])
        n, n_left = compared.sum(), compared.cumsum()[cuts - 1]
        residual = differs - compared * (differs.sum() / max(n, 1))
        if not residual.any():
            continue
        residual /= np.linalg.norm(residual)
        variance = n_left * (n - n_left) / n**2
        changes.append(residual.cumsum()[cuts - 1] / np.sqrt(np.where(variance > 0, variance, 1)))
        samples.append(residual[:: 1 + len(bases) // _MOST_SAMPLED].copy())
    if not changes:
        return Place(*cuts[[len(cuts) // 2, 0, -1]].tolist())
    z, sample = np.array(changes), np.array(samples)
    correlation = sample @ sample.T * len(bases) / sample.shape[1]
    ridged = correlation + _RIDGE * np.eye(len(z))
    t_squared = (z * np.linalg.solve(ridged, z)).sum(axis=0)
    return best_place(cuts, t_squared, np.trace(np.linalg.solve(ridged, correlation)))
