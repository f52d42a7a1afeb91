"""How well `cluster_trees` finds pulses of gene flow, beside a symmetry test of every quartet.

python benchmarks/moves.py [DATA_SETS [TAXA,TAXA,... [CASE ...]]]

Each data set has 1,000 loci from a new species tree, and a pulse takes 12% of lineages.
"""

import sys
from dataclasses import replace
from itertools import islice
from multiprocessing import Pool

from harness import print_row  # isort: skip

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from splitweight import cluster_trees, parse_trees
from splitweight.simulate.blemishes import linked_windows
from splitweight.simulate.estimation import estimated, with_lineage_rates
from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.pulses import random_pulse, ultrametric_tree, with_pulses
from splitweight.study.experiments.gene_flow import after_pulse, is_lopsided, topology
from splitweight.trees.rooting import totals_above
from splitweight.trees.treeset import concatenate

SEED = 2027
LOCI, SHARE = 1000, 0.12
CLEAR = 0.25  # coalescent units from a pulse up to the top of its donor's edge
CONTROL_TAXA = 30  # 100 taxa have four million quartets
# Whether each pulse is one NNI away; None leaves that to a coin.
PULSES = {"near": [True], "far": [False], "two": [None, False]}
CASES = [*PULSES, "none", "estimated", "linked"]


def network_of(case, n_taxa, any_time, rng):
    while True:
        tree = ultrametric_tree(n_taxa, rng)
        kinds = [rng.random() < 0.5 if near is None else near for near in PULSES.get(case, [])]
        pulses = [
            random_pulse(tree, near, rng, rng.random() if any_time else 0.5) for near in kinds
        ]
        if None not in pulses and len({end for p in pulses for end in p[:2]}) == 2 * len(pulses):
            return tree, pulses


def loci_of(case, tree, pulses, rng):
    """Gene trees and, for one pulse, which of them follow it."""
    if case == "linked":
        trees = linked_windows(tree, LOCI, 10, rng)
        return replace(trees, length=trees.length * rng.lognormal(0, 0.1, len(trees.length))), None
    if len(pulses) == 1:
        n, (moved, joins) = rng.binomial(LOCI, SHARE), with_pulses(tree, pulses, 1)
        both = [gene_trees_of(moved, n, rng, joins), gene_trees_of(tree, LOCI - n, rng)]
        order = rng.permutation(LOCI)
        return concatenate(both)[order], order < n
    network, joins = with_pulses(tree, pulses, SHARE)
    trees = gene_trees_of(network, LOCI, rng, joins)
    if case == "estimated":
        trees = estimated(with_lineage_rates(trees, tree, 0.7, rng), 500, 0.005, rng)
    return trees, None


def score(job):
    case, n_taxa, number = job
    rng = np.random.default_rng([SEED, CASES.index(case), n_taxa, number])
    tree, pulses = network_of(case, n_taxa, number % 2, rng)
    trees, follows = loci_of(case, tree, pulses, rng)
    result = cluster_trees(trees)
    found = sorted((topology(parse_trees(move.tree)) for move in result.moves), key=sorted)
    truth = sorted((after_pulse(tree, pulse) for pulse in pulses), key=sorted)
    row = {"found": bool(found), "right": found == truth}
    depth = totals_above(tree, tree.length)
    if all(depth.max() - depth[tree.parent[p.donor]] - p.time >= CLEAR for p in pulses):
        row |= {"found, clear": row["found"], "right, clear": row["right"]}
    row["clear"] = "found, clear" in row
    if n_taxa <= CONTROL_TAXA:
        row["control"] = is_lopsided(trees)
    if follows is None or not found:
        return row, np.empty((0, 2))
    first, kept = result.moves[0], result.labels > 0
    loci = np.column_stack([result.move_probabilities[kept, 0], follows[kept]])
    row["covers"] = first.share_low <= SHARE <= first.share_high
    return row | {"share": first.share, "AUC": roc_auc_score(loci[:, 1], loci[:, 0])}, loci


def main(data_sets="100", taxa="8,16,30,100", *cases):
    columns = (
        "found",
        "control",
        "right",
        "clear",
        "found, clear",
        "right, clear",
        "covers",
        "share",
        "AUC",
    )
    print_row("case", "taxa", *columns, header=True)
    loci = {}
    with Pool(2) as pool:
        for case in cases or CASES:
            for n_taxa in map(int, taxa.split(",")):
                jobs = [(case, n_taxa, number) for number in range(int(data_sets))]
                rows, own = zip(*pool.map(score, jobs, 1), strict=True)
                means = pd.DataFrame(rows, columns=columns).astype(float).mean()
                print_row(case, n_taxa, *("" if np.isnan(x) else f"{x:.2f}" for x in means))
                loci.setdefault(case, []).extend(own)
    print("\nMean probability: the share of those loci that follow the pulse")
    for case, parts in islice(loci.items(), 2):
        table = pd.DataFrame(np.concatenate(parts))
        bins = table.groupby(np.digitize(table[0], [0.03, 0.1, 0.3, 0.5, 0.7, 0.9])).mean()
        print(case, *(f"{said:.2f}: {seen:.2f}," for said, seen in bins.to_numpy()))


if __name__ == "__main__":
    main(*sys.argv[1:])
