"""False positives and power of the partition test, with uneven missing data, loci and scans.

Usage: python benchmarks/partition_calibration.py [null | power] [DATA_SETS] [PART OF A CASE'S NAME]
"""

import sys

import numpy as np
from scipy.stats import binomtest
from tqdm import trange

from splitweight.partition.logdet import encode
from splitweight.partition.permute import permute_loci, permute_sites
from splitweight.partition.scan.distances import scan_sites
from splitweight.partition.strata import Permutations
from splitweight.simulate.gene_trees import simulate_gene_trees
from splitweight.simulate.sequences import simulate_sequences
from splitweight.simulate.species_trees import with_uniform_lengths
from splitweight.study.experiments.partition import LEVEL, scenarios, simulate_bases
from splitweight.study.seeds import rng_for

N_TAXA = 8
PERMUTATIONS = 199


def complete(bases, rng):
    return bases


def scattered(bases, rng):
    """30% of the bases are missing, independently."""
    return bases * (rng.random(bases.shape) > 0.3)


def ragged(bases, rng):
    """Each taxon lacks up to 40% at each end."""
    place = np.linspace(0, 1, len(bases))[:, None]
    start, end = rng.uniform(0, 0.4, (2, N_TAXA))
    return bases * ((place > start) & (place < 1 - end))


def fragments(bases, rng):
    """Three taxa have only the last tenth."""
    bases[: len(bases) * 9 // 10, rng.choice(N_TAXA, 3, replace=False)] = 0
    return bases


def absent(bases, rng):
    """Three taxa have nothing."""
    bases[:, rng.choice(N_TAXA, 3, replace=False)] = 0
    return bases


def subsets(scenario, sizes, gaps, rng):
    processes = scenarios(N_TAXA, rng)
    return [
        hide(simulate_bases(processes[name], n_sites, rng), rng)
        for name, n_sites, hide in zip(("same", scenario), sizes, gaps, strict=True)
    ]


def sites(sizes=(1000, 1000), gaps=(complete, complete)):
    def run(scenario, rng):
        one, other = subsets(scenario, sizes, gaps, rng)
        return permute_sites(one, other, Permutations(PERMUTATIONS, rng)).p_value, None

    return run


def scan(sizes=(1000, 1000), gaps=(complete, complete)):
    def run(scenario, rng):
        bases = np.concatenate(subsets(scenario, sizes, gaps, rng))
        outcome, found = scan_sites(bases, Permutations(PERMUTATIONS, rng))
        return outcome.p_value, abs(found.breakpoint - sizes[0]) <= 0.05 * len(bases)

    return run


def loci(counts=(20, 20), lengths=((200, 200), (200, 200)), gaps=(complete, complete), whole=True):
    """Species trees have edges of 0.5 to 2 coalescent units, each 0.02 substitutions a site."""

    def run(scenario, rng):
        processes = scenarios(N_TAXA, rng)
        species = {k: with_uniform_lengths(tree, 0.5, 2, rng) for k, (tree, _) in processes.items()}
        groups = []
        for name, n, limits, hide in zip(("same", scenario), counts, lengths, gaps, strict=True):
            trees = simulate_gene_trees(species[name], n, seed=rng)
            sequences = (
                simulate_sequences(trees[i], n_sites, rate=0.02, seed=rng)
                for i, n_sites in enumerate(rng.integers(*limits, n, endpoint=True))
            )
            groups.append([hide(encode(locus), rng) for locus in sequences])
        plan = Permutations(PERMUTATIONS, rng)
        if whole:
            return permute_loci(*groups, plan).p_value, None
        return permute_sites(*map(np.concatenate, groups), plan).p_value, None

    return run


CASES = {
    "sites: 2 x 1000": sites(),
    "sites: 100 + 2000": sites((100, 2000)),
    "sites: scattered gaps in one subset": sites(gaps=(complete, scattered)),
    "sites: scattered gaps in both": sites(gaps=(scattered, scattered)),
    "sites: ragged ends in one subset": sites(gaps=(complete, ragged)),
    "sites: fragments in one subset": sites(gaps=(complete, fragments)),
    "sites: 200 + 2000, scattered gaps in the smaller": sites((200, 2000), (scattered, complete)),
    "sites: 200 + 2000, scattered gaps in the larger": sites((200, 2000), (complete, scattered)),
    "loci: 20 + 20": loci(),
    "loci: 8 + 24, of 100 to 500 sites": loci((8, 24), ((100, 500), (100, 500))),
    "loci: 8 short + 24 long": loci((8, 24), ((50, 150), (300, 600))),
    "loci: 8 a little shorter + 24": loci((8, 24), ((100, 350), (100, 500))),
    "loci: 10 + 20, absent taxa in the 10": loci((10, 20), gaps=(absent, complete)),
    "loci: 10 + 20, absent taxa in all": loci((10, 20), gaps=(absent, absent)),
    "loci: 10 + 20, scattered gaps in the 10": loci((10, 20), gaps=(scattered, complete)),
    "control: 20 + 20 loci, wrongly permuted by site": loci(whole=False),
    "scan: 1000 + 1000": scan(),
    "scan: 500 + 1500": scan((500, 1500)),
    "scan: scattered gaps in the last 1000": scan(gaps=(complete, scattered)),
    "scan: absent taxa in the last 1000": scan(gaps=(complete, absent)),
    "scan: 500 + 1500, absent taxa in the 500": scan((500, 1500), (absent, complete)),
    "scan: ragged ends in both parts": scan(gaps=(ragged, ragged)),
}


def measure(case, scenario, n_data_sets):
    rounds = trange(n_data_sets, desc=case, leave=False, disable=None)
    p_values, located = zip(
        *(CASES[case](scenario, rng_for("calibration", case, scenario, i)) for i in rounds),
        strict=True,
    )
    rate = binomtest(sum(p <= LEVEL for p in p_values), n_data_sets)
    low, high = rate.proportion_ci()
    text = f"{rate.statistic:.3f} ({low:.3f}-{high:.3f})"
    if located[0] is not None and scenario != "same":
        text += f"; located {np.mean(located):.3f}"
    return text


def main(question="null", n_data_sets="100", part=""):
    columns = {"null": ["same"], "power": ["other_lengths", "other_tree"]}[question]
    print(f"| case ({n_data_sets} data sets) |", " | ".join(columns), "|")
    print("| --- " * (1 + len(columns)) + "|")
    for case in CASES:
        if part in case:
            cells = [measure(case, scenario, int(n_data_sets)) for scenario in columns]
            print(f"| {case} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
