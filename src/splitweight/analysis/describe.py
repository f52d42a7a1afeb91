"""The sixth stage: what each cluster is like, how well it holds, and where it lies."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.threads import in_order
from splitweight.analysis.clusters.assign import Assigned
from splitweight.analysis.clusters.fit import fit
from splitweight.analysis.linalg import Floats, Labels, top_eigenvectors
from splitweight.analysis.mean import mean_and_variance
from splitweight.analysis.options import Options
from splitweight.analysis.place import Placed
from splitweight.analysis.prepare import Prepared
from splitweight.analysis.result import Cluster, DistinguishingSplit, TreeMap
from splitweight.analysis.sampling import Indices, sample
from splitweight.analysis.space import Space
from splitweight.trees.consensus import Consensus, consensus
from splitweight.trees.quartets import States, blocks, corners, mean_corners
from splitweight.trees.splits import Splits, find_splits
from splitweight.trees.support import split_support

RESAMPLINGS = 20
MAX_RESAMPLED_TREES = 2000
MAX_MAPPED_TREES = 2000
MAP_PAIRS = 1000
MAX_CONTRASTED_TREES = 10_000
MIN_CONTRAST = 0.2


@dataclass(frozen=True, eq=False)
class Described:
    clusters: tuple[Cluster, ...]
    firmness: NDArray[np.float64]
    map: TreeMap


def describe(
    prepared: Prepared,
    placed: Placed,
    assigned: Assigned,
    options: Options,
    rng: np.random.Generator,
    tick: Callable[[], object],
) -> Described:
    labels, space = assigned.labels, placed.asked
    again = partial(fit, space, k=labels.max() + 1, options=options, rng=rng)
    firmness, stability = _resample(space, labels, again, rng, tick)
    splits = prepared.all_splits if prepared.n_draws == 1 else find_splits(prepared.all_draws)
    groups = [_contrasted(cluster, labels, prepared, rng) for cluster in range(len(stability))]
    clusters = []
    for cluster in in_order(
        lambda i: _cluster(i, labels, splits, prepared, float(stability[i]), groups[i]),
        range(len(stability)),
    ):
        clusters.append(cluster)
        tick()
    is_usable = ~np.isin(np.arange(len(labels)), list(prepared.unusable))
    return Described(tuple(clusters), firmness, _map(space, is_usable, rng))


def _resample(
    space: Space,
    labels: Labels,
    fit: Callable[[Indices], Labels],
    rng: np.random.Generator,
    tick: Callable[[], object],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each tree's firmness and each cluster's stability, from clustering random halves again.

    The trees outside a half join the nearest of its clusters.
    """
    k, inside = labels.max() + 1, labels >= 0
    if k == 1:
        return np.where(inside, 1.0, np.nan), np.array([np.nan])
    core = space.core[inside[space.core]]
    size = min(max(-(-len(core) // 2), k), MAX_RESAMPLED_TREES)
    stays, overlap = np.zeros(len(labels)), np.zeros(k)
    for _ in range(RESAMPLINGS):
        half = sample(core, size, rng)
        found = fit(half)
        tick()
        if found.max() < 0:
            continue
        again = space.extend(half, found)
        shared = np.zeros((k, found.max() + 2))  # the last column is for trees in no cluster
        np.add.at(shared, (labels[inside], again[inside]), 1)
        jaccard = (shared / (shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared))[:, :-1]
        overlap += jaccard.max(axis=1)
        stays += again == jaccard.argmax(axis=1)[labels]
    return np.where(inside, stays / RESAMPLINGS, np.nan), overlap / RESAMPLINGS


def _contrasted(
    cluster: int, labels: Labels, prepared: Prepared, rng: np.random.Generator
) -> list[Indices]:
    """Some trees of a cluster, and some of the others."""
    sides = labels == cluster, (labels >= 0) & (labels != cluster)
    return [prepared.draws_of(sample(np.flatnonzero(s), MAX_CONTRASTED_TREES, rng)) for s in sides]


def _cluster(
    cluster: int,
    labels: Labels,
    splits: Splits,
    prepared: Prepared,
    stability: float,
    groups: list[Indices],
) -> Cluster:
    """One cluster's consensus, mean, medoid and distinguishing splits."""
    members = np.flatnonzero(labels == cluster)
    tree = consensus(replace(splits, weights=splits.weights[prepared.draws_of(members)]))
    apart = _distinguishing(tree, splits, groups) if len(groups[1]) else ()
    medoid, mean = (
        _medoid(prepared.states, members),
        mean_and_variance(tree, prepared.all_draws, prepared.draws_of(members)),
    )
    return Cluster(cluster + 1, members, tree, medoid, apart, stability, *mean)


def _medoid(states: States, members: Indices) -> int:
    """The tree that agrees with its cluster's trees on the most quartets."""
    mean = mean_corners(states[members]).ravel()
    agreement = np.concatenate([corners(states[part]) @ mean for part in blocks(members)])
    return int(members[agreement.argmax()])


def _distinguishing(
    tree: Consensus, splits: Splits, groups: list[Indices]
) -> tuple[DistinguishingSplit, ...]:
    clades = tree.clades()[tree.support > 0]
    inside, outside = (
        split_support(replace(splits, weights=splits.weights[group]), clades).share
        for group in groups
    )
    names = np.array(splits.taxa, dtype=object)
    return tuple(
        DistinguishingSplit(tuple(names[clades[i]]), float(inside[i]), float(outside[i]))
        for i in np.argsort(outside - inside, kind="stable")
        if inside[i] - outside[i] >= MIN_CONTRAST
    )


def _map(space: Space, placed: NDArray[np.bool_], rng: np.random.Generator) -> TreeMap:
    """Project the trees on the first two principal axes of the core."""
    rows = space.rows(sample(space.core, MAX_MAPPED_TREES, rng))
    used = np.flatnonzero(np.bincount(rows.indices, minlength=1))
    rows, n = rows[:, used], rows.shape[0]
    mean = rows.sum(axis=0) / n

    def gram_times(vectors: Floats) -> Floats:
        product = rows @ (rows.T @ (vectors - vectors.mean(axis=0)))
        return product - product.mean(axis=0)

    total = float(rows.data @ rows.data - n * mean @ mean)
    coordinates, explained = np.zeros((len(placed), 2)), np.zeros(2)
    faithfulness = 1.0
    if total > 1e-9 * (rows.data @ rows.data):
        squares, scores = top_eigenvectors(gram_times, n, 2, rng)
        real = squares > 1e-9 * total
        axes = np.zeros((space.core_rows.shape[1], real.sum()))
        axes[used] = rows.T @ (scores - scores.mean(axis=0))[:, real] / np.sqrt(squares[real])
        projected = np.concatenate([part @ axes for part in space.parts])
        coordinates[:, : real.sum()] = projected - mean @ axes[used]
        explained[: len(squares)] = squares / total
        one, other = rng.integers(n, size=(2, MAP_PAIRS))
        differences = (rows[one] - rows[other])[one != other]
        full = np.sqrt(differences.power(2).sum(axis=1))
        mapped = np.linalg.norm(differences @ axes[used], axis=1)
        if not np.allclose(full, mapped):
            faithfulness = float(np.corrcoef(full, mapped)[0, 1]) if full.std() > 0 else 0.0
    coordinates[~placed] = np.nan
    return TreeMap(coordinates, (float(explained[0]), float(explained[1])), faithfulness)
