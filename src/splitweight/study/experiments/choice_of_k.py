"""The number of clusters in noisy trees, and in trees with the blemishes of real data."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from splitweight.embed.distances import tree_distances
from splitweight.simulate.blemishes import linked_windows, posterior_samples, with_rogue
from splitweight.simulate.estimation import estimated, with_lineage_rates
from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.noise import add_noise
from splitweight.simulate.species_trees import random_species_tree
from splitweight.study.experiments._robustness import (
    COLUMNS,
    Row,
    Truth,
    analysed,
    mixture,
    summarise,
)
from splitweight.study.seeds import rng_for
from splitweight.trees.edit import drop_tips, keep_taxa
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet, concatenate

__all__ = ["COLUMNS", "score_replicate", "summarise"]

SECTION = "robustness"
MINORITY = 0.12
LACKED = 0.4  # the share of taxa that each batch lacks, if the two then still share four
LINKED_SPAN = 30
SHORT_SITES, RATE, RATE_SIGMA = 200, 0.01, 0.7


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
        for condition, trees in _one_history(n_taxa, 2 * n, rng):
            yield analysed(case, condition, trees, np.zeros(len(trees), np.intp), rng)
        for condition, trees, truth in _several_histories(n_taxa, n, rng):
            yield analysed(case, condition, trees, truth, rng)


def _one_history(n_taxa: int, n: int, rng: np.random.Generator) -> Iterator[tuple[str, TreeSet]]:
    species = random_species_tree(n_taxa, rng)
    trees = gene_trees_of(species, n, rng)
    yield "1, a rogue", with_rogue(keep_taxa(trees, trees.taxa[1:]), rng)
    lacked = rng.permutation(n_taxa)[: 2 * min(round(LACKED * n_taxa), (n_taxa - 4) // 2)].reshape(
        2, -1
    )
    batch = 2 * trees.tree_of_node() // n
    yield "1, two batches", drop_tips(trees, (trees.taxon[:, None] == lacked[batch]).any(axis=1))
    windows = linked_windows(species, n, LINKED_SPAN, rng)
    # As if estimated: no two windows have just the same lengths.
    yield (
        "1, linked",
        replace(windows, length=windows.length * rng.lognormal(0, 0.1, len(windows.length))),
    )
    yield "1, ten copies", trees[rng.permutation(n) // 10]
    yield "1, short loci", estimated(trees[: n // 2], SHORT_SITES, RATE, rng)
    uneven = with_lineage_rates(trees[n // 2 :], species, RATE_SIGMA, rng)
    yield "1, uneven rates", estimated(uneven, SHORT_SITES, RATE, rng)


def _several_histories(
    n_taxa: int, n: int, rng: np.random.Generator
) -> Iterator[tuple[str, TreeSet, Truth]]:
    k = int(rng.integers(2, 9))
    species = _apart(k, partial(random_species_tree, n_taxa, rng))
    trees, truth = mixture(species, [n] * k, rng)
    order = rng.permutation(len(trees))
    yield "2 to 8", trees[order], truth[order]
    yield "2 to 8, sorted", trees, truth
    yield "2 to 8, a rogue", with_rogue(trees[order], rng), truth[order]

    # Two genes from each of two species trees with short edges, so that genes differ too.
    shallow = cycle(replace(one, length=one.length / 4) for one in species[:2])
    genes = _apart(4, lambda: gene_trees_of(next(shallow), 1, rng))
    size = max(n // 4, 1)
    yield (
        "4 posteriors",
        posterior_samples(concatenate(genes), size, rng),
        np.arange(4).repeat(size),
    )


def _apart(k: int, draw: Callable[[], TreeSet]) -> list[TreeSet]:
    """Trees that all differ in two splits or more, as those of few taxa may not by chance."""
    while True:
        trees = [draw() for _ in range(k)]
        if (tree_distances(concatenate(trees)) + 4 * np.eye(k)).min() >= 4:
            return trees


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
