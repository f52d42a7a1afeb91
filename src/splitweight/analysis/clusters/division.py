"""Whether a division of trees in two is more than incomplete lineage sorting would give.

Trees are points in quartet space, and a division's axis joins the means of its two sides. Sorting
alone spreads trees along any axis, most along those of short edges. So the spread along the axis
is compared with that of trees simulated from one species tree, along the same axis.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from splitweight.analysis.clusters.null import fit_species_tree
from splitweight.analysis.linalg import Floats
from splitweight.analysis.result import GroupTest
from splitweight.analysis.sampling import Indices, sample
from splitweight.simulate.topologies import simulate_topologies
from splitweight.trees.quartets import States, deviations, mean_corners, resolve, sample_quartets
from splitweight.trees.treeset import TreeSet

Side = NDArray[np.bool_]

MAX_P_VALUE = 0.01
MIN_EFFECT = 1.5
MIN_SEPARATION = 4.0
MIN_CONFLICT = 0.05
# The most by which a lopsided resolution of one edge raises the share of variance along an axis.
ONE_EDGE_GAIN = 1.7
MAX_TESTED_TREES = 500
MIN_QUARTETS = 200
# Simulation stops at the first of these numbers of data sets that leaves no doubt.
SIMULATIONS = (8, 30)


def judge_division(
    trees: TreeSet, group: Indices, side: Side, smallest: int, rng: np.random.Generator
) -> GroupTest:
    """Test a division of a group, whose smaller `side` must have at least `smallest` trees."""
    chosen = sample(np.arange(len(group)), MAX_TESTED_TREES, rng)
    tested = trees[group[chosen]]
    quartets = sample_quartets(tested, MIN_QUARTETS, rng)
    states = resolve(tested, quartets)
    points = deviations(states)
    axis = side[chosen].astype(np.float32) @ points
    if not np.abs(axis).max(initial=0) > 1e-3 or side[chosen].all():
        return GroupTest(0, 0, len(group), 0.0, np.zeros(SIMULATIONS[0]), 1.0, 1.0, 0.0, False)
    # One tree that differs at one edge adds about this much to a sum of squares.
    floor = 3 * len(quartets) / max(len(tested.taxa) - 3, 1)
    observed = _spread(points, axis, floor)[0]
    separation = _separation(points, states > 0, side[chosen])
    objection = ""
    if np.count_nonzero(side) < smallest:
        objection = "one side has too few trees to be a cluster"
    elif separation < MIN_SEPARATION:
        objection = "the two sides run into each other"
    elif _conflict(states, side[chosen]) < MIN_CONFLICT:
        objection = "one side is only less resolved than the other, and has no history of its own"

    species = fit_species_tree(tested, rng)
    simulated: list[Floats] = []
    axes = [axis]
    for wanted in SIMULATIONS:
        while len(simulated) < wanted:
            gene_trees = simulate_topologies(species, len(tested), rng)
            # They lack just the quartets that the real trees lack.
            simulated.append(deviations(resolve(gene_trees, quartets) * (states > 0)))
            axes.append(_best_axis(simulated[-1], rng))
        null = _null_spreads(simulated, np.array(axes), floor)
        effect, p_value = float(observed / null.mean()), _p_value(observed, null)
        share, null_shares = observed / (1 + observed), null / (1 + null)
        several_edges = share > ONE_EDGE_GAIN * null_shares.mean()
        beyond_doubt = several_edges and p_value < MAX_P_VALUE / 10
        if beyond_doubt or objection or effect < 0.85 * MIN_EFFECT:
            break
    if len(group) < len(trees) and not several_edges:
        objection = objection or "an earlier division can leave one edge this lopsided"
    divides = bool(not objection and effect >= MIN_EFFECT and p_value <= MAX_P_VALUE)
    return GroupTest(
        0, 0, len(group), share, null_shares, p_value, effect, separation, divides, objection
    )


def _spread(points: Floats, axes: Floats, floor: float) -> NDArray[np.float64]:
    """The sum of squares along each axis over that across it, each plus `floor`."""
    axes = np.atleast_2d(axes)
    squares = ((points @ axes.T) ** 2).sum(axis=0, dtype=float)
    along = squares / np.maximum((axes**2).sum(axis=1), 1e-12)
    return (along + floor) / (np.maximum(np.vdot(points, points) - along, 0) + floor)


def _conflict(states: States, side: Side) -> float:
    """How much the weaker side has resolutions of its own, as a share of the sides' difference.

    It is 1/2 for two histories, and 0 or less if one side is only a noisier copy of the other.
    """
    sides = states[side], states[~side]
    counts = [np.count_nonzero(own, axis=0) for own in sides]
    both = np.minimum(*counts) > 1
    means = [mean_corners(own)[both] for own in sides]
    shared = np.vdot(*means)
    # A mean of n unit vectors has a squared length of 1/n by chance alone.
    own = [
        (((mean**2).sum(axis=1) * n[both] - 1) / (n[both] - 1)).sum() - shared
        for mean, n in zip(means, counts, strict=True)
    ]
    return float(min(own) / sum(own)) if sum(own) > 0 else 0.0


def _null_spreads(simulated: list[Floats], axes: Floats, floor: float) -> NDArray[np.float64]:
    """Draws of the spread along the first axis; the others are those of the simulated sets.

    An axis was chosen to suit its own trees, so they spread more along it than others do. Each
    simulated set measures that gain.
    """
    spreads = np.array([_spread(points, axes, floor) for points in simulated])
    own = spreads[:, 1:].diagonal()
    others = (spreads[:, 1:].sum(axis=0) - own) / (len(simulated) - 1)
    return spreads[:, 0].mean() * own / others


def _best_axis(points: Floats, rng: np.random.Generator) -> Floats:
    """The axis of two-means on centred points, started from cuts across their leading axes."""
    n = len(points)
    scores = rng.standard_normal((n, 4), dtype=np.float32)
    for _ in range(2):
        scores = np.linalg.qr(points @ (points.T @ scores)).Q
    sides = scores > 0
    for _ in range(3):
        size = np.clip(sides.sum(axis=0), 1, n - 1)
        axes = points.T @ sides.astype(np.float32)
        between = (axes**2).sum(axis=0) * n / (size * (n - size))
        sides = points @ axes > between * (n - 2 * size) / (2 * n)
    return axes[:, between.argmax()]


def _p_value(observed: float, null: NDArray[np.float64]) -> float:
    """The chance of one more draw this large, if the null's logarithms are normal."""
    logs = np.log(null)
    deviation = max(logs.std(ddof=1), 0.01) * np.sqrt(1 + 1 / len(logs))
    return float(stdtr(len(logs) - 1, (logs.mean() - np.log(observed)) / deviation))


def _separation(points: Floats, known: NDArray[np.bool_], side: Side) -> float:
    """The gap between the sides' means along their axis, in standard deviations within a side.

    Each tree is measured on the axis found without it: in many dimensions any division would
    otherwise look clean. It is placed by the part of the axis that it has, and weighted by that.
    """
    if min(np.count_nonzero(side), np.count_nonzero(~side)) < 2:
        return 0.0
    gap = squares = total = 0.0
    for own in (side, ~side):
        members, mean = points[own], points[own].mean(axis=0)
        axis = mean - points[~own].mean(axis=0)
        pull = (np.einsum("ij,ij->i", members, members) - members @ mean) / (len(members) - 1)
        weight = known[own] @ (axis.reshape(-1, 2) ** 2).sum(axis=1) + 1e-9
        place = (members @ axis - pull) / weight
        middle = np.average(place, weights=weight)
        gap += middle
        squares += weight @ (place - middle) ** 2
        total += weight.sum()
    return float(gap / max(np.sqrt(squares / total), gap / 100)) if gap > 0 else 0.0
