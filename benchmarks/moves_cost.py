"""The share of the command's time that the moves take, on trees with a far pulse in 12% of loci."""

import tempfile
import time
from pathlib import Path

from harness import print_row  # isort: skip

import numpy as np

from splitweight import write_trees
from splitweight.analysis import pipeline
from splitweight.report.run import cluster_files
from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.pulses import random_pulse, ultrametric_tree, with_pulses

SIZES = [(1000, 30), (1000, 500), (100_000, 100)]


def main():
    spent, find_moves = [], pipeline.find_moves

    def timed(*arguments):
        start = time.process_time()
        moved = find_moves(*arguments)
        spent.append((time.process_time() - start, len(moved.moves)))
        return moved

    pipeline.find_moves = timed
    print_row("trees", "taxa", "CPU s in all", "for the moves", "moves found", header=True)
    with tempfile.TemporaryDirectory() as scratch:
        for n_trees, n_taxa in [(300, 8), *SIZES]:  # the first loads the compiled code
            rng, path = np.random.default_rng([7, n_taxa]), Path(scratch, "trees.nwk")
            tree = ultrametric_tree(n_taxa, rng)
            network, joins = with_pulses(tree, [random_pulse(tree, False, rng)], 0.12)
            write_trees(gene_trees_of(network, n_trees, rng, joins), path)
            start = time.process_time()
            cluster_files([str(path)], Path(scratch, "out"), [], {})
            total, (own, found) = time.process_time() - start, spent[-1]
            if (n_trees, n_taxa) in SIZES:
                print_row(f"{n_trees:,}", n_taxa, f"{total:.1f}", f"{own:.2f}", found)


if __name__ == "__main__":
    main()
