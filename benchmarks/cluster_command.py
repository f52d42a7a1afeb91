"""Time and memory of `splitweight cluster`, from the start of Python to the last file written.

    python benchmarks/cluster_command.py [--large] [TREES...]

Each file given is run with no options. Simulated inputs are noisy gene trees from two random
species trees; `--large` adds 100,000 trees of 100 taxa and 1,000 trees of 2,000 taxa. A file
whose name starts with "bootstraps_4_genes" is scored against four equal runs of trees.
"""

import argparse
import csv
import os
import subprocess
import sys
import time
from functools import reduce
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import print_row

# isort: split
import numpy as np

COMMAND = Path(sys.executable).with_name("splitweight")
SMALL = [(300, 16), (300, 50)]
LARGE = [(100_000, 100), (1000, 2000)]
CLADE_TAXA = 100
SEED = 20270102


def simulate(path: Path, n_trees: int, n_taxa: int) -> None:
    """Write gene trees of two species trees, half and half, with lengths as IQ-TREE rounds them."""
    from dataclasses import replace

    from splitweight.simulate.gene_trees import gene_trees_of
    from splitweight.simulate.noise import add_noise
    from splitweight.simulate.species_trees import (
        random_species_tree,
    )
    from splitweight.trees.read import parse_trees
    from splitweight.trees.write import newick

    rng = np.random.default_rng([SEED, n_trees, n_taxa])
    with path.open("w") as file:
        for _ in range(2):
            # msprime slows with the number of species, so a large tree is made of several clades.
            clades = []
            for names in np.array_split(rng.permutation(n_taxa), -(-n_taxa // CLADE_TAXA)):
                species = replace(random_species_tree(len(names), rng), taxa=tuple(map(str, names)))
                clades.append(newick(gene_trees_of(species, n_trees // 2, rng)))
            joined = (
                reduce("({}:1,{}:1)".format, (text[:-1] for text in row))
                for row in zip(*clades, strict=True)
            )
            trees = parse_trees(";".join(joined) + ";")
            trees = add_noise(trees, rng)
            trees = replace(trees, length=(trees.length / 100).round(10))
            file.writelines(f"{line}\n" for line in newick(trees))


def measure(trees: Path, folder: Path, n_groups: int | None) -> list:
    """Run the command, and give its row of the table."""
    start = time.perf_counter()
    with (folder.parent / "log").open("w") as log:
        process = subprocess.Popen(
            [COMMAND, "cluster", trees, "-o", folder], stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit((folder.parent / "log").read_text())

    with (folder / "clusters.tsv").open(newline="") as file:
        labels = np.array([int(row["cluster"]) for row in csv.DictReader(file, delimiter="\t")])
    return [
        trees.name,
        f"{len(labels):,}",
        labels.max(),
        np.count_nonzero(labels == 0),
        f"{ari(labels, n_groups):.3f}" if n_groups else "",
        f"{wall:.1f}",
        f"{usage.ru_utime + usage.ru_stime:.1f}",
        f"{usage.ru_maxrss * 1024 / 1e6:,.0f}",
        f"{(folder / 'report.html').stat().st_size / 1e6:.2f}",
    ]


def ari(labels: np.ndarray, n_groups: int) -> float:
    """Against equal runs of trees. Those set aside count as a cluster."""
    from sklearn.metrics import adjusted_rand_score

    return adjusted_rand_score(np.arange(len(labels)) * n_groups // len(labels), labels)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("trees", nargs="*", type=Path)
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--keep", type=Path, help="keep inputs and results in this folder")
    arguments = parser.parse_args()

    with TemporaryDirectory() as scratch:
        work = arguments.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        cases = [
            (p, 4 if p.name.startswith("bootstraps_4_genes") else None) for p in arguments.trees
        ]
        for n_trees, n_taxa in SMALL + (LARGE if arguments.large else []):
            path = work / f"simulated_{n_trees}x{n_taxa}.nwk"
            if not path.exists():
                # In a process of its own: a command's peak memory starts from its parent's.
                with get_context("spawn").Pool(1) as pool:
                    pool.apply(simulate, (path, n_trees, n_taxa))
            cases.append((path, 2))

        columns = "input,trees,K,set aside,ARI,wall s,CPU s,peak MB,report MB"
        print_row(*columns.split(","), header=True)
        for path, n_groups in cases:
            folder = work / path.name.split(".")[0]
            if path.stat().st_size < 10**7:
                measure(path, folder, None)  # compiles whatever this input needs
            print_row(*measure(path, folder, n_groups))


if __name__ == "__main__":
    main()
