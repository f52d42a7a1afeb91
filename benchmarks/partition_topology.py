"""The level and power of the test of topology, and how well the scan places breakpoints.

Usage: python benchmarks/partition_topology.py [level | power | scan] [DATA_SETS] [PART OF A NAME]
"""

import os
import sys
from dataclasses import replace

from harness import print_row  # isort: skip

import msprime
import numpy as np

from splitweight import parse_trees, simulate_gene_trees
from splitweight.partition.logdet import encode
from splitweight.partition.scan.segments import find_breakpoints
from splitweight.partition.strata import Permutations
from splitweight.partition.topology.compare import compare_topologies
from splitweight.simulate.sequences import simulate_sequences
from splitweight.simulate.species_trees import random_species_tree
from splitweight.study.experiments.partition import LEVEL, scenarios
from splitweight.study.seeds import rng_for

SEED = os.environ.get("SEED", "report")
TRANSITIONS = msprime.HKY(4, equilibrium_frequencies=[0.25] * 4)
A_AND_T = msprime.HKY(4, equilibrium_frequencies=[0.4, 0.1, 0.1, 0.4])

# Like tests/data/hard/one_taxon_moves.fasta.gz, in substitutions for 10,000 sites.
REST = "(((a:16,b:16):4,(c:16,d:16):4):4,((e:16,f:16):6,((g:14,h:14):4,(i:14,j:14):4):4):4):10"
BEFORE = parse_trees(f"(out:240,(P:30,X:33):17,(Q:33,{REST}):8);")
AFTER = parse_trees(f"(out:240,P:50,((X:33,Q:28):4,{REST}):7);")


def sites(tree, n, rng, rate=1.0, model=None):
    return encode(simulate_sequences(tree, n, rate=rate, model=model, seed=rng))


def gamma_sites(tree, n, rng, rate=1.0, model=TRANSITIONS, gaps=0.0):
    """Four rates, as of a gamma of shape 0.5. `gaps` hides that share of the fastest bases."""
    parts = [sites(tree, n // 4, rng, rate * each, model) for each in (0.03, 0.25, 0.82, 2.9)]
    parts[-1] *= rng.random(parts[-1].shape) >= gaps
    return rng.permutation(np.concatenate(parts))


def in_blocks(bases, rng, shared=False):
    """Each taxon, or all at once, lacks 40% of the runs of 250 sites."""
    kept = rng.random((len(bases) // 250, 1 if shared else bases.shape[1])) >= 0.4
    return bases * kept.repeat(250, axis=0)


def stretched(tree, rng, inner=1.0, sigma=0.0):
    factor = np.where(tree.taxon < 0, inner, 1) * rng.lognormal(0, sigma, len(tree.taxon))
    return replace(tree, length=tree.length * factor)


NULLS = {
    "nothing": lambda tree, n, rng: gamma_sites(tree, n, rng),
    "rate x 1.2": lambda tree, n, rng: gamma_sites(tree, n, rng, 1.2),
    "rate x 3": lambda tree, n, rng: gamma_sites(tree, n, rng, 3),
    "each length x lognormal(0.7)": lambda tree, n, rng: gamma_sites(
        stretched(tree, rng, sigma=0.7), n, rng
    ),
    "inner edges / 10": lambda tree, n, rng: gamma_sites(stretched(tree, rng, 0.1), n, rng),
    "a fifth of the inner edges lost": lambda tree, n, rng: gamma_sites(
        stretched(tree, rng, rng.random(len(tree.taxon)) > 0.2), n, rng
    ),
    "no inner edges": lambda tree, n, rng: gamma_sites(stretched(tree, rng, 0), n, rng),
    "80% A and T": lambda tree, n, rng: gamma_sites(tree, n, rng, model=A_AND_T),
    "gaps at fast sites": lambda tree, n, rng: gamma_sites(tree, n, rng, gaps=0.6),
    "40% missing in blocks": lambda tree, n, rng: in_blocks(gamma_sites(tree, n, rng), rng),
}
KINDS = {
    "8 taxa, 2 x 1,000": lambda rng: (scenarios(8, rng)["same"][0], 1000),
    "16 taxa, 2 x 5,000": lambda rng: (scenarios(16, rng)["same"][0], 5000),
    "14 close taxa, 2 x 5,000": lambda rng: (replace(BEFORE, length=BEFORE.length / 1e4), 5000),
    "100 taxa, 2 x 2,000": lambda rng: (shrunk(scenarios(100, rng)["same"][0]), 2000),
}


def shrunk(tree):
    return replace(tree, length=tree.length / 5)


def tested(taxa, ones, others, rng, by_locus=False):
    return compare_topologies(taxa, ones, others, Permutations(199, rng), by_locus=by_locus)


def loci(species, n, rng, rate=0.02):
    trees = simulate_gene_trees(species, n, seed=rng)
    return [sites(trees[i], 300, rng, rate) for i in range(n)]


def level(n_data_sets, part):
    print_row("what differs", *KINDS, header=True)
    for name, other in NULLS.items():
        if part not in name:
            continue
        rates = []
        for kind, draw in KINDS.items():
            rejected = []
            for i in range(n_data_sets // (4 if "100 taxa" in kind else 1)):
                rng = rng_for(SEED, name, kind, i)
                tree, n = draw(rng)
                found = tested(tree.taxa, [gamma_sites(tree, n, rng)], [other(tree, n, rng)], rng)
                rejected.append(found.p_value <= LEVEL)
            rates.append(f"{np.mean(rejected):.3f}")
        print_row(name, *rates)


def one_taxon_moves(n, hide=lambda bases, rng: bases):
    def run(rng):
        one, other = (hide(sites(tree, n, rng, 1e-4), rng) for tree in (BEFORE, AFTER))
        return tested(BEFORE.taxa, [one], [other], rng), "X"

    return run


def tip_moves(n_taxa, n, hide=lambda bases, rng: bases):
    """In the second subset one taxon has the sequence of another, which is left out."""

    def run(rng):
        tree = shrunk(scenarios(n_taxa + 1, rng)["same"][0])
        one, other = (gamma_sites(tree, n, rng) for _ in range(2))
        moved, donor = rng.choice(n_taxa + 1, 2, replace=False)
        other[:, moved] = other[:, donor]
        one, other = (hide(np.delete(bases, donor, 1), rng) for bases in (one, other))
        return tested(np.delete(tree.taxa, donor), [one], [other], rng), tree.taxa[moved]

    return run


def groups(inner=1.0, other_tree=False, n=30):
    def run(rng):
        species = random_species_tree(8, rng)
        other = random_species_tree(8, rng) if other_tree else stretched(species, rng, inner)
        return tested(species.taxa, loci(species, n, rng), loci(other, n, rng), rng, True), None

    return run


def other_tree(n_taxa, n):
    def run(rng):
        trees = scenarios(n_taxa, rng)
        one, other = (gamma_sites(trees[name][0], n, rng) for name in ("same", "other_tree"))
        return tested(trees["same"][0].taxa, [one], [other], rng), None

    return run


POWER = {
    "X moves, 2 x 5,000": one_taxon_moves(5000),
    "X moves, 2 x 10,000": one_taxon_moves(10_000),
    "X moves, 2 x 5,000, all taxa lack the same 40%": one_taxon_moves(
        5000, lambda bases, rng: in_blocks(bases, rng, True)
    ),
    "X moves, 2 x 5,000, each lacks its own 40%": one_taxon_moves(5000, in_blocks),
    "X moves, 2 x 40,000, each lacks its own 40%": one_taxon_moves(40_000, in_blocks),
    "other tree, 8 taxa, 2 x 1,000": other_tree(8, 1000),
    "a tip of 100 moves, 2 x 2,000": tip_moves(100, 2000),
    "a tip of 100 moves, 2 x 2,000, each lacks its own 40%": tip_moves(100, 2000, in_blocks),
    "loci: other species tree": groups(other_tree=True),
    "loci, null: the same species tree": groups(),
    "loci, null: inner edges / 10": groups(0.1),
}


def power(n_data_sets, part):
    print_row("case", "rejected", "of those, the right taxon", header=True)
    for name, run in POWER.items():
        if part in name:
            results = [run(rng_for(SEED, name, i)) for i in range(n_data_sets)]
            right = [
                found.move.taxon == taxon for found, taxon in results if found.p_value <= LEVEL
            ]
            named = f"{np.mean(right):.2f}" if right and results[0][1] else ""
            print_row(name, f"{len(right) / n_data_sets:.3f}", named)


def spliced(kind, rng):
    """Four segments, each with another tree than the last."""
    if kind == "X moves and returns":
        trees, scale, rate = [BEFORE, AFTER] * 2, 10_000, 1e-4
    else:
        first = scenarios(8, rng)["same"][0]
        others = {
            "other trees": lambda: scenarios(8, rng)["same"][0],
            "other lengths": lambda: stretched(first, rng, sigma=0.7),
            "no change": lambda: first,
        }
        trees, scale, rate = [others[kind]() for _ in range(4)], 1500, 1
    sizes = rng.integers(0.7 * scale, 1.3 * scale, 4)
    parts = [sites(tree, n, rng, rate) for tree, n in zip(trees, sizes, strict=True)]
    return trees[0].taxa, np.concatenate(parts), sizes.cumsum()[:3]


def scan(n_data_sets, part):
    heads = "breakpoints", "exactly three", "covered", "median width", "called a change of tree"
    print_row("segments", *heads, header=True)
    for kind in "other trees", "other lengths", "X moves and returns", "no change":
        if part not in kind:
            continue
        counts, covered, found = [], [], []
        for i in range(n_data_sets):
            rng = rng_for(SEED, kind, i)
            taxa, bases, joins = spliced(kind, rng)
            breakpoints = find_breakpoints(taxa, bases, Permutations(999, rng))[2]
            counts.append(len(breakpoints))
            covered += [any(b.low <= join <= b.high for b in breakpoints) for join in joins]
            found += breakpoints
        shares = counts, np.equal(counts, 3), covered
        print_row(
            kind,
            *(f"{np.mean(each):.2f}" for each in shares),
            f"{np.median([b.high - b.low for b in found] or 0):.0f}",
            f"{np.mean([b.topology.differs for b in found] or 0):.2f}",
        )


def main(question="level", n_data_sets="100", part=""):
    {"level": level, "power": power, "scan": scan}[question](int(n_data_sets), part)


if __name__ == "__main__":
    main(*sys.argv[1:])
