"""Gene trees as real data sets have them: with a rogue, linked, or sampled from a posterior."""

from dataclasses import replace

import msprime
import numpy as np

from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.trees.read import parse_trees
from splitweight.trees.rooting import totals_above
from splitweight.trees.treeset import TreeSet, concatenate, offsets_of


def with_rogue(trees: TreeSet, rng: np.random.Generator, name: str = "rogue") -> TreeSet:
    """The trees with one more taxon, on a random edge of each."""
    taxa = tuple(sorted([*trees.taxa, name]))
    renumbered = np.array([*map(taxa.index, trees.taxa), -1], np.int32)
    columns = []
    for start, stop in zip(trees.offsets[:-1], trees.offsets[1:], strict=True):
        # The new tip and its parent follow the node below the chosen edge.
        below = rng.integers(stop - start - 1)
        parent, length = trees.parent[start:stop], trees.length[start:stop].copy()
        parent = parent + 2 * (parent > below)
        length[below] /= 2
        parent, parent[below] = np.insert(parent, below + 1, [below + 2, parent[below]]), below + 2
        taxon = np.insert(renumbered[trees.taxon[start:stop]], below + 1, [taxa.index(name), -1])
        length = np.insert(length, below + 1, [np.nanmean(length), length[below]])
        columns.append((parent.astype(np.int32), taxon, length))
    offsets = offsets_of(np.diff(trees.offsets) + 2)
    parent, taxon, length = map(np.concatenate, zip(*columns, strict=True))
    return TreeSet(taxa, offsets, parent, taxon, length)


def linked_windows(species: TreeSet, n: int, span: float, rng: np.random.Generator) -> TreeSet:
    """Gene trees along a chromosome; a lineage recombines once in `span` windows a time unit."""
    depth = totals_above(species, species.length)
    demography = msprime.Demography.isolated_model([1] * len(depth))
    time, tips = depth.max() - depth, np.flatnonzero(species.taxon >= 0)
    for node, above in enumerate(species.parent[:-1].tolist()):
        demography.add_mass_migration(time[above], source=node, dest=above, proportion=1)
    demography.sort_events()
    chromosome = msprime.sim_ancestry(
        [msprime.SampleSet(1, int(tip), time[tip]) for tip in tips],
        demography=demography,
        ploidy=1,
        sequence_length=n,
        recombination_rate=1 / span,
        random_seed=rng.integers(1, 2**32),
    )
    names = {sample: species.taxa[species.taxon[tip]] for sample, tip in enumerate(tips)}
    trees = chromosome.trees()
    return parse_trees(
        "".join(tree.as_newick(node_labels=names) * int(tree.span) for tree in trees)
    )


def posterior_samples(gene_trees: TreeSet, n: int, rng: np.random.Generator) -> TreeSet:
    """For each gene tree in turn, `n` trees that differ from it mostly at its shortest edges."""
    sharp = replace(gene_trees, length=4 * gene_trees.length)
    return concatenate([gene_trees_of(sharp[i], n, rng) for i in range(len(sharp))])
