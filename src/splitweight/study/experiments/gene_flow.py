"""How well a pulse of gene flow is found: by the moves, the paper's recipe and a plain test.

The first share, number of loci and number of taxa are the base, and each is varied by itself.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
from scipy.special import bdtr

from splitweight.analysis.pipeline import cluster_trees
from splitweight.clusterers.kmeans.yinyang import kmeans
from splitweight.embed.scaling import scale
from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.networks import displayed_trees
from splitweight.simulate.pulses import Pulse, random_network, with_pulses
from splitweight.study.seeds import rng_for
from splitweight.study.tables import means
from splitweight.trees.consensus import consensus
from splitweight.trees.quartets import resolve, state_counts
from splitweight.trees.read import parse_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet

CELL = ["pulse", "share", "loci", "taxa", "method"]
COLUMNS = [*CELL, "found", "right", "share_error", "covered"]
LEVEL = 0.05
MAX_CONTROL_QUARTETS = 100_000
_PULSES = {"near": [True], "far": [False], "none": []}

Topology = frozenset[str]


def score_replicate(
    replicate: int, seed: int, shares: Sequence[float], loci: Sequence[int], taxa: Sequence[int]
) -> Iterator[tuple]:
    varied = [(share, loci[0], taxa[0]) for share in shares]
    varied += [(shares[0], n, taxa[0]) for n in loci] + [(shares[0], loci[0], n) for n in taxa]
    cells = [(kind, s * (kind != "none"), n, t) for kind in _PULSES for s, n, t in varied]
    for kind, share, n_loci, n_taxa in dict.fromkeys(cells):
        # One network serves all shares and numbers of loci, so that their curves are smooth.
        rng = rng_for(seed, "gene_flow", replicate, kind, n_taxa)
        tree, pulses = random_network(n_taxa, _PULSES[kind], rng)
        network, joins = with_pulses(tree, pulses, share)
        trees = gene_trees_of(network, n_loci, rng, joins)
        truth = [after_pulse(tree, pulse) for pulse in pulses]
        for method, *scores in _scores(trees, topology(tree), truth, share, rng):
            yield kind, float(share), n_loci, n_taxa, method, *map(float, scores)


def _scores(
    trees: TreeSet, main: Topology, truth: list[Topology], share: float, rng: np.random.Generator
) -> Iterator[tuple]:
    moves = cluster_trees(trees, seed=int(rng.integers(2**63))).moves
    right = [topology(parse_trees(move.tree)) for move in moves] == truth
    if moves and truth:
        covered = moves[0].share_low <= share <= moves[0].share_high
        yield "moves", True, right, abs(moves[0].share - share), covered
    else:
        yield "moves", bool(moves), right, np.nan, np.nan

    # The recipe has no test. It shows a second history if its clusters' consensus trees differ.
    starts = kmeans(scale(find_splits(trees).weights, "zscore"), 2, rng=rng)
    labels = starts.labels[starts.best]
    large, small = sorted((trees[labels == k] for k in (0, 1)), key=len, reverse=True)
    first, second = (topology(consensus(cluster).tree) for cluster in (large, small))
    error = abs(len(small) / len(trees) - share) if truth and first != second else np.nan
    yield "paper", first != second, [first, second] == [main, *(truth or [main])], error, np.nan

    if comb(len(trees.taxa), 4) <= MAX_CONTROL_QUARTETS:
        yield "control", is_lopsided(trees), np.nan, np.nan, np.nan


def topology(tree: TreeSet) -> Topology:
    return frozenset(find_splits(tree).labels())


def after_pulse(tree: TreeSet, pulse: Pulse) -> Topology:
    return topology(displayed_trees(with_pulses(tree, [pulse], 1))[0])


def is_lopsided(trees: TreeSet) -> bool:
    """Whether some quartet's two minor resolutions differ, by binomial tests with Bonferroni."""
    quartets = np.array(list(combinations(range(len(trees.taxa)), 4)), np.int32)
    parts = (trees[first : first + 1000] for first in range(0, len(trees), 1000))
    third, second, _ = np.sort(sum(state_counts(resolve(part, quartets)) for part in parts)).T
    return bool(2 * bdtr(third, second + third, 0.5).min() * len(quartets) <= LEVEL)


def summarise(rows: pd.DataFrame) -> pd.DataFrame:
    """Each cell's means and their standard errors. Without a pulse, `found` is false positives."""
    return means(rows, CELL, COLUMNS[len(CELL) :]).reset_index()
