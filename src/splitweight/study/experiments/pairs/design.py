"""What a config asks for: species trees, data sets and their cost. No heavy imports."""

import math
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from splitweight.study.blocks import replicates_of

if TYPE_CHECKING:
    from splitweight.trees.treeset import TreeSet

Spec = Mapping[str, Any]

SOURCES = ("file", "newick", "all_rooted", "birth_death")
SCENARIO = ("individuals", "noise", "missing", "estimate")


def size_pairs(sample_sizes: Sequence[int | Sequence[int]]) -> list[list[int]]:
    """Each entry as the sizes of the two clusters, in ascending order of entries.

    >>> size_pairs([500, [100, 1000], 50])
    [[50, 50], [100, 1000], [500, 500]]
    """
    pairs = {tuple(size) if isinstance(size, Sequence) else (size, size) for size in sample_sizes}
    return [[int(a), int(b)] for a, b in sorted(pairs)]


def species_shape(experiment: Spec) -> tuple[int, int]:
    """The numbers of taxa and of species trees, before any NNI."""
    if "network" in experiment:
        trees, _ = network_trees(experiment["network"])
        return len(trees.taxa), len(trees)
    species = experiment["species_trees"]
    if n_taxa := species.get("all_rooted"):
        return n_taxa, math.prod(range(1, 2 * n_taxa - 2, 2))
    if process := species.get("birth_death"):
        return process["taxa"], process["trees"]
    if newicks := species.get("newick"):
        return newicks[0].count(",") + 1, len(newicks)
    return _file_shape(species["file"])


@cache
def _file_shape(path: str) -> tuple[int, int]:
    from splitweight.trees.read import read_trees

    with warnings.catch_warnings(action="ignore"):  # the job that reads the file gives its notes
        trees = read_trees(path)
    return len(trees.taxa), len(trees)


@cache
def network_trees(network: str) -> "tuple[TreeSet, list[float]]":
    """The trees that a network displays, and their shares."""
    from splitweight.simulate.given_trees import with_tip_lengths
    from splitweight.simulate.networks import displayed_trees, parse_network

    tree, hybrids = parsed = parse_network(network)
    return displayed_trees(parsed._replace(tree=with_tip_lengths(tree)) if hybrids else parsed)


def n_labels(experiment: Spec) -> int:
    """How many species trees there are, after NNI and with each scheme of weights as one."""
    if isinstance(weights := experiment.get("edge_weights"), list):
        return len(weights)
    return species_shape(experiment)[1] + n_moves(experiment)


def n_moves(experiment: Spec) -> int:
    return experiment.get("species_trees", {}).get("nni", 0)


def tree_groups(experiment: Spec, n_trees: int) -> list[list[int]]:
    """The species trees of each data set, counted from 0: those listed, or else all pairs."""
    if "network" in experiment:
        return [list(range(n_trees))]
    listed = [*experiment.get("pairs", []), *experiment.get("groups", [])]
    groups = listed or combinations(range(1, n_trees + 1), 2)
    return [[tree - 1 for tree in group] for group in groups]


def samples_needed(
    experiment: Spec, n_trees: int, sizes: Sequence[int]
) -> tuple[Sequence[int], list[list[tuple[int, int]]]]:
    """`size_a` and `size_b`, and each data set as its species trees and the loci from each."""
    if "network" in experiment:
        counts = _dealt(sizes[0], network_trees(experiment["network"])[1])
        return (counts[0], sum(counts[1:])), [[each for each in enumerate(counts) if each[1]]]
    groups = tree_groups(experiment, n_trees)
    return sizes, [[(a, sizes[0]), *((b, sizes[1]) for b in others)] for a, *others in groups]


def _dealt(n: int, shares: Sequence[float]) -> list[int]:
    """Whole numbers as near to the shares as can be.

    >>> _dealt(10, [0.56, 0.24, 0.14, 0.06])
    [6, 2, 1, 1]
    """
    counts = [int(n * share) for share in shares]
    for tree in sorted(range(len(shares)), key=lambda t: counts[t] - n * shares[t])[
        : n - sum(counts)
    ]:
        counts[tree] += 1
    return counts


def exported_stems(experiment: Spec, block: str) -> list[str]:
    """A name for each replicate and sample size."""
    sizes = [f"{a}" if a == b else f"{a}+{b}" for a, b in experiment["sample_sizes"]]
    return [f"replicate{number}_n{size}" for number in replicates_of(block) for size in sizes]


def is_slow_to_simulate(experiment: Spec) -> bool:
    return experiment.get("estimate", {}).get("tool") == "iqtree"


def has_ceiling(experiment: Spec) -> bool:
    """Whether its gene trees are quartets, just as the coalescent made them."""
    return not experiment.keys() & {"network", *SCENARIO} and species_shape(experiment)[0] == 4


def is_of_pairs(experiment: Spec) -> bool:
    return "network" not in experiment and all(len(g) == 2 for g in experiment.get("groups", []))


def is_imbalanced(experiment: Spec) -> bool:
    """Whether any two clusters differ in size, which makes accuracy misleading."""
    return "network" in experiment or any(a != b for a, b in experiment["sample_sizes"])


class Workload(NamedTuple):
    """Of one replicate, roughly, for a scheduler."""

    scoring_seconds: float
    simulating_seconds: float
    nodes: int  # held at once


def workload(experiment: Spec) -> Workload:
    n_tips = species_shape(experiment)[0] * experiment.get("individuals", 1)
    n_trees, scoring, loci = n_labels(experiment), 0.0, []
    for sizes in experiment["sample_sizes"]:
        groups = samples_needed(experiment, n_trees, sizes)[1]
        totals = (sum(n for _, n in group) for group in groups)
        scoring += n_tips * sum(1e-6 * n + 1e-10 * n**2 for n in totals)
        loci.append(sum(n for _, n in {sample for group in groups for sample in group}))
    sites = experiment.get("estimate", {}).get("sites", 0)
    each = 3e-6 + sites * (5e-5 if is_slow_to_simulate(experiment) else 1e-9 * n_tips)
    return Workload(scoring, each * n_tips * sum(loci), 2 * n_tips * max(loci))
