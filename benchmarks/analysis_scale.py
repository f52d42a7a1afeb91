"""Time and memory of `cluster_trees` on small and large inputs, and whether it is right.

python benchmarks/analysis_scale.py [TREES TAXA DELETED]
"""

import sys

from harness import measure, print_row  # isort: skip

import numpy as np

from splitweight.analysis.pipeline import cluster_trees
from splitweight.clusterers.scores import adjusted_rand_index, contingency
from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.noise import add_noise
from splitweight.simulate.species_trees import (
    random_species_tree,
)
from splitweight.trees.edit import drop_tips
from splitweight.trees.treeset import concatenate

K = 3
CASES = [
    (300, 16, 0),
    (300, 100, 0.2),
    (100_000, 100, 0),
    (100_000, 100, 0.2),
    (1000, 500, 0),
]


def gene_trees(n_trees, n_taxa, deleted, rng):
    """Noisy gene trees of K species trees."""
    sizes = np.bincount(np.arange(n_trees) % K)
    parts = []
    for size in sizes:
        species = random_species_tree(n_taxa, rng)
        parts.append(gene_trees_of(species, size, rng))
    trees = add_noise(concatenate(parts), rng)
    if deleted:
        trees = drop_tips(trees, rng.random(len(trees.taxon)) < deleted)
    return trees, np.repeat(np.arange(K), sizes)


def main():
    rng = np.random.default_rng(1)
    for deleted in (0, 0.2):  # loads the compiled code
        cluster_trees(gene_trees(90, 8, deleted, rng)[0])
    asked = sys.argv[1:]
    print_row("trees", "taxa", "tips deleted", "CPU time, added memory", "K", "ARI", header=True)
    for case in [(int(asked[0]), int(asked[1]), float(asked[2]))] if asked else CASES:
        trees, truth = gene_trees(*case, rng)
        run = measure(cluster_trees, trees)
        ari = adjusted_rand_index(contingency(truth, run.result.labels - 1))
        print_row(f"{case[0]:,}", f"{case[1]:,}", f"{case[2]:.0%}", run, run.result.k, f"{ari:.3f}")


if __name__ == "__main__":
    main()
