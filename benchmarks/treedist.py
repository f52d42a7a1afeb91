"""The clustering information distance beside TreeDist's, and the quartet distance's time.

python benchmarks/treedist.py [RSCRIPT]

It needs an Rscript with TreeDist, such as that of conda-forge's r-treedist.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import measure, print_row  # isort: skip

import numpy as np
from scipy.spatial.distance import squareform

import splitweight as sw
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.treeset import concatenate

SIZES = [(2000, 20), (600, 100)]
THEIRS = """
options(cli.progress_show_after = Inf)
paths <- commandArgs(TRUE)
trees <- ape::read.tree(paths[1])
invisible(TreeDist::ClusteringInfoDistance(trees[1:3]))
seconds <- system.time(found <- TreeDist::ClusteringInfoDistance(trees))
writeBin(c(sum(seconds[1:2]), as.numeric(found)), paths[2])
cat(format(packageVersion("TreeDist")))
"""


def main(rscript="Rscript"):
    rng = np.random.default_rng(15)
    titles = "trees", "taxa", "species trees", "cid", "TreeDist", "ratio", "largest gap", "quartet"
    print_row(*titles, header=True)
    for (n_trees, n_taxa), n_species in ((size, k) for size in SIZES for k in (1, 100)):
        species = (random_species_tree(n_taxa, rng) for _ in range(n_species))
        trees = concatenate(
            [sw.simulate_gene_trees(s, n_trees // n_species, seed=rng) for s in species]
        )
        for metric in "cid", "quartet":
            sw.tree_distances(trees[:3], metric)
        ours, quartets = (
            measure(sw.tree_distances, trees, metric) for metric in ("cid", "quartet")
        )
        with TemporaryDirectory() as folder:
            paths = Path(folder, "trees.nwk"), Path(folder, "distances")
            sw.write_trees(trees, paths[0])
            version = subprocess.check_output([rscript, "-e", THEIRS, *paths], text=True)
            seconds, *theirs = np.fromfile(paths[1])
        gap, ratio = np.abs(squareform(ours.result) - theirs).max(), seconds / ours.seconds
        print_row(
            n_trees,
            n_taxa,
            n_species,
            ours,
            f"{seconds:.3g} s",
            f"{ratio:.1f}",
            f"{gap:.0e}",
            quartets,
        )
    print(f"\nTreeDist {version}")


if __name__ == "__main__":
    main(*sys.argv[1:])
