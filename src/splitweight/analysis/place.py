"""The third stage: each tree becomes a point."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight.analysis.options import Options
from splitweight.analysis.prepare import Prepared
from splitweight.analysis.sampling import Indices, sample
from splitweight.analysis.screen import Screened
from splitweight.analysis.space import Space, quartet_space, split_space
from splitweight.clusterers.methods import DEFAULT_SCALING
from splitweight.embed.scaling import SCALINGS
from splitweight.errors import InputError
from splitweight.io.words import counted
from splitweight.trees.quartets import States
from splitweight.trees.splits import Splits

Mask = NDArray[np.bool_]

MAX_CORE_TREES = 10_000
MAX_CORE_TIPS = 2_000_000
# Split weights serve while this share of trees is complete, or half if the user names a scaling.
MIN_COMPLETE = 0.95


@dataclass(frozen=True, eq=False)
class Placed:
    """Trees as points.

    Attributes
    ----------
    recommended : the space of the recommended method, in which K is chosen
    asked : the space that the options ask for
    scaling : what its coordinates are, in words
    """

    recommended: Space
    asked: Space
    scaling: str
    notes: tuple[str, ...]


def place(
    prepared: Prepared, screened: Screened, options: Options, rng: np.random.Generator
) -> Placed:
    in_use = prepared.present[:, prepared.present[screened.kept].any(axis=0)]
    lacking = in_use.sum(axis=1) < in_use.shape[1]
    notes: list[str] = []
    if prepared.n_draws == 1 or options.asked_scaling:
        recommended, asked = _spaces(
            prepared.splits, prepared.states, screened.kept, lacking, options, notes, rng
        )
    if prepared.n_draws > 1:  # only quartets have every individual
        most = _core_size(len(screened.kept), len(prepared.trees.taxa), options, notes)
        recommended = quartet_space(prepared.states, sample(screened.kept, most, rng), rng)
        asked = asked if options.asked_scaling else recommended
    if asked.weights is None:
        scaling = "quartets"
    else:
        name = "topology" if (asked.weights.data == 1).all() else options.asked_scaling
        scaling = SCALINGS[name or DEFAULT_SCALING].title
    return Placed(recommended, asked, scaling, tuple(notes))


def _spaces(
    splits: Splits,
    states: States,
    kept: Indices,
    lacking: Mask,
    options: Options,
    notes: list[str],
    rng: np.random.Generator,
) -> tuple[Space, Space]:
    """The recommended space, and the one asked for."""
    scaling, complete = options.asked_scaling, kept[~lacking[kept]]
    most = _core_size(len(kept), len(splits.taxa), options, notes)
    nearly_all_complete = len(complete) >= MIN_COMPLETE * len(kept)
    missing = f"Taxa are missing from {len(kept) - len(complete):,} of {counted(len(kept))}"
    if not nearly_all_complete and (scaling is None or 2 * len(complete) < len(kept)):
        if scaling not in (None, "topology"):
            raise InputError(
                f"the scaling {scaling!r} needs half of the trees to be complete. {missing}; "
                "keep fewer taxa, or use the default method and scaling"
            )
        notes.append(
            f"{missing}. Trees were therefore compared by how they resolve quartets of taxa, "
            "which does not depend on what else they lack. Edge lengths were not used."
        )
        space = quartet_space(states, sample(kept, most, rng), rng)
        return space, space

    weights = _weights(splits.weights, complete, scaling, notes)
    if len(complete) < len(kept):
        notes.append(
            f"{missing}. Each such tree was placed among the complete trees that resolve its "
            "quartets of taxa most alike."
        )
    by_splits = partial(split_space, weights, sample(complete, most, rng), lacking, states, rng)
    if not nearly_all_complete:
        return quartet_space(states, sample(kept, most, rng), rng), by_splits(
            scaling or DEFAULT_SCALING
        )
    space = by_splits(DEFAULT_SCALING)
    return space, space if scaling in (None, DEFAULT_SCALING) else by_splits(scaling)


def _core_size(n_trees: int, n_taxa: int, options: Options, notes: list[str]) -> int:
    """How many trees the clusters are found from, at most."""
    if options.clusterer.on_distances:
        return n_trees
    most = min(MAX_CORE_TREES, max(MAX_CORE_TIPS // n_taxa, 500))
    if n_trees > most:
        notes.append(
            f"The clusters were found in a random sample of up to {most:,} trees; "
            "each other tree joined the nearest cluster."
        )
    return most


def _weights(
    weights: csr_array, trees: Indices, scaling: str | None, notes: list[str]
) -> csr_array:
    """The edge lengths if all these trees have them, or else 1 for every edge."""
    unmeasured = np.count_nonzero(~(weights.sum(axis=1)[trees] > 0))
    if not unmeasured:
        finite = np.isfinite(weights.data)
        data = weights.data if finite.all() else np.where(finite, weights.data, 0)
        return csr_array((data, weights.indices, weights.indptr), weights.shape)
    lack = f"Edge lengths are missing from {unmeasured:,} of {counted(len(trees))}"
    if scaling not in (None, "topology"):
        raise InputError(f"the scaling {scaling!r} needs edge lengths. {lack}")
    notes.append(f"{lack}, so the trees were compared by topology only.")
    return csr_array((np.ones(weights.nnz), weights.indices, weights.indptr), weights.shape)
