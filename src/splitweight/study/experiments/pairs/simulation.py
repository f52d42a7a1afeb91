"""Gene trees for a block of an experiment's replicates."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.species_trees import with_uniform_lengths
from splitweight.study.experiments.pairs.design import Spec, tree_pairs
from splitweight.study.experiments.pairs.samples import Pair, Plan
from splitweight.study.seeds import rng_for
from splitweight.trees.treeset import TreeSet, concatenate


def simulate_block(
    name: str, experiment: Spec, species: TreeSet, replicates: range, seed: int
) -> Iterator[tuple[Plan, TreeSet]]:
    """For each replicate and sample size, the pairs to compare and all the trees they need."""
    weights = experiment.get("edge_weights")
    if isinstance(weights, list):
        sources = {scheme["name"]: (species, scheme) for scheme in weights}
    else:
        sources = {str(tree + 1): (species[tree], weights) for tree in range(len(species))}
    labels = list(sources)
    pairs = [(labels[a - 1], labels[b - 1]) for a, b in tree_pairs(experiment, len(labels))]

    for replicate in replicates:
        meaning = (seed, name, replicate)
        weighted = {
            label: _weighted(tree, scheme, *meaning, label)
            for label, (tree, scheme) in sources.items()
        }
        for size_a, size_b in experiment["sample_sizes"]:
            needed = dict.fromkeys(s for a, b in pairs for s in [(a, size_a), (b, size_b)])
            rows = dict(zip(needed, pairwise([0, *accumulate(n for _, n in needed)]), strict=True))
            samples = [
                gene_trees_of(weighted[label], n, rng_for(*meaning, label, n, "genes"))
                for label, n in needed
            ]
            located = [Pair(a, b, rows[a, size_a], rows[b, size_b]) for a, b in pairs]
            yield Plan(replicate, len(species.taxa), size_a, size_b, located), concatenate(samples)


def _weighted(tree: TreeSet, scheme: Spec | None, *meaning: int | str) -> TreeSet:
    if scheme is None:
        return tree
    low, high = scheme.get("uniform") or [scheme["constant"]] * 2
    return with_uniform_lengths(tree, low, high, rng_for(*meaning, "edges"))
