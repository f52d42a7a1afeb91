"""Gene tree topologies under the multispecies coalescent, without lengths and so far faster."""

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.trees.treeset import TreeSet


def simulate_topologies(species: TreeSet, n: int, rng: np.random.Generator) -> TreeSet:
    """Gene trees of one rooted species tree, whose inner edges are in coalescent units.

    The species tree may have polytomies. The gene trees are binary and have no lengths.
    """
    tips = species.taxon[species.taxon >= 0]
    parent = _coalesce(species.parent, species.taxon, species.length, n, rng)
    taxon = np.full(parent.shape, -1, dtype=np.int32)
    taxon[:, : len(tips)] = tips
    offsets = np.arange(n + 1, dtype=np.int64) * parent.shape[1]
    return TreeSet(
        species.taxa, offsets, parent.ravel(), taxon.ravel(), np.full(parent.size, np.nan)
    )


@kernel
def _coalesce(
    above: NDArray[np.int32],
    taxon: NDArray[np.int32],
    duration: NDArray[np.float64],
    n: int,
    rng: np.random.Generator,
) -> NDArray[np.int32]:
    """A row of parents for each gene tree: its tips, then its nodes as they arise."""
    n_tips = (taxon >= 0).sum()
    parent = np.full((n, 2 * n_tips - 1), -1, np.int32)
    # The lineages that enter an edge form a linked list.
    head = np.empty(len(above), np.int32)
    following = np.empty(2 * n_tips - 1, np.int32)
    pool = np.empty(n_tips, np.int32)
    for tree in range(n):
        head[:] = -1
        tip, node = 0, n_tips
        for edge in range(len(above)):
            size, lineage = 0, head[edge]
            if taxon[edge] >= 0:
                pool[0], size = tip, 1
                tip += 1
            while lineage >= 0:
                pool[size], lineage = lineage, following[lineage]
                size += 1
            left = duration[edge] if above[edge] >= 0 else np.inf
            while size > 1:
                left -= rng.standard_exponential() / (size * (size - 1) / 2)
                if left < 0:
                    break
                one = int(rng.random() * size)
                parent[tree, pool[one]] = node
                size -= 1
                pool[one] = pool[size]
                other = int(rng.random() * size)
                parent[tree, pool[other]] = node
                pool[other] = node
                node += 1
            if above[edge] >= 0:
                for lineage in pool[:size]:
                    following[lineage], head[above[edge]] = head[above[edge]], lineage
    return parent
