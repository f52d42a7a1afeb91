"""The species tree of some loci, with lengths in coalescent units."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.moves.history import History, Regraft, Values
from splitweight.trees.quartets import resolve, state_counts
from splitweight.trees.splits import find_splits
from splitweight.trees.supertree import njst
from splitweight.trees.treeset import TreeSet

_PER_EDGE = 12
_MAX_ROUNDS = 10


def estimate_history(trees: TreeSet, rng: np.random.Generator) -> History:
    """The NJst tree, with each edge then turned to the resolution that most quartets have."""
    history = History(njst(find_splits(trees), trees.presence()), rng)
    for _ in range(_MAX_ROUNDS):
        counts = edge_counts(history, trees)
        # Within its noise, a lead changes nothing: another draw of quartets would undo it.
        lead = (counts[:, 1:].max(axis=1) - counts[:, 0]) / np.sqrt(counts.sum(axis=1) + 1)
        moves, touched = [], set[int]()
        around = history.around_edges()
        for edge in np.argsort(-lead)[: np.count_nonzero(lead > 0.5)]:
            sides = around[edge]
            edges = {side // 2 for side in sides}
            if not touched & edges and not touched & (
                own := {int(history.tree.parent[sides[0] // 2])}
            ):
                touched |= edges | own
                moves.append(Regraft(sides[0], sides[2 + counts[edge, 1:].argmax()]))
        if not moves:
            break
        history = History(history.after(*moves), rng)
    return history


def edge_counts(history: History, trees: TreeSet) -> NDArray[np.float64]:
    """Inner edges by 3: the trees that resolve its quartets as the history does, or otherwise."""
    quartets = history.draw(np.repeat(history.around_edges(), _PER_EDGE, axis=0))
    return state_counts(resolve(trees, quartets)).reshape(-1, _PER_EDGE, 3).mean(axis=1)


def coalescent_lengths(history: History, departing: Values, known: Values) -> Values:
    """For each node, the edge that so many of the trees depart from; NaN at a tip.

    A share 2/3 exp(-t) departs from an edge of length t. One more tree keeps t finite.
    """
    lengths = np.full(len(history.tree.parent) - 1, np.nan)
    lengths[history.tree.taxon[:-1] < 0] = -np.log(1.5 * (departing + 2 / 3) / (known + 1))
    return lengths.clip(0)


def species_tree(history: History, trees: TreeSet) -> TreeSet:
    """The history with these trees' lengths. Gene trees of one individual give the tips none."""
    counts = edge_counts(history, trees)
    lengths = coalescent_lengths(history, counts[:, 1:].sum(axis=1), counts.sum(axis=1))
    return replace(history.tree, length=np.append(lengths, np.nan))
