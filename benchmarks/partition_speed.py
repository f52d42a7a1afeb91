"""The partition test beside a plain NumPy loop.

Usage: python benchmarks/partition_speed.py
"""

from harness import measure, print_row  # isort: skip


import numpy as np

import splitweight as sw
from splitweight.partition.inputs.alignment import Alignment
from splitweight.simulate.sequences import simulate_sequences
from splitweight.study.experiments.partition import scenarios

PERMUTATIONS = 999


def numpy_loop(one, other):
    """Shuffle the sites, count all tables with one matrix product, and take determinants."""
    characters = np.hstack([one.characters, other.characters])
    n_taxa, n_sites = characters.shape
    one_hot = (characters.T[:, :, None] == list(b"ACGT")).reshape(n_sites, -1).astype(np.float32)
    i, j = np.triu_indices(n_taxa, 1)

    def distances(rows):
        tables = (rows.T @ rows).reshape(n_taxa, 4, n_taxa, 4)[i, :, j].astype(float)
        margins = np.log(tables.sum(axis=1) * tables.sum(axis=2)).sum(axis=1)
        return (margins / 2 - np.log(np.linalg.det(tables))) / 4

    def statistic(order):
        first, second = np.split(one_hot[order], [one.n_sites])
        return np.abs(distances(first) - distances(second)).sum()

    rng = np.random.default_rng(1)
    observed = statistic(np.arange(n_sites))
    null = np.array([statistic(rng.permutation(n_sites)) for _ in range(PERMUTATIONS)])
    return observed, (1 + (null >= observed).sum()) / (1 + PERMUTATIONS)


def simulated(n_taxa, n_sites, rate=1.0):
    rng = np.random.default_rng(n_taxa)
    tree, _ = scenarios(n_taxa, rng)["same"]
    halves = (simulate_sequences(tree, n_sites // 2, rate=rate, seed=rng) for _ in range(2))
    return [Alignment(tree.taxa, half) for half in halves]


def beside_numpy():
    sw.partition_test(*simulated(4, 1000))
    print_row("taxa x sites", "partition_test", "NumPy loop", "ratio", header=True)
    for n_taxa, n_sites in [(8, 2000), (16, 10_000), (40, 20_000)]:
        halves = simulated(n_taxa, n_sites)
        ours, plain = measure(sw.partition_test, *halves), measure(numpy_loop, *halves)
        assert np.isclose(ours.result.statistic, plain.result[0])
        assert abs(ours.result.p_value - plain.result[1]) < 0.1
        print_row(f"{n_taxa} x {n_sites:,}", ours, plain, f"{plain.seconds / ours.seconds:.0f}")


def write_genomes(folder):
    """Two FASTA files of 100 taxa and 500,000 sites, one with a gap at a tenth of its bases."""
    halves = simulated(100, 1_000_000, rate=0.05)
    gappy = halves[1].characters
    gappy[np.random.default_rng(1).integers(10, size=gappy.shape, dtype=np.uint8) == 0] = ord("-")
    for name, half in zip("ab", halves, strict=True):
        rows = (f">{taxon}\n{sequence}\n" for taxon, sequence in half.sequences().items())
        (folder / f"{name}.fasta").write_text("".join(rows))


if __name__ == "__main__":
    beside_numpy()
