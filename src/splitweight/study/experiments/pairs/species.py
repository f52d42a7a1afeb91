"""An experiment's species trees, before and after NNI."""

import numpy as np

from splitweight.errors import InputError, errors_at
from splitweight.simulate.given_trees import note_if_unrooted, with_tip_lengths
from splitweight.simulate.species_trees import (
    all_rooted_topologies,
    birth_death_topology,
    nni_chain,
)
from splitweight.study.experiments.pairs.design import Spec, network_trees
from splitweight.study.seeds import rng_for
from splitweight.trees.read import parse_trees, read_trees
from splitweight.trees.treeset import TreeSet, concatenate
from splitweight.trees.write import newick


def species_trees(name: str, experiment: Spec, seed: int) -> list[str]:
    """The trees that the experiment starts from, as Newick."""
    if "network" in experiment:
        return list(newick(network_trees(experiment["network"])[0]))
    source = experiment["species_trees"]
    if "all_rooted" in source:
        return all_rooted_topologies(source["all_rooted"])
    if "birth_death" in source:
        rates = dict(source["birth_death"])
        n_taxa, n_trees = rates.pop("taxa"), rates.pop("trees")
        # Not seeded by the experiment: "tree 7 of 8 taxa" is one tree throughout the study.
        return [
            birth_death_topology(n_taxa, rng_for(seed, "birth_death", n_taxa, tree), **rates)
            for tree in range(1, n_trees + 1)
        ]
    with errors_at(f"config key experiments.{name}.species_trees"):
        given = source.get("newick")
        trees = parse_trees("\n".join(given)) if given else read_trees(source["file"])
        if given and len(trees) != len(given):
            raise InputError("newick: give one tree in each entry")
        for tree, taxon in np.argwhere(~trees.presence()):
            raise InputError(f"tree {tree + 1} lacks {trees.taxa[taxon]}; all need all taxa")
        note_if_unrooted(trees)
        if "edge_weights" not in experiment:
            trees = concatenate([_measured(trees[i], i + 1) for i in range(len(trees))])
    return list(newick(trees))


def _measured(tree: TreeSet, number: int) -> TreeSet:
    with errors_at(f"tree {number} lacks lengths, and there are no edge_weights"):
        return with_tip_lengths(tree)


def moved_trees(name: str, base: str, moves: int, seed: int) -> list[str]:
    """The base tree and its chain of NNI moves."""
    with errors_at(f"config key experiments.{name}.species_trees.nni"):
        return nni_chain(base, moves, rng_for(seed, name, "nni"))
