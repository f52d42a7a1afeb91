"""False associations of unrelated columns, an introgressed block, and the time for weights.

python benchmarks/loci.py [DATA_SETS]
"""

import sys
import time
from dataclasses import replace

from harness import print_row  # isort: skip

import numpy as np
from scipy.signal import lfilter

from splitweight import cluster_trees, parse_trees, simulate_gene_trees
from splitweight.analysis.loci.associations import associate
from splitweight.simulate.blemishes import linked_windows
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.topology_weights import topology_weights
from splitweight.trees.treeset import concatenate

SEED, LOCI = 14, 1000
MAIN = "((((A:2,B:2):1.5,C:3.5):1.5,D:5):3,O:8);"
INTROGRESSED = "(((A:3.5,(B:0.5,C:0.5):3):1.5,D:5):3,O:8);"


def false_associations(span, rng):
    """For ten columns of each kind, each by itself: how often some history goes with it."""
    species = parse_trees(MAIN)
    trees = (
        linked_windows(species, LOCI, span, rng)
        if span
        else simulate_gene_trees(species, LOCI, seed=rng)
    )
    trees = replace(trees, length=trees.length * rng.lognormal(0, 0.1, len(trees.length)))
    histories, order, false = cluster_trees(trees).histories, np.arange(LOCI), []
    for linked in lfilter([1], [1, -0.95], rng.normal(size=(10, LOCI))):
        chromosome = np.searchsorted(np.sort(rng.integers(LOCI, size=9)), order)
        columns = rng.permutation(linked), rng.integers(20, size=LOCI), linked, chromosome
        for i, cells in enumerate(columns):
            tests = associate(
                {"x": [*map(str, cells)]}, {"x"} if i % 2 else set(), histories, order
            )
            false.append(any(each.p_value <= 0.05 for each in tests))
    return np.reshape(false, (10, 4)).mean(axis=0)


def block(rng):
    """Whether the move is the only one, and how far its longest region overlaps the block."""
    parts = zip([MAIN, INTROGRESSED, MAIN], [300, 60, 240], strict=True)
    trees = concatenate([simulate_gene_trees(t, n, individuals=40, seed=rng) for t, n in parts])
    loci = {"chr": ["1"] * 600, "start": range(600)}
    result = cluster_trees(trees, loci=loci, species={t: t[0] for t in trees.taxa}, outgroup="O")
    regions = [region for region in result.regions if region.history == "move_1"]
    longest = max(regions, key=lambda region: region.n_loci, default=None)
    found, true = {*range(longest.start, longest.end)} if longest else set(), {*range(300, 360)}
    is_right = [(move.taxa, move.towards) for move in result.moves] == [(("B",), ("C",))]
    return is_right, len(found & true) / len(found | true)


def main(data_sets="100"):
    rng = np.random.default_rng(SEED)
    kinds = "shuffled number", "shuffled category", "linked number", "chromosome"
    print_row("windows between recombinations", *kinds, header=True)
    for span in 0, 10, 50:
        rates = np.mean([false_associations(span, rng) for _ in range(int(data_sets))], axis=0)
        print_row(span or "unlinked", *(f"{rate:.3f}" for rate in rates))
    right, overlap = np.mean([block(rng) for _ in range(int(data_sets) // 4)], axis=0)
    print(f"\nA block in 200 individuals: right in {right:.0%}, overlap {overlap:.2f}")

    trees = simulate_gene_trees(random_species_tree(6, rng), 200, individuals=45, seed=rng)
    groups = np.append(rng.permutation(270) % 6, -1).astype(np.int32)[trees.taxon]
    topology_weights(trees[:1], groups, 6)
    start = time.process_time()
    topology_weights(trees, groups, 6)
    print(f"Weights of 200 trees of 270 tips in 6 groups: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
