"""Pairs from the paper's experiments, as simulated and with rates and long edges added."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.recommended import recommended
from splitweight.clusterers.kmeans.yinyang import kmeans
from splitweight.clusterers.scores import accuracy, contingency
from splitweight.embed.scaling import scale
from splitweight.simulate.noise import add_noise
from splitweight.simulate.species_trees import (
    all_rooted_topologies,
    birth_death_topology,
    nni_chain,
    with_uniform_lengths,
)
from splitweight.study.experiments._robustness import (
    COLUMNS,
    Row,
    Truth,
    mixture,
    scored,
    summarise,
)
from splitweight.study.seeds import rng_for
from splitweight.trees.read import parse_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet

__all__ = ["COLUMNS", "score_replicate", "summarise"]

SECTION = "robustness"
PAIRS_PER_REPLICATE = 2


def score_replicate(replicate: int, seed: int, trees_per_cluster: int) -> Iterator[Row]:
    n, seeds = trees_per_cluster, partial(rng_for, seed, "noisy_trees", replicate)
    quartets = all_rooted_topologies(4)
    cases: dict[str, Callable[[np.random.Generator], list[str]]] = {
        "quartets, lengths 1": lambda _: quartets,
        "quartets": lambda _: quartets,
        "8 taxa": lambda rng: [birth_death_topology(8, rng) for _ in range(3)],
        "16 taxa": lambda rng: [birth_death_topology(16, rng) for _ in range(3)],
        "NNI, 8 taxa": lambda rng: nni_chain(birth_death_topology(8, rng), 5, rng),
        "NNI, 16 taxa": lambda rng: nni_chain(birth_death_topology(16, rng), 5, rng),
    }
    for case, topologies_of in cases.items():
        rng = seeds(case)
        low, high = (1, 1) if case.endswith("lengths 1") else (0.5, 2)
        pairs = list(combinations(topologies_of(rng), 2))
        for pair in rng.choice(pairs, PAIRS_PER_REPLICATE, replace=False):
            species = [with_uniform_lengths(parse_trees(str(one)), low, high, rng) for one in pair]
            clean, truth = mixture(species, [n, n], rng)
            for condition, trees in (("clean", clean), ("noisy", add_noise(clean, rng))):
                for method, labels in _two_means(trees, truth, rng):
                    yield scored(case, condition, method, truth, labels)


def _two_means(
    trees: TreeSet, truth: Truth, rng: np.random.Generator
) -> Iterator[tuple[str, NDArray]]:
    weights = find_splits(trees).weights
    starts = recommended(weights, 2, rng=rng)
    yield "recommended", starts.labels[starts.best]
    for scaling in ("topology", "raw", "zscore"):
        starts = kmeans(scale(weights, scaling), 2, rng=rng)
        yield scaling, starts.labels[starts.best]
    yield (
        "zscore, labels",
        max(starts.labels, key=lambda found: accuracy(contingency(truth, found))),
    )
