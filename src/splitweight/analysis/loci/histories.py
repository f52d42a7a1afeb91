"""Each locus's part in each history: the clusters, the moves and the commonest topologies."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.prepare import Prepared
from splitweight.analysis.result import TopologyWeights
from splitweight.analysis.species import Species
from splitweight.trees.quartets import blocks
from splitweight.trees.rooting import root_on
from splitweight.trees.splits import find_splits
from splitweight.trees.topology_weights import MAX_GROUPS, topology_weights
from splitweight.trees.treeset import TreeSet
from splitweight.trees.write import newick

Values = NDArray[np.float64]

COMMON_TOPOLOGIES = 3
MIN_SHARE, MIN_TREES = 0.02, 5  # of a common topology


def histories(
    prepared: Prepared,
    labels: NDArray[np.integer],
    probabilities: Values,
    weights: TopologyWeights | None,
    outgroup: NDArray[np.bool_],
) -> dict[str, Values]:
    """By `cluster_N`, `move_N` or a topology's Newick: from 0 to 1, and NaN if set aside."""
    k = labels.max() + 1
    found = {f"cluster_{i + 1}": (labels == i) * 1.0 for i in range(k if k > 1 else 0)}
    found |= {f"move_{i + 1}": column for i, column in enumerate(probabilities.T)}
    if weights:
        common = np.argsort(-np.nansum(weights.weights, axis=0), kind="stable")[:COMMON_TOPOLOGIES]
        topologies = {weights.topologies[i]: weights.weights[:, i] for i in common}
    else:
        topologies = _commonest(prepared, outgroup)
    least = max(MIN_SHARE * len(labels), MIN_TREES)
    found |= {name: values for name, values in topologies.items() if np.nansum(values) >= least}
    return {name: np.where(labels >= 0, values, np.nan) for name, values in found.items()}


def weights_of(
    trees: TreeSet, species: Species, outgroup: NDArray[np.bool_], tick: Callable[[], object]
) -> TopologyWeights | None:
    if len(species.names) > MAX_GROUPS:
        return None
    parts = []
    for part in (trees[rows] for rows in blocks(np.arange(len(trees)))):
        shapes, weights = topology_weights(part, species.of_nodes(part), len(species.names))
        parts.append(weights)
        tick()
    named = replace(shapes, taxa=species.names)
    texts = tuple(_topology_text(named[i], outgroup) for i in range(len(named)))
    return TopologyWeights(texts, np.vstack(parts))


def _topology_text(tree: TreeSet, outgroup: NDArray[np.bool_]) -> str:
    return next(newick(root_on(replace(tree, length=tree.length * np.nan), outgroup)[0]))


def _commonest(prepared: Prepared, outgroup: NDArray[np.bool_]) -> dict[str, Values]:
    """Among the trees that have all taxa; unknown for the others."""
    draws, n_draws = prepared.draws, prepared.n_draws
    rows = (prepared.splits if n_draws == 1 else find_splits(draws)).weights
    marks = np.random.default_rng(0).integers(2**63, size=rows.shape[1], dtype=np.uint64)
    sums = np.diff(np.append(np.uint64(0), marks[rows.indices].cumsum())[rows.indptr])
    is_complete = prepared.present.sum(axis=1) == prepared.present.any(axis=0).sum()
    complete = np.flatnonzero(is_complete.repeat(n_draws))
    _, first, counts = np.unique(sums[complete], return_index=True, return_counts=True)
    return {
        _topology_text(draws[tree], outgroup): np.where(
            is_complete, (sums == sums[tree]).reshape(-1, n_draws).mean(axis=1), np.nan
        )
        for tree in complete[first[np.argsort(-counts, kind="stable")[:COMMON_TOPOLOGIES]]]
    }
