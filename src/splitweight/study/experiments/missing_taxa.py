"""Noisy trees of 16 taxa from one or two species trees, with tips deleted."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from splitweight.analysis.recommended import recommended
from splitweight.simulate.noise import add_noise
from splitweight.simulate.species_trees import random_species_tree
from splitweight.study.experiments._robustness import (
    COLUMNS,
    Row,
    analysed,
    mixture,
    scored,
    summarise,
)
from splitweight.study.seeds import rng_for
from splitweight.trees.edit import drop_tips
from splitweight.trees.splits import find_splits

__all__ = ["COLUMNS", "score_replicate", "summarise"]

SECTION = "robustness"


def score_replicate(replicate: int, seed: int, trees_per_cluster: int) -> Iterator[Row]:
    n, seeds = trees_per_cluster, partial(rng_for, seed, "missing_taxa", replicate)
    rng = seeds("trees")
    species = [random_species_tree(16, rng) for _ in range(2)]
    for case, sizes in (("one species tree", [2 * n]), ("two species trees", [n, n])):
        whole, truth = mixture(species[: len(sizes)], sizes, rng)
        whole = add_noise(whole, rng)
        draws = rng.random(len(whole.taxon))
        deletions = {f"{share:.0%} of tips": draws < share for share in (0, 0.2, 0.4)}
        in_half = (rng.permutation(len(whole)) % 2 == 0)[whole.tree_of_node()]
        of_four = np.isin(whole.taxon, rng.choice(16, 4, replace=False))
        deletions["the same 4 in half"] = in_half & of_four
        for condition, deleted in deletions.items():
            trees, own = drop_tips(whole, deleted), seeds(case, condition)
            yield analysed(case, condition, trees, truth, own)
            if len(sizes) > 1:
                starts = recommended(find_splits(trees).weights, 2, rng=own)
                yield scored(case, condition, "plain splits", truth, starts.labels[starts.best])
