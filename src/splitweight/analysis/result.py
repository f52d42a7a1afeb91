"""What `cluster_trees` finds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from splitweight.trees.treeset import TreeSet

if TYPE_CHECKING:
    from splitweight.trees.consensus import Consensus


@dataclass(frozen=True)
class DistinguishingSplit:
    """A split of a cluster's consensus that is much rarer in the other clusters.

    Attributes
    ----------
    taxa : the smaller side, sorted
    inside, outside : the share of trees that have it, in this cluster and in all others together,
        among the trees with enough of its taxa to tell
    """

    taxa: tuple[str, ...]
    inside: float
    outside: float


@dataclass(frozen=True, eq=False)
class Cluster:
    """One group of trees.

    Attributes
    ----------
    number : its label, from 1
    members : the indices of its trees in the input, rising
    consensus : the greedy consensus of its trees
    medoid : the index in the input of its most central tree
    distinguishing : the splits that set it apart, the clearest first; none if it is the only one
    stability : the mean Jaccard overlap, 0 to 1, with its best match when resampled trees are
        clustered again. Above 0.85 is stable, below 0.6 is not. NaN for the only cluster.
    """

    number: int
    members: NDArray[np.intp]
    consensus: "Consensus"
    medoid: int
    distinguishing: tuple[DistinguishingSplit, ...]
    stability: float


@dataclass(frozen=True, eq=False)
class GroupTest:
    """Whether one group of trees divides more cleanly than one species tree can explain.

    Attributes
    ----------
    k : the number of clusters on trial
    cluster : which of them was tested, from 1, largest first
    n_trees : its size
    observed : the share of its variance in topology that lies along its best division in two
    null : draws of that share under one species tree fitted to the group, by simulation
    p_value : of `observed` among `null`
    effect : `observed` over the mean of `null`, both taken as odds
    separation : the gap between the two sides, in standard deviations within a side; at most 100
    divides : whether the p-value and the effect call for another cluster, with no objection
    objection : what else speaks against the division, such as too small a separation; or ""
    """

    k: int
    cluster: int
    n_trees: int
    observed: float
    null: NDArray[np.float64]
    p_value: float
    effect: float
    separation: float
    divides: bool
    objection: str = ""


@dataclass(frozen=True, eq=False)
class Evidence:
    """Why there are this many clusters: K rises from 1 until no cluster divides.

    Attributes
    ----------
    supported_k : the K that the tests support, also where the user gave another
    tests : in the order of `k`, then `cluster`; none if there are too few trees to test
    max_p_value, min_effect, min_separation : what a group must reach to divide
    summary : the conclusion in a sentence or two
    """

    supported_k: int
    tests: tuple[GroupTest, ...]
    max_p_value: float
    min_effect: float
    min_separation: float
    summary: str


@dataclass(frozen=True, eq=False)
class TreeMap:
    """Tree space on its first two principal axes.

    Attributes
    ----------
    coordinates : trees by 2; NaN for a tree that cannot be placed, such as an empty one
    explained : the share of variance along each axis
    faithfulness : the correlation of distances on the map with those in the full space, at most 1.
        Above 0.8 the map is a good guide; below 0.5 only its broad groups mean anything.
    """

    coordinates: NDArray[np.float64]
    explained: tuple[float, float]
    faithfulness: float


@dataclass(frozen=True, eq=False, repr=False)
class ClusterResult:
    """The clusters of a set of trees. Arrays have an entry for each input tree, in input order.

    Attributes
    ----------
    trees : the input, unchanged; `trees.notes` tells how it was read
    labels : each tree's cluster, from 1, largest first; 0 for a tree set aside
    reasons : why each tree was set aside; "" for the others
    firmness : the share of resamplings, 0 to 1, in which a tree stays in its cluster. 1 if there
        is one cluster; NaN for a tree set aside.
    clusters : in the order of their labels; at least one
    evidence : for the number of clusters
    map : of tree space
    method : the clusterer and what it saw of the trees, in words
    notes : what was done to the trees, in plain sentences
    options : the arguments of `cluster_trees` as used, `seed` among them, fit for JSON
    """

    trees: TreeSet
    labels: NDArray[np.int64]
    reasons: tuple[str, ...]
    firmness: NDArray[np.float64]
    clusters: tuple[Cluster, ...]
    evidence: Evidence
    map: TreeMap
    method: str
    notes: tuple[str, ...]
    options: dict[str, Any]

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.clusters)

    def __repr__(self) -> str:
        sizes = ", ".join(str(len(cluster.members)) for cluster in self.clusters)
        aside = np.count_nonzero(self.labels == 0)
        return f"<ClusterResult: K = {self.k} ({sizes} trees), {aside} set aside>"
