"""The baobab figures: the network and each cluster's trees (4), and the clusters in space (13)."""

from dataclasses import replace
from functools import partial

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splitweight.analysis.moves.species_tree import estimate_history
from splitweight.analysis.result import Move
from splitweight.io.words import counted
from splitweight.report.network import Arrow, Rooted
from splitweight.report.tree_layout import taxon_rows
from splitweight.report.trees import draw_cloud, draw_consensus, draw_history
from splitweight.study.experiments._baobabs import OUTGROUP, SPECIES
from splitweight.study.experiments.baobab import CLADE, SELECTIONS, SISTERS
from splitweight.study.figures._journal import JOURNAL, PAGE, captioned
from splitweight.trees.consensus import Consensus, consensus
from splitweight.trees.read import read_trees
from splitweight.trees.rooting import clades_of, outgroup_mask, root_on
from splitweight.trees.treeset import TreeSet

COLORS = {1: "#0072b2", 2: "#009e73"}
# The reticulation of Karimi et al. (2020), with the share that the paper cites.
RECIPIENT, DONOR, SHARE = SISTERS["gra_sua"], {"Adi001"}, 0.112


def draw(
    loci: pd.DataFrame, starts: pd.DataFrame, *_: pd.DataFrame, trees: str
) -> tuple[Figure, Figure]:
    read = read_trees(trees)
    return trees_figure(read, loci, starts), space_figure(read, loci, starts)


@mpl.rc_context(JOURNAL)
def trees_figure(trees: TreeSet, loci: pd.DataFrame, starts: pd.DataFrame) -> Figure:
    """The published network, and each cluster's consensus with supports."""
    figure = Figure((PAGE, 4.2), layout="constrained")
    grid = figure.add_gridspec(len(SELECTIONS), 3, width_ratios=[1.15, 1, 1])
    network = _network(trees)
    ax = figure.add_subplot(grid[:, 0], title="The published gene flow")
    draw_history(ax, network)
    in_clade = np.isin(trees.taxa, list(CLADE))
    for row, (selection, rule) in enumerate(SELECTIONS.items()):
        for cluster, color in COLORS.items():
            members = trees[(loci[selection] == cluster).to_numpy()]
            summary = _consensus(members)
            marked = (summary.clades() & ~in_clade).sum(axis=1) == 0
            ax = figure.add_subplot(grid[row, cluster])
            draw_consensus(ax, summary, marked=marked, color=color, guide=taxon_rows(network.tree))
            ax.set_title(f"{rule.capitalize()}\n{_title(cluster, len(members))}", color=color)
    return captioned(
        figure,
        "Baobab gene trees. Left: their species tree, with the reticulation of Karimi et al. "
        "(2020); the arrow points from the clade that moves to the lineage that it joins. "
        "Right: the greedy consensus of each "
        "cluster, with supports in percent, for the K-means start with the least inertia and for "
        "that with the most even sizes. Thick edges lead only to A. madagascariensis, A. perrieri "
        f"and A. za. {_method(loci, starts)}",
    )


@mpl.rc_context(JOURNAL)
def space_figure(trees: TreeSet, loci: pd.DataFrame, starts: pd.DataFrame) -> Figure:
    """The clusters on two principal components between their trees, and their sizes by start."""
    figure = Figure((PAGE, 7), layout="constrained")
    grid = figure.add_gridspec(len(SELECTIONS) + 1, 3, height_ratios=[1, 1, 0.45])
    guide = taxon_rows(_network(trees).tree)
    for row, (selection, rule) in enumerate(SELECTIONS.items()):
        _draw_map(figure.add_subplot(grid[row, 1], title=rule.capitalize()), loci, selection)
        for column, (cluster, color) in zip((0, 2), COLORS.items(), strict=True):
            members = trees[(loci[selection] == cluster).to_numpy()]
            ax = figure.add_subplot(grid[row, column])
            draw_cloud(ax, members, _consensus(members), color=color, guide=guide)
            ax.set_title(_title(cluster, len(members)), color=color)
    bars = figure.add_subplot(grid[-1, :])
    bars.bar_label(bars.bar(np.arange(len(starts)), starts["starts"], color="#777777"), size=6)
    bars.set_xticks(np.arange(len(starts)), starts["size_2"])
    bars.set(xlabel="Trees in the smaller cluster", ylabel="Starts")
    return captioned(
        figure,
        "Baobab gene trees on the first two principal components of their z-scored split weights, "
        "for the K-means start with the least inertia and for that with the most even sizes. On "
        "either side is a cluster's consensus, over up to 200 of its trees. Below: where all the "
        f"starts end. {_method(loci, starts)}",
    )


def _network(trees: TreeSet) -> Rooted:
    history = estimate_history(trees, np.random.default_rng(0)).tree
    tree, _ = root_on(history, outgroup_mask(trees.taxa, OUTGROUP))
    masks = (outgroup_mask(trees.taxa, end) for end in (RECIPIENT, DONOR))
    mover, target = (int((clades_of(tree) >= mask).all(axis=1).argmax()) for mask in masks)
    move = Move(1, 1, (*RECIPIENT,), (*DONOR,), True, SHARE, SHARE, SHARE, np.nan, "", np.nan)
    return Rooted(_with_species(tree), [Arrow(move, mover, target)])


def _draw_map(ax: Axes, loci: pd.DataFrame, selection: str) -> None:
    for cluster, color in COLORS.items():
        points = loci[loci[selection] == cluster]
        scatter = partial(ax.scatter, points["pc1"], points["pc2"], color=color, lw=0)
        scatter(s=7, alpha=0.5) if cluster == 1 else scatter(s=14, marker="^")
    ax.set_xlabel(f"PC 1 ({loci['pc1_variance'].max():.1%})")
    ax.set_ylabel(f"PC 2 ({loci['pc2_variance'].max():.1%})")
    ax.set_box_aspect(1)


def _method(loci: pd.DataFrame, starts: pd.DataFrame) -> str:
    dropped = loci["set_aside"].value_counts()
    return (
        f"K-means on z-scores, K = 2, {starts['starts'].sum()} starts; {len(loci)} loci less "
        f"{dropped.get('incomplete', 0)} incomplete and the {dropped.get('long edge', 0)} with the "
        "longest edge."
    )


def _title(cluster: int, size: int) -> str:
    return f"Cluster {cluster}: {counted(size, 'tree')}"


def _consensus(trees: TreeSet) -> Consensus:
    summary = consensus(trees).rooted(OUTGROUP)
    return replace(summary, tree=_with_species(summary.tree))


def _with_species(tree: TreeSet) -> TreeSet:
    """Species names for accessions, only for drawing: they are no longer sorted."""
    return replace(tree, taxa=tuple(SPECIES[accession] for accession in tree.taxa))
