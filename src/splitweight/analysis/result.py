"""What `cluster_trees` finds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from splitweight.trees.treeset import TreeSet

if TYPE_CHECKING:
    from splitweight.analysis.loci.table import LocusTable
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
    mean_tree : the consensus, with each split's mean weight over all of its trees
    variance : its trees' mean squared distance from that, in the embedding of raw lengths
    """

    number: int
    members: NDArray[np.intp]
    consensus: "Consensus"
    medoid: int
    distinguishing: tuple[DistinguishingSplit, ...]
    stability: float
    mean_tree: TreeSet
    variance: float


@dataclass(frozen=True, eq=False)
class GroupTest:
    """Whether two groups of trees are two histories.

    Where they resolve a quartet differently, a third resolution is left. Under one species tree,
    the trees that show it, the mirror image, are as common as the rarer group.

    Attributes
    ----------
    k : the number of clusters that the evidence supports
    cluster : which of them was tested, from 1, largest first
    against : the nearest larger cluster; or 0, for the best division of this one in two
    n_trees : the cluster's size, without copies, and in a sample for large inputs
    follow, mirror : how many trees follow the rarer group, and its mirror image
    purity : the share of the rarer group that incomplete lineage sorting does not explain
    separation : the gap between the groups, in standard deviations within a group; at most 100
    p_value : of so great an excess over the mirror image, allowing for the search
    divides : whether they are two clusters
    """

    k: int
    cluster: int
    against: int
    n_trees: int
    follow: float
    mirror: float
    purity: float
    separation: float
    p_value: float
    divides: bool


@dataclass(frozen=True, eq=False)
class Evidence:
    """Why there are this many clusters: every two are different histories, and none divides.

    Attributes
    ----------
    supported_k : the K that the tests support, also where the user gave another
    tests : between clusters, then within each; none if there are too few trees to test
    max_p_value, min_purity, min_separation : what two groups must reach to be two clusters
    trees_per_locus : how many neighbouring trees were counted as one locus; 1 without linkage
    summary : the conclusion in a sentence or two
    """

    supported_k: int
    tests: tuple[GroupTest, ...]
    max_p_value: float
    min_purity: float
    min_separation: float
    trees_per_locus: float
    summary: str


@dataclass(frozen=True)
class Move:
    """In some loci a clade has another place than in the main history, more often than by chance.

    Attributes
    ----------
    move : its number, from 1, strongest first
    cluster : the one that holds most of its loci
    taxa, towards : the clade that moves, and the one that it joins
    directed : whether the data tell that `taxa` moved, and not `towards`
    share, share_low, share_high : of the clustered loci that follow it, with a 95% interval
    p_value : allowing for the search
    tree : the main history with this move, in Newick
    reach : how far down the edge of `towards` it ends, in coalescent units; a rough figure
    """

    move: int
    cluster: int
    taxa: tuple[str, ...]
    towards: tuple[str, ...]
    directed: bool
    share: float
    share_low: float
    share_high: float
    p_value: float
    tree: str
    reach: float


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


@dataclass(frozen=True)
class Association:
    """How a column of the table of loci goes with a history.

    Attributes
    ----------
    column : its title, or `source file`
    history : `cluster_N`, `move_N`, or a topology in Newick
    level : the category that stands out most; None for a number
    effect : the history's share in that category less that in the rest; for a number, the
        history's correlation with its ranks
    p_value : allowing for linkage and for all the tests; NaN if there was nothing to test
    inside, outside : those two shares; for a number, those in its top and bottom quarters
    """

    column: str
    history: str
    level: str | None
    effect: float
    p_value: float
    inside: float
    outside: float


@dataclass(frozen=True)
class Region:
    """A run of loci that follow one cluster or move. Its ends are as in a BED file."""

    chromosome: str
    start: int
    end: int
    history: str
    n_loci: int
    probability: float


@dataclass(frozen=True)
class Mixing:
    """How far the MCMC runs of one analysis agree on the frequencies of splits.

    Attributes
    ----------
    deviation : the mean standard deviation, over splits of at least 10% in some run
    difference : the largest between two runs
    p_value : of a difference of 0.1 or more, allowing for autocorrelation and for all the splits
    """

    runs: tuple[str, ...]
    deviation: float
    difference: float
    p_value: float
    mix: bool


@dataclass(frozen=True, eq=False)
class TopologyWeights:
    """The species' unrooted topologies in Newick, and for each tree the share of picks of one tip a
    species that give each: trees by topologies, with NaN where a tree lacks a species.
    """

    topologies: tuple[str, ...]
    weights: NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class ClusterResult:
    """The clusters of a set of trees. Arrays have an entry for each input tree, in input order.

    Attributes
    ----------
    trees : the input, less any tips without a species; `trees.notes` tells how it was read
    compared : the same or, with a map of species, one tip of each under the species' name. All
        else is of its taxa.
    species : with such a map, the species of each of `trees.taxa`
    weights : with a map of up to 6 species
    labels : each tree's cluster, from 1, largest first; 0 for a tree set aside
    reasons : why each tree was set aside; "" for the others
    firmness : the share of resamplings, 0 to 1, in which a tree stays in its cluster. 1 if there
        is one cluster; NaN for a tree set aside.
    clusters : in the order of their labels; at least one
    evidence : for the number of clusters
    species_trees : one for each cluster, unrooted, with inner edges in coalescent units
    main_history : the species tree from which the moves depart
    moves : those that are significant at 0.05
    move_probabilities : trees by moves: that the locus follows the move; NaN for a tree set aside
    visible_share : the least share of loci in which a move across one typical edge would be found
        four times in five
    rogues : the taxa that land anywhere. They are in no species tree, and make no cluster or move.
    instability : for each taxon of `compared.taxa`, from 0 to about 1 for one placed at random
    map : of tree space
    loci : the table of loci, and their positions
    histories : each locus's part, 0 to 1, in each cluster, move and common topology, by its name
    associations : of each column with each of these
    regions : with positions, the runs of each cluster and move
    mixing : of MCMC runs, for each analysis that has several
    method : the clusterer and what it saw of the trees, in words
    notes : what was done to the trees, in plain sentences
    options : the arguments of `cluster_trees` as used, `seed` among them, fit for JSON
    """

    trees: TreeSet
    compared: TreeSet
    species: tuple[str, ...]
    weights: TopologyWeights | None
    labels: NDArray[np.int64]
    reasons: tuple[str, ...]
    firmness: NDArray[np.float64]
    clusters: tuple[Cluster, ...]
    evidence: Evidence
    species_trees: TreeSet
    main_history: TreeSet
    moves: tuple[Move, ...]
    move_probabilities: NDArray[np.float64]
    visible_share: float
    rogues: tuple[str, ...]
    instability: NDArray[np.float64]
    map: TreeMap
    loci: "LocusTable"
    histories: dict[str, NDArray[np.float64]]
    associations: tuple[Association, ...]
    regions: tuple[Region, ...]
    mixing: tuple[Mixing, ...]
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
