"""The baobab figures: each cluster's trees (Figure 4), and the clusters in space (Figure 13)."""

from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splitweight.io.words import counted
from splitweight.report.style import STYLE
from splitweight.report.tree_layout import taxon_rows
from splitweight.report.trees import draw_cloud, draw_consensus
from splitweight.study.experiments._baobab_trees import OUTGROUP, SPECIES
from splitweight.study.experiments.baobab import CLADE, SELECTIONS
from splitweight.trees.consensus import Consensus, consensus
from splitweight.trees.read import read_trees
from splitweight.trees.treeset import TreeSet

COLORS = {1: "#0072b2", 2: "#009e73"}


def draw(
    loci: pd.DataFrame, starts: pd.DataFrame, *_: pd.DataFrame, trees: str
) -> tuple[Figure, Figure]:
    return trees_figure(read_trees(trees), loci, starts), space_figure(loci, starts)


@mpl.rc_context(STYLE)
def trees_figure(trees: TreeSet, loci: pd.DataFrame, starts: pd.DataFrame) -> Figure:
    """For each cluster, its consensus over a cloud of its trees, and the same with supports."""
    figure = Figure(figsize=(13, 7), layout="constrained")
    figure.suptitle(
        f"Baobab gene trees: {_method(loci, starts)}\n"
        f"Greedy consensus rooted on {SPECIES[OUTGROUP]}, over up to 200 of the cluster's trees, "
        "and with supports in percent\nThick edges lead only to A. madagascariensis, A. perrieri "
        "and A. za"
    )
    guide = taxon_rows(consensus(trees).rooted(OUTGROUP).tree)
    in_clade = np.isin(trees.taxa, list(CLADE))
    rows = figure.subfigures(len(SELECTIONS), squeeze=False).flat
    for row, (selection, rule) in zip(rows, SELECTIONS.items(), strict=True):
        row.suptitle(f"The start with the {rule}", weight="bold")
        for axes, (cluster, color) in zip(
            row.subplots(1, 4).reshape(2, 2), COLORS.items(), strict=True
        ):
            members = trees[(loci[selection] == cluster).to_numpy()]
            summary = consensus(members).rooted(OUTGROUP)
            marked = (summary.clades() & ~in_clade).sum(axis=1) == 0
            draw_cloud(axes[0], members, _with_species(summary), color=color, guide=guide)
            draw_consensus(axes[1], _with_species(summary), marked=marked, color=color, guide=guide)
            axes[0].set_title(_cluster_title(cluster, len(members)), loc="left", color=color)
    return figure


@mpl.rc_context(STYLE)
def space_figure(loci: pd.DataFrame, starts: pd.DataFrame) -> Figure:
    """The clusters on two principal components, and their sizes over all starts."""
    figure = Figure(figsize=(13, 4.4), layout="constrained")
    figure.suptitle(f"Baobab gene trees: {_method(loci, starts)}")
    *maps, bars = figure.subplots(1, 3, width_ratios=[1, 1, 1.3])
    for ax, (selection, rule) in zip(maps, SELECTIONS.items(), strict=True):
        _draw_map(ax, loci, selection)
        ax.set_title(f"The start with the {rule}")
    drawn = bars.bar(np.arange(len(starts)), starts["starts"], color="#777777")
    bars.bar_label(drawn, size=7)
    bars.set_xticks(np.arange(len(starts)), starts["size_2"], size=7)
    bars.set(title="Where the starts end", xlabel="Trees in the smaller cluster", ylabel="Starts")
    return figure


def _draw_map(ax: Axes, loci: pd.DataFrame, selection: str) -> None:
    for cluster, color in COLORS.items():
        points = loci[loci[selection] == cluster]
        style = {"s": 14, "marker": "o", "alpha": 0.5} if cluster == 1 else {"s": 34, "marker": "^"}
        label = _cluster_title(cluster, len(points))
        ax.scatter(points["pc1"], points["pc2"], color=color, lw=0, label=label, **style)  # type: ignore[arg-type]
    ax.set_xlabel(f"PC 1 ({loci['pc1_variance'].max():.1%} of variance)")
    ax.set_ylabel(f"PC 2 ({loci['pc2_variance'].max():.1%} of variance)")
    ax.legend()


def _method(loci: pd.DataFrame, starts: pd.DataFrame) -> str:
    dropped = loci["set_aside"].value_counts()
    return (
        f"K-means on z-scores, K = 2, {starts['starts'].sum()} starts; {len(loci)} loci less "
        f"{dropped.get('incomplete', 0)} incomplete and the {dropped.get('long edge', 0)} with the "
        "longest edge"
    )


def _cluster_title(cluster: int, size: int) -> str:
    return f"Cluster {cluster}: {counted(size, 'tree')}"


def _with_species(summary: Consensus) -> Consensus:
    """Species names for accessions, only for drawing: they are no longer sorted."""
    names = tuple(SPECIES[accession] for accession in summary.tree.taxa)
    return replace(summary, tree=replace(summary.tree, taxa=names))
