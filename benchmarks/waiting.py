"""Where users wait: whole commands on one thread and on two, beside an older checkout.

    python benchmarks/waiting.py OLDER_CHECKOUT FOLDER [PART OF A CASE'S NAME]

The inputs are simulated into FOLDER, unless they are there. Times are wall seconds.
"""

import os
import subprocess
import sys
import time
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import print_row

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-c", "from splitweight.cli.main import main; main()"]
BAOBABS = ROOT / "workflow/resources/baobab_gene_trees_16.tsv"
CASES = {
    "`cluster`, 372 x 16": f"cluster {BAOBABS} -o OUT",
    "`cluster`, 100,000 x 100": "cluster 100000x100.nwk -o OUT",
    "`cluster`, 1,000 x 2,000": "cluster 1000x2000.nwk -o OUT",
    "`cluster`, 40 x 4,000": "cluster 40x4000.nwk -o OUT",
    "the same, 20% missing": "cluster 40x4000m.nwk -o OUT",
    "`distances`, 5,000 x 50": "distances 5000x50.nwk -o OUT.npy",
    "the same, 20% of taxa missing": "distances 5000x50m.nwk -o OUT.npy",
    "and by `--metric wrf`": "distances 5000x50m.nwk --metric wrf -o OUT.npy",
    "`partition-test`, 100 x 1,000,000": "partition-test a.fasta b.fasta",
}
STUDY = "study OUT --config run=[quartets_random,taxa8,nni16] block_size=2 replicates=4"


def simulate_inputs(folder):
    import numpy as np
    from cluster_command import simulate
    from partition_speed import write_genomes

    from splitweight import read_trees, write_trees
    from splitweight.trees.edit import drop_tips

    write_genomes(folder)
    for n_trees, n_taxa in (100_000, 100), (1000, 2000), (40, 4000), (5000, 50):
        simulate(path := folder / f"{n_trees}x{n_taxa}.nwk", n_trees, n_taxa)
        if n_taxa in (50, 4000):
            trees = read_trees(path)
            gone = (trees.taxon >= 0) & (np.random.default_rng(1).random(len(trees.taxon)) < 0.2)
            write_trees(drop_tips(trees, gone), path.with_stem(f"{path.stem}m"))


def run(checkout, folder, words, **more):
    """The seconds and the peak megabytes."""
    env = {key: value for key, value in os.environ.items() if not key.endswith("_NUM_THREADS")}
    env |= {"PYTHONPATH": str(checkout / "src"), **more}
    with TemporaryDirectory() as scratch, Path(scratch, "log").open("w") as log:
        words, start = words.replace("OUT", f"{scratch}/out").split(), time.perf_counter()
        job = subprocess.Popen([*COMMAND, *words], cwd=folder, env=env, stdout=log, stderr=log)
        _, status, usage = os.wait4(job.pid, 0)
        if status:
            sys.exit(Path(scratch, "log").read_text())
        return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def warmed(checkout, folder, words, **more):
    """A run that added to the cache of compiled code does not count."""
    while True:
        before = len([*Path(more["NUMBA_CACHE_DIR"]).rglob("*.nbc")])
        cost = run(checkout, folder, words, **more)
        if len([*Path(more["NUMBA_CACHE_DIR"]).rglob("*.nbc")]) == before:
            return cost


def main(older, folder, part=""):
    older, folder = Path(older).resolve(), Path(folder).resolve()
    folder.mkdir(exist_ok=True)
    if not (folder / "5000x50m.nwk").exists():
        # In a process of its own: a command's peak memory starts from its parent's.
        with get_context("spawn").Pool(1) as pool:
            pool.apply(simulate_inputs, (folder,))
    print_row("trees x taxa", "older", "one thread", "two", "gain", "peak MB", header=True)
    with TemporaryDirectory() as cache:
        cached = {"NUMBA_CACHE_DIR": cache}
        first = (
            run(each, folder, CASES["`cluster`, 372 x 16"], **cached) for each in (older, ROOT)
        )
        print_row(
            "the first `cluster`", f"{next(first)[0]:.1f}", "", f"{next(first)[0]:.1f}", "", ""
        )
        for name, words in CASES.items():
            if part in name:
                before, _ = warmed(older, folder, words, **cached)
                one, _ = warmed(ROOT, folder, f"{words} --threads 1", **cached)
                two, peak = warmed(ROOT, folder, f"{words} --threads 2", **cached)
                print_row(
                    name, *(f"{t:.1f}" for t in (before, one, two, one / two)), f"{peak:,.0f}"
                )
        if part in "study":
            before, now = (warmed(each, folder, STUDY, **cached)[0] for each in (older, ROOT))
            print_row("`study`, three experiments", f"{before:.0f}", "", f"{now:.0f}", "", "")


if __name__ == "__main__":
    main(*sys.argv[1:])
