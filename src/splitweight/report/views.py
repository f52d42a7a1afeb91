"""What the report and the PDF figures both show of each cluster."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.result import Cluster, ClusterResult
from splitweight.io.words import counted
from splitweight.report import tree_layout as layout
from splitweight.trees.consensus import Consensus
from splitweight.trees.rooting import outgroup_mask
from splitweight.trees.support import split_states
from splitweight.trees.treeset import TreeSet

# Okabe and Ito's colours, which colour-blind readers can tell apart, then some of Paul Tol's.
COLORS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#332288", "#882255", "#999933", "#117733", "#aa4499", "#663300"),
)
SET_ASIDE_COLOR = "#777777"
MOST_DRAWN = len(COLORS)


@dataclass(frozen=True, eq=False)
class ClusterView:
    """One cluster, ready to draw beside the others.

    Attributes
    ----------
    consensus : rooted like the other clusters'
    guide : the rows of the taxa in the first cluster's tree
    distinguishing : for each node, whether the edge above it sets the cluster apart
    own : for each node, whether most of its trees have that edge, and no other drawn consensus
    sample : the trees of its cloud
    """

    cluster: Cluster
    consensus: Consensus
    guide: layout.Values
    distinguishing: NDArray[np.bool_]
    own: NDArray[np.bool_]
    sample: TreeSet

    @property
    def color(self) -> str:
        return color_of(self.cluster.number)

    @property
    def title(self) -> str:
        return f"Cluster {self.cluster.number}: {counted(len(self.cluster.members), 'tree')}"


def color_of(label: int) -> str:
    """The colour of a cluster, or of the trees set aside."""
    return COLORS[(label - 1) % len(COLORS)] if label else SET_ASIDE_COLOR


def cluster_views(result: ClusterResult, outgroup: Sequence[str] = ()) -> list[ClusterView]:
    """A view of each of the largest clusters."""
    clusters = result.clusters[:MOST_DRAWN]
    root = outgroup or _common_root([cluster.consensus for cluster in clusters])
    rooted = [cluster.consensus.rooted(root) for cluster in clusters]
    guide = layout.taxon_rows(rooted[0].tree)
    views = []
    for cluster, summary in zip(clusters, rooted, strict=True):
        clades = summary.clades()
        others = [other.tree for other in rooted if other is not summary]
        states = np.array([split_states(tree, clades)[0] for tree in others]).reshape(
            -1, len(clades)
        )
        own = (summary.support >= 0.5) & (states.max(axis=0, initial=-1) == 0)
        sample = result.compared[layout.cloud_sample(cluster.members, len(result.compared.taxa))]
        distinguishing = _distinguishing(cluster, summary.tree.taxa, clades)
        views.append(ClusterView(cluster, summary, guide, distinguishing, own, sample))
    return views


def root_notes(result: ClusterResult, outgroup: Sequence[str]) -> list[str]:
    """A sentence for each cluster whose consensus cannot be rooted just as asked."""
    wanted = outgroup_mask(result.compared.taxa, outgroup)
    notes = []
    for cluster in result.clusters if outgroup else ():
        tree = cluster.consensus.tree
        has = wanted[tree.taxon[tree.taxon >= 0]]
        if has.all() or not has.any():
            lacking = "an ingroup" if has.any() else "an outgroup"
            notes.append(
                f"Cluster {cluster.number} lacks {lacking} taxon, so its root is arbitrary."
            )
        elif split_states(tree, wanted[None])[0, 0] == 0:
            notes.append(
                f"The outgroup is not a clade in the consensus of cluster {cluster.number}, "
                "which is rooted on the edge that comes closest."
            )
    return notes


def _common_root(summaries: list[Consensus]) -> list[str]:
    """One side of a long, central edge that all the trees have, so that they can be compared."""
    first = summaries[0]
    clades, tree = first.clades()[:-1], first.tree
    shared = np.all([split_states(other.tree, clades)[0] != 0 for other in summaries], axis=0)
    weight = tree.length if layout.has_lengths(tree) else np.nan_to_num(first.support)
    best = np.argmax(shared * weight[:-1] * np.sqrt(clades.sum(axis=1)))
    return [tree.taxa[taxon] for taxon in np.flatnonzero(clades[best])]


def _distinguishing(
    cluster: Cluster, taxa: tuple[str, ...], clades: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    index = {name: i for i, name in enumerate(taxa)}
    marked = set()
    for split in cluster.distinguishing:
        side = np.zeros(len(taxa), dtype=bool)
        side[[index[name] for name in split.taxa]] = True
        marked |= {(clades[-1] & side).tobytes(), (clades[-1] & ~side).tobytes()}
    return np.array([clade.tobytes() in marked for clade in clades])
