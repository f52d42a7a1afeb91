"""The study of "Partitioning done wrong": how often three tests reject under four scenarios."""

from collections.abc import Iterator, Sequence
from itertools import product

import msprime
import numpy as np
import pandas as pd
from scipy.special import bdtri, chdtrc, xlogy

from splitweight.errors import InputError
from splitweight.partition.logdet import Bases, Floats, encode, pair_tables
from splitweight.partition.outcome import LEVEL
from splitweight.partition.permute import permute_sites
from splitweight.partition.strata import Permutations
from splitweight.partition.topology.compare import compare_topologies
from splitweight.simulate.sequences import simulate_sequences
from splitweight.simulate.species_trees import birth_death_topology, with_uniform_lengths
from splitweight.study.seeds import rng_for
from splitweight.trees.read import parse_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet

EDGE_LENGTHS = 0.01, 0.1  # uniform, in substitutions a site
CELL = ["scenario", "n_taxa", "n_sites", "test"]
COLUMNS = ["data_set", *CELL, "p_value"]

Process = tuple[TreeSet, msprime.MatrixMutationModel]


def scenarios(n_taxa: int, rng: np.random.Generator) -> dict[str, Process]:
    """The tree and model of the second subset in each scenario. The first has those of `same`."""
    if n_taxa < 4:
        raise InputError(f"another unrooted tree needs at least 4 taxa, not {n_taxa}")
    topology = other = parse_trees(birth_death_topology(n_taxa, rng))
    while find_splits(other).labels() == find_splits(topology).labels():
        other = parse_trees(birth_death_topology(n_taxa, rng))
    tree, model = with_uniform_lengths(topology, *EDGE_LENGTHS, rng), msprime.JC69()
    return {
        "same": (tree, model),
        "other_lengths": (with_uniform_lengths(topology, *EDGE_LENGTHS, rng), model),
        "other_tree": (with_uniform_lengths(other, *EDGE_LENGTHS, rng), model),
        "other_model": (tree, msprime.HKY(4, equilibrium_frequencies=[0.35, 0.15, 0.15, 0.35])),
    }


def simulate_bases(process: Process, n_sites: int, rng: np.random.Generator) -> Bases:
    """One subset of sites."""
    tree, model = process
    return encode(simulate_sequences(tree, n_sites, model=model, seed=rng))


def likelihood_ratio_p_value(one: Bases, other: Bases) -> float:
    """The post's composite likelihood ratio test. It is miscalibrated, and here as a control.

    Each pair of taxa has a matrix of substitution probabilities, for both subsets or for each,
    and the pairs are treated as independent: chi-squared with 12 degrees of freedom for each.
    """

    def log_likelihood(tables: Floats) -> float:
        rows = tables.reshape(-1, 4)
        return xlogy(rows, rows / np.maximum(rows.sum(axis=1, keepdims=True), 1)).sum()

    first, second = pair_tables(one), pair_tables(other)
    gain = log_likelihood(first) + log_likelihood(second) - log_likelihood(first + second)
    return float(chdtrc(12 * len(first), max(2 * gain, 0)))


def score_replicate(
    replicate: int,
    seed: int,
    taxa: Sequence[int],
    sites: Sequence[int],
    data_sets: int,
    permutations: int,
) -> Iterator[tuple]:
    """Each test's p-values for every data set."""
    for data_set, n_taxa in product(range(1, data_sets + 1), taxa):
        for row in _score((seed, "partition", replicate, data_set), n_taxa, sites, permutations):
            yield data_set, *row


def _score(
    meaning: tuple[int | str, ...], n_taxa: int, sites: Sequence[int], permutations: int
) -> Iterator[tuple[str, int, int, str, float]]:
    processes = scenarios(n_taxa, rng_for(*meaning, n_taxa, "trees"))
    for n_sites in sites:
        rng = rng_for(*meaning, n_taxa, n_sites)
        one = simulate_bases(processes["same"], n_sites, rng)
        others = {name: simulate_bases(each, n_sites, rng) for name, each in processes.items()}
        for name, other in others.items():
            plan = Permutations(permutations, rng)
            outcome = permute_sites(one, other, plan)
            topology = compare_topologies(processes[name][0].taxa, [one], [other], plan.apart())
            yield name, n_taxa, n_sites, "permutation", outcome.p_value
            yield name, n_taxa, n_sites, "topology", topology.p_value
            yield name, n_taxa, n_sites, "likelihood_ratio", likelihood_ratio_p_value(one, other)


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """Each cell's rate of rejection at 0.05, with its exact 95% interval."""
    rejected = scores.assign(rejected=scores["p_value"] <= LEVEL).groupby(CELL, sort=False)
    table = rejected["rejected"].agg(data_sets="size", rejected="sum").reset_index()
    k, n = table["rejected"].to_numpy(), table["data_sets"].to_numpy()
    low = np.where(k > 0, bdtri(k - 1, n, 0.975), 0)
    high = np.where(k < n, bdtri(k, n, 0.025), 1)
    return table.assign(rate=k / n, rate_low=low, rate_high=high)
