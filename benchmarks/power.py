"""How often `cluster_trees` finds two histories that are one NNI apart, half and half.

python benchmarks/power.py [DATA_SETS]
"""

import sys
from dataclasses import replace

from harness import print_row  # isort: skip

import numpy as np

from splitweight import parse_trees
from splitweight.analysis.pipeline import default_labels
from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.treeset import concatenate

SEED = 2024
# Taxa, gene trees of the pair, the length of the edge that differs, and further histories.
CASES = [
    *((16, n, length, 0) for length in (0.7, 1.5) for n in (100, 300, 1000, 5000)),
    (16, 300, 3, 0),
    (16, 300, 3, 2),
    (300, 300, 3, 0),
]


def one_nni_apart(n_taxa, length, rng):
    """An edge with this length, whose lower node swaps a child for its sibling."""
    one = random_species_tree(n_taxa, rng)
    root = len(one.parent) - 1
    node = rng.choice(np.flatnonzero((one.taxon < 0) & (one.parent >= 0) & (one.parent != root)))
    one.length[node] = length
    child = np.flatnonzero(one.parent == node)[0]
    sibling = next(each for each in np.flatnonzero(one.parent == one.parent[node]) if each != node)
    parent = one.parent.copy()
    parent[[child, sibling]] = parent[[sibling, child]]
    return [one, in_order(replace(one, parent=parent))]


def in_order(tree):
    def text(node):
        below = ",".join(map(text, np.flatnonzero(tree.parent == node)))
        label = f"({below})" if below else tree.taxa[tree.taxon[node]]
        return f"{label}:{np.nan_to_num(tree.length[node])}"

    return parse_trees(text(len(tree.parent) - 1) + ";")


def main(data_sets="50"):
    print_row("taxa", "trees", "edge", "other histories", "K right", header=True)
    for n_taxa, n, length, others in CASES:
        right = 0
        for number in range(int(data_sets)):
            rng = np.random.default_rng([SEED, n_taxa, number])
            species = one_nni_apart(n_taxa, length, rng)
            species += [random_species_tree(n_taxa, rng) for _ in range(others)]
            trees = concatenate([gene_trees_of(each, n // 2, rng) for each in species])
            right += default_labels(trees[rng.permutation(len(trees))], 1).max() == len(species)
        print_row(n_taxa, f"{n:,}", length, others, f"{right} of {data_sets}")


if __name__ == "__main__":
    main(*sys.argv[1:])
