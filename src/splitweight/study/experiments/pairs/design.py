"""What a config asks for: trees, pairs and figures. No heavy imports."""

import math
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Any

from splitweight.clusterers.methods import IN_STUDY

Spec = Mapping[str, Any]

FURTHER_SCALING = "zscore"  # of a method in the config that names none
SOURCES = ("file", "newick", "all_rooted", "birth_death")


def size_pairs(sample_sizes: Sequence[int | Sequence[int]]) -> list[list[int]]:
    """Each entry as the sizes of the two clusters, in ascending order of entries.

    >>> size_pairs([500, [100, 1000], 50])
    [[50, 50], [100, 1000], [500, 500]]
    """
    pairs = {tuple(size) if isinstance(size, Sequence) else (size, size) for size in sample_sizes}
    return [[int(a), int(b)] for a, b in sorted(pairs)]


def species_shape(species: Spec) -> tuple[int, int]:
    """The numbers of taxa and of species trees, before any NNI."""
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


def tree_pairs(experiment: Spec, n_trees: int) -> list[tuple[int, int]]:
    """The pairs to compare, counted from 1: those listed, or else all."""
    listed = [(a, b) for a, b in experiment.get("pairs", [])]
    return listed or list(combinations(range(1, n_trees + 1), 2))


def workload(experiment: Spec) -> tuple[float, float]:
    """Rough seconds for one replicate, and the nodes that it holds at once, for a scheduler."""
    species, weights = experiment["species_trees"], experiment.get("edge_weights")
    n_taxa, n_trees = species_shape(species)
    n_trees = len(weights) if isinstance(weights, list) else n_trees + species.get("nni", 0)
    pairs, rows = tree_pairs(experiment, n_trees), [sum(s) for s in experiment["sample_sizes"]]
    seconds = len(pairs) * n_taxa * sum(1e-6 * n + 1e-10 * n**2 for n in rows)
    return seconds, len({tree for pair in pairs for tree in pair}) * n_taxa * max(rows)


def is_imbalanced(experiment: Spec) -> bool:
    """Whether any two clusters differ in size, which makes accuracy misleading."""
    return any(a != b for a, b in experiment["sample_sizes"])


def heatmap_figures(config: Spec, experiments: Spec) -> dict[str, dict[str, Any]]:
    """For each figure that shows any of these experiments: its rows, methods and threshold."""
    shown = {name for figure in config["figures"].values() for name in figure["experiments"]}
    own = {
        name: {"experiments": [name]}
        for name, experiment in experiments.items()
        if name not in shown and not experiment.get("robinson_foulds")
    }
    scalings = IN_STUDY | {
        name: method.get("scaling", FURTHER_SCALING)
        for name, method in sorted(config["methods"].items())
    }
    figures = {}
    for name, figure in (config["figures"] | own).items():
        samples = [
            {"experiment": key, "title": experiments[key].get("title", key), "size": size}
            for key in figure["experiments"]
            if key in experiments
            for size in _sizes(experiments[key], figure.get("sizes", "all"))
        ]
        if samples:
            figures[name] = {
                "samples": samples,
                "methods": [(each, scalings[each]) for each in figure.get("methods", scalings)],
                "count_above": figure.get("count_above"),
            }
    return figures


def _sizes(experiment: Spec, which: str) -> list[int]:
    sizes = [a for a, b in experiment["sample_sizes"] if a == b]
    ends = sorted({*sizes[:1], *sizes[-1:]})
    return {"all": sizes, "ends": ends, "middle": sizes[1:-1]}[which]
