"""Gene trees for a block of an experiment's replicates."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from splitweight.study.jobs import read_stream, report_progress
from splitweight.simulate.estimation import estimated
from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.iqtree import estimated_by_iqtree
from splitweight.simulate.networks import Network, with_individuals
from splitweight.simulate.noise import add_noise, with_missing_tips
from splitweight.simulate.species_trees import with_uniform_lengths
from splitweight.study.blocks import replicates_of
from splitweight.study.experiments.pairs.design import Spec, samples_needed
from splitweight.study.experiments.pairs.samples import Group, Plan
from splitweight.study.seeds import rng_for
from splitweight.trees.read import read_trees
from splitweight.trees.treeset import TreeSet, concatenate

RATE = 0.005  # substitutions a site and coalescent unit


def block_samples(
    source: str, name: str, block: str, experiment: Spec, seed: int
) -> Iterator[tuple[Plan, TreeSet]]:
    """From a file of gene trees that were kept, or else anew from one of species trees."""
    if Path(source).suffix == ".pickle":
        return read_stream(source)
    return simulate_block(name, experiment, read_trees(source), replicates_of(block), seed)


def simulate_block(
    name: str, experiment: Spec, species: TreeSet, replicates: range, seed: int
) -> Iterator[tuple[Plan, TreeSet]]:
    """For each replicate and sample size, the data sets and all the trees that they need."""
    report = report_progress(name)
    for replicate in replicates:
        meaning = (seed, name, replicate)
        weighted = weighted_trees(experiment, species, *meaning)
        labels = list(weighted)
        for sizes in experiment["sample_sizes"]:
            (size_a, size_b), wanted = samples_needed(experiment, len(labels), sizes)
            needed = dict.fromkeys(sample for group in wanted for sample in group)
            ends = pairwise([0, *accumulate(n for _, n in needed)])
            spans = {sample: range(*span) for sample, span in zip(needed, ends, strict=True)}
            samples = []
            for tree, n in needed:
                report(f"simulating replicate {replicate}")
                rng = rng_for(*meaning, labels[tree], n, "genes")
                samples.append(_sample(weighted[labels[tree]], n, experiment, rng))
            groups = [
                Group(tuple(labels[tree] for tree, _ in group), tuple(spans[s] for s in group))
                for group in wanted
            ]
            yield Plan(replicate, len(species.taxa), size_a, size_b, groups), concatenate(samples)


def weighted_trees(experiment: Spec, species: TreeSet, *meaning: int | str) -> dict[str, TreeSet]:
    """One replicate's species trees with their lengths, by their labels."""

    def weighted(tree: TreeSet, scheme: Spec | None, label: str) -> TreeSet:
        if scheme is None:
            return tree
        low, high = scheme.get("uniform") or [scheme["constant"]] * 2
        return with_uniform_lengths(tree, low, high, rng_for(*meaning, label, "edges"))

    weights = experiment.get("edge_weights")
    if isinstance(weights, list):
        return {scheme["name"]: weighted(species, scheme, scheme["name"]) for scheme in weights}
    return {str(i + 1): weighted(species[i], weights, str(i + 1)) for i in range(len(species))}


def _sample(species: TreeSet, n: int, experiment: Spec, rng: np.random.Generator) -> TreeSet:
    if (individuals := experiment.get("individuals", 1)) > 1:
        species = with_individuals(Network(species), individuals).tree
    trees = gene_trees_of(species, n, rng)
    if "noise" in experiment:
        trees = add_noise(
            trees, rng, **{"rate_sigma": 0, "long_edge_share": 0} | experiment["noise"]
        )
    if experiment.get("missing"):
        trees = with_missing_tips(trees, experiment["missing"], rng)
    if estimate := experiment.get("estimate"):
        estimator = estimated_by_iqtree if estimate.get("tool") == "iqtree" else estimated
        trees = estimator(trees, estimate["sites"], estimate.get("rate", RATE), rng)
    return trees
