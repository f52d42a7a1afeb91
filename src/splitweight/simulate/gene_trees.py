"""Gene trees under the multispecies coalescent, from msprime.

msprime's cost lies in each run and each population, so we ask for few of both:

- A lone lineage cannot coalesce. A tip is sampled at its parent node, and its edge added after.
- A node carries on the population of one of its children.
- A run holds many loci, one after another in time. When a locus is over, its last lineage moves
  to a sink population, out of the way of the next.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import msprime
import numpy as np
import tskit
from numpy.typing import NDArray

from splitweight.errors import InputError
from splitweight.simulate.given_trees import note_if_unrooted, with_tip_lengths
from splitweight.simulate.networks import Network, Reticulation, parse_network, with_individuals
from splitweight.trees.rooting import clades_of
from splitweight.trees.treeset import TreeSet

Seed = int | np.random.Generator | None

MAX_INDIVIDUALS = 10_000
MAX_NODES = 500_000_000
# Lineages stay apart this long above the root with probability under 3 exp(-50), about 6e-22.
_TIME_TO_COALESCE = 50.0
# A run spans at most this time, if it can, so that times keep 11 decimals.
_LONGEST_RUN = 20_000.0
# A longer edge would leave too few decimals for the others, so its excess is added afterwards.
_LONGEST_EDGE = 1e5
_SINK = 0
_SINK_SIZE = 1 / _TIME_TO_COALESCE  # so that it is as surely done one unit later
_WAITING_SIZE = 1e100


class _Locus(NamedTuple):
    """What happens in one locus, in time before its youngest speciation."""

    tip_time: NDArray[np.float64]
    tip_population: NDArray[np.int32]
    moves: list[tuple[float, int, int, float]]  # time, source, destination, share
    sizes: list[float]
    duration: float


def simulate_gene_trees(
    species: str | TreeSet, n: int, *, individuals: int = 1, seed: Seed = None
) -> TreeSet:
    """Simulate independent gene trees.

    Parameters
    ----------
    species : one rooted tree, as Newick text or a TreeSet, or a network in extended Newick. Lengths
        are in coalescent units. It need not be ultrametric: every edge keeps its own length. Tips
        without a length, as in ASTRAL's trees, are made to end together.
    n : the number of gene trees
    individuals : of each species. With more than one, those of species a are a_1, a_2, ...
    seed : the same seed gives the same trees; by default they differ on every call

    Examples
    --------
    >>> simulate_gene_trees("((a:1,b:1):1,(c:1,d:2):1);", 1000, seed=1)
    <TreeSet of 1000 trees on 4 taxa>
    """
    network = parse_network(species) if isinstance(species, str) else Network(species)
    _check(network.tree, n, individuals)
    note_if_unrooted(network.tree)
    network = network._replace(tree=with_tip_lengths(network.tree))
    tree, reticulations = with_individuals(network, individuals) if individuals > 1 else network
    return gene_trees_of(tree, n, np.random.default_rng(seed), reticulations)


def gene_trees_of(
    species: TreeSet, n: int, rng: np.random.Generator, reticulations: Sequence[Reticulation] = ()
) -> TreeSet:
    """The same for a species tree or network that is known to be sound."""
    tips = np.flatnonzero(species.taxon >= 0)
    longest = np.inf if reticulations else _LONGEST_EDGE
    locus = _plan(replace(species, length=np.minimum(species.length, longest)), tips, reticulations)
    # Setting up grows with the loci in a run, and overhead with the number of runs.
    per_run = max(1, min(math.isqrt(8 * n // len(tips)), int(_LONGEST_RUN / locus.duration)))
    parent, length = _run(locus, per_run, -(-n // per_run), rng)
    parent, length = parent[:n], length[:n]
    if not reticulations:
        _restore_long_edges(species, tips, parent, length)
    length[:, : len(tips)] += species.length[tips]
    taxon = np.full(parent.shape, -1, dtype=np.int32)
    taxon[:, : len(tips)] = species.taxon[tips]
    offsets = np.arange(n + 1, dtype=np.int64) * parent.shape[1]
    return TreeSet(species.taxa, offsets, parent.ravel(), taxon.ravel(), length.ravel())


def _check(species: TreeSet, n: int, individuals: int) -> None:
    if len(species) != 1:
        raise InputError(f"expected one species tree, found {len(species)}")
    if not 1 <= individuals <= MAX_INDIVIDUALS:
        raise InputError(f"individuals must be 1 to {MAX_INDIVIDUALS:,}, not {individuals:,}")
    n_tips = individuals * int((species.taxon >= 0).sum())
    if n_tips < 2:
        raise InputError("a species tree needs at least 2 taxa")
    most = MAX_NODES // (2 * n_tips)
    if not 1 <= n <= most:
        raise InputError(f"can simulate 1 to {most:,} gene trees of {n_tips} taxa, not {n:,}")


def _plan(
    species: TreeSet, tips: NDArray[np.intp], reticulations: Sequence[Reticulation]
) -> _Locus:
    parent = species.parent.tolist()
    *inner, root = np.flatnonzero(species.taxon < 0).tolist()
    # A node must be later than its children also after rounding, or msprime may reorder events.
    shortest = 1e-14 * max(_LONGEST_RUN, sum(species.length[:-1].tolist()))
    length = species.length.clip(shortest)
    depth = _depths(parent, inner, length, reticulations)
    population = np.full(len(parent), _SINK + 1, dtype=np.int32)
    sizes = [_SINK_SIZE, 1.0]
    carried_on: set[int] = set()
    joins = []
    for node in reversed(inner):
        above = parent[node]
        if above in carried_on:
            population[node] = len(sizes)
            sizes.append(1.0)
            joins.append(node)
        else:
            population[node] = population[above]
            carried_on.add(above)
    time = depth.max() - depth
    moves = sorted(
        (time[parent[v]], int(population[v]), int(population[parent[v]]), 1.0) for v in joins
    )
    for hybrid, stub, share in reticulations:
        for edge, part in (stub, share), (hybrid, 1.0):
            # Of two paths that differ in length, the shorter waits where nothing can coalesce.
            wait = time[parent[edge]] - time[hybrid] - length[edge]
            source, destination = int(population[hybrid]), int(population[edge])
            if wait > 1e-6:
                moves.append((time[hybrid] + wait, len(sizes), destination, 1.0))
                destination = len(sizes)
                sizes.append(_WAITING_SIZE)
            if destination != source:
                moves.append((time[hybrid] + shortest / 2, source, destination, part))
    moves.sort(key=lambda move: move[0])
    end = time[root] + _TIME_TO_COALESCE
    moves.append((end, int(population[root]), _SINK, 1.0))
    entry = species.parent[tips]
    return _Locus(time[entry], population[entry], moves, sizes, end + 1)


def _depths(
    parent: list[int],
    inner: list[int],
    length: NDArray[np.float64],
    reticulations: Sequence[Reticulation],
) -> NDArray[np.float64]:
    """Each inner node's longest path from the root."""
    depth, stub_of = np.zeros(len(parent)), {each.node: each.stub for each in reticulations}
    for _ in range(len(reticulations) + 2):
        before = depth.copy()
        for node in reversed(inner):
            depth[node] = max(depth[parent[node]] + length[node], depth[stub_of.get(node, -1)])
        if not reticulations or np.array_equal(before, depth):
            return depth
    raise InputError("the network has a cycle: a hybrid node descends from itself")


def _restore_long_edges(
    species: TreeSet, tips: NDArray[np.intp], parent: NDArray[np.int32], length: NDArray[np.float64]
) -> None:
    """Lengthen the one lineage that leaves each edge that was cut to `_LONGEST_EDGE`."""
    cut = np.flatnonzero((species.taxon < 0) & (species.length > _LONGEST_EDGE))
    for node in cut[species.parent[cut] >= 0]:
        below = np.zeros(parent.shape, np.int32)  # how many of that clade's tips
        below[:, : len(tips)] = clades_of(species)[node, species.taxon[tips]]
        each, size = np.arange(len(parent)), below[0].sum()
        for child in range(parent.shape[1] - 1):
            below[each, parent[:, child]] += below[:, child]
        length[each, (below == size).argmax(axis=1)] += species.length[node] - _LONGEST_EDGE


def _run(
    locus: _Locus, per_run: int, n_runs: int, rng: np.random.Generator
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """Parents and edge lengths, a row for each locus: its tips, then its nodes by age."""
    starts = np.arange(per_run) * locus.duration
    demography = msprime.Demography.isolated_model(locus.sizes)
    demography.events = [
        msprime.MassMigration(start + time, source=source, dest=destination, proportion=share)
        for start in starts.tolist()
        for time, source, destination, share in locus.moves
    ]
    samples = tskit.TableCollection(sequence_length=1)
    samples.time_units = "generations"
    demography.insert_populations(samples)
    samples.nodes.set_columns(
        flags=np.full(per_run * len(locus.tip_time), tskit.NODE_IS_SAMPLE, dtype=np.uint32),
        time=np.add.outer(starts, locus.tip_time).ravel(),
        population=np.tile(locus.tip_population, per_run),
    )
    runs = msprime.sim_ancestry(
        initial_state=samples,
        demography=demography,
        ploidy=1,
        num_replicates=n_runs,
        random_seed=rng.integers(1, 2**32),
        record_provenance=False,
    )

    # Every run numbers its nodes alike: all tips, then each locus's nodes and one in the sink.
    n_tips = len(locus.tip_time)
    tips = np.arange(per_run * n_tips).reshape(per_run, n_tips)
    inner = tips.size + tips[:, :-1] - (np.arange(per_run) > 0)[:, None]
    nodes = np.hstack([tips, inner])
    place = np.full(2 * tips.size - 1, -1, dtype=np.int32)
    place[nodes] = np.arange(nodes.shape[1])

    parent = np.empty((n_runs, *nodes.shape), dtype=np.int32)
    length = np.empty(parent.shape)
    above = np.zeros(len(place), dtype=np.intp)
    for number, run in enumerate(runs):
        above[run.edges_child] = run.edges_parent
        parents, time = above[nodes], run.nodes_time
        parent[number] = place[parents]
        length[number] = time[parents] - time[nodes]
    parent[..., -1], length[..., -1] = -1, np.nan
    return parent.reshape(-1, nodes.shape[1]), length.reshape(-1, nodes.shape[1])
