"""Rogue taxa: those that land anywhere, even in trees that agree on all the rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.sampling import Indices, sample
from splitweight.trees.quartet_sampling import quartets_beside
from splitweight.trees.quartets import (
    Quartets,
    States,
    corners,
    deviations,
    resolve_each,
    state_counts,
)
from splitweight.trees.treeset import TreeSet

ROGUE_INSTABILITY = 0.65
_PAST_TWO_PLACES = 0.85  # the most instability and left-over share that two places make together
_ENOUGH_TREES = 5  # that have the taxon, were the others never to move
MIN_TREES = 20
MIN_TAXA = 6  # with fewer, one taxon's place is most of the tree
_COMPARED_TREES = 300
_LIKE_SHARE = 0.05
_DRAWS = 2400  # for each taxon


@dataclass(frozen=True, eq=False)
class Rogues:
    """For each taxon. Instability runs from 0, if it keeps its neighbours as most do, to 1."""

    instability: NDArray[np.float64]
    is_rogue: NDArray[np.bool_]


def find_rogues(
    trees: TreeSet, loci: Indices, quartets: Quartets, states: States, rng: np.random.Generator
) -> Rogues:
    """How often a taxon is still beside its neighbour, in trees that are alike apart from it.

    A taxon that has just two places, as after gene flow, is no rogue.
    """
    n_taxa = len(trees.taxa)
    if len(loci) < MIN_TREES or n_taxa < MIN_TAXA:
        return Rogues(np.full(n_taxa, np.nan), np.zeros(n_taxa, bool))
    chosen = sample(loci, _COMPARED_TREES, rng)
    some = trees[chosen]
    tips = np.repeat(np.flatnonzero(some.taxon >= 0), _DRAWS // len(some))
    own, taxon = some.tree_of_node()[tips], some.taxon[tips]
    beside = quartets_beside(some, tips, rng)
    points = corners(states := states[chosen])
    likeness = points @ points.T
    np.fill_diagonal(likeness, -np.inf)
    other = np.zeros(len(tips), np.intp)
    n_like = max(3, round(_LIKE_SHARE * len(some)))
    with_each = _places(quartets.ravel(), n_taxa)
    for each, draws in enumerate(_places(taxon, n_taxa)):
        part = corners(states[:, with_each[each] // 4])
        like = np.argpartition(likeness - part @ part.T, -n_like)
        other[draws] = like[own[draws], -1 - rng.integers(n_like, size=len(draws))]
    there = resolve_each(some, other, beside) * (resolve_each(some, own, beside) == 1)
    known = np.bincount(taxon, there > 0, n_taxa)
    # The share of draws in which each taxon keeps its neighbour, less chance.
    kept = 1.5 * np.bincount(taxon, there == 1, n_taxa) / np.where(known > 0, known, np.nan) - 0.5
    if not known.any() or not (usual := np.nanmedian(kept)) > 0:
        return Rogues(np.full(n_taxa, np.nan), np.zeros(n_taxa, bool))
    instability = (1 - kept / usual).clip(0, 1)
    is_known = known * len(some) / _DRAWS * usual**2 >= _ENOUGH_TREES
    is_rogue = is_known & (instability > ROGUE_INSTABILITY)
    for each in np.flatnonzero(is_rogue).tolist():
        left_over = _left_over(states[:, with_each[each] // 4])
        is_rogue[each] = instability[each] + left_over > _PAST_TWO_PLACES
    return Rogues(instability, is_rogue)


def _places(taxa: NDArray[np.int32], n_taxa: int) -> list[Indices]:
    """Where each taxon is, in order."""
    # Short keys sort fast.
    order = np.argsort(taxa.astype(np.min_scalar_type(n_taxa)), kind="stable")
    return np.split(order, np.bincount(taxa, minlength=n_taxa).cumsum()[:-1])


def _left_over(states: States) -> float:
    """Halve the trees by a taxon's place; where the halves differ, the share like neither."""
    side = np.linalg.svd(deviations(states), full_matrices=False).U[:, :1].sum(axis=1) > 0
    one, other = state_counts(states[side]), state_counts(states[~side])
    differ = np.flatnonzero(one.argmax(axis=1) != other.argmax(axis=1))
    both, third = (one + other)[differ], (3 - one.argmax(axis=1) - other.argmax(axis=1))[differ]
    return both[range(len(both)), third].sum() / max(both.sum(), 1)
