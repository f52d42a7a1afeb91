"""Noisy trees from K unrelated species trees, and from two that differ in one taxon's place."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from splitweight.simulate.noise import add_noise
from splitweight.simulate.species_trees import random_species_tree
from splitweight.study.experiments._robustness import COLUMNS, Row, analysed, mixture, summarise
from splitweight.study.seeds import rng_for
from splitweight.trees.edit import keep_taxa
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet, concatenate

__all__ = ["COLUMNS", "score_replicate", "summarise"]

SECTION = "robustness"
MINORITY = 0.12


def score_replicate(replicate: int, seed: int, trees_per_cluster: int) -> Iterator[Row]:
    n, seeds = trees_per_cluster, partial(rng_for, seed, "choice_of_k", replicate)
    for n_taxa in (8, 16, 50):
        case, rng = f"{n_taxa} taxa", seeds(n_taxa)
        trees, truth = mixture([random_species_tree(n_taxa, rng) for _ in range(5)], [n] * 5, rng)
        trees = add_noise(trees, rng)
        for k in (1, 2, 3, 5):
            yield analysed(case, f"K = {k}", trees[: k * n], truth[: k * n], rng)
        few = max(1, round(2 * n * MINORITY))
        trees, truth = mixture(_with_one_taxon_moved(n_taxa, rng), [2 * n - few, few], rng)
        yield analysed(case, "88:12", add_noise(trees, rng), truth, rng)


def _with_one_taxon_moved(n_taxa: int, rng: np.random.Generator) -> list[TreeSet]:
    """Two species trees that are alike but for a taxon moved across two or more edges."""
    while True:
        # The last two of the randomly placed taxa are the two places of one.
        both = random_species_tree(n_taxa + 1, rng)
        *others, here, there = both.taxa
        one = keep_taxa(both, [*others, here])
        pair = [one, replace(keep_taxa(both, [*others, there]), taxa=one.taxa)]
        if len(find_splits(concatenate(pair)).sides) >= 2 * n_taxa - 3 + 2:
            return pair
