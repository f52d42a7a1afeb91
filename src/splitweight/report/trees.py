"""Consensus trees, tree clouds and the main history, drawn on a given Axes."""

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyArrowPatch
from numpy.typing import NDArray

from splitweight.report import tree_layout as layout
from splitweight.report.network import Rooted
from splitweight.report.tree_layout import Values
from splitweight.trees.consensus import Consensus
from splitweight.trees.treeset import TreeSet

INK = "#333333"
BLUE = "#0072b2"
ARROW = "#c2410c"
# Text smaller than this, in points, could not be read and is left out.
SMALLEST_TEXT = 3.0


def draw_consensus(
    ax: Axes,
    consensus: Consensus,
    *,
    marked: NDArray[np.bool_] | None = None,
    tinted: NDArray[np.bool_] | None = None,
    color: str = BLUE,
    guide: Values | None = None,
    rows: range | None = None,
) -> None:
    """Draw a consensus tree as it is rooted, with supports in percent.

    Parameters
    ----------
    marked : for each node, whether the edge above it is drawn thick and in `color`
    tinted : likewise, but thin
    guide : rows for the taxa to follow where they can, from `taxon_rows` of another tree
    rows : only these, for one page of a large tree
    """
    tree = consensus.tree
    x, y = layout.steps(tree), layout.node_rows(tree, guide)
    edges = layout.square_edges(tree, x, y)
    _draw_lines(ax, edges, rows, INK, 0.8)
    for nodes, width in (tinted, 1.3), (marked, 3):
        if nodes is not None:
            _draw_lines(ax, edges[nodes[:-1], 1:], rows, color, width)

    size = _label_tips(ax, tree, x, y, rows)
    if size >= SMALLEST_TEXT:
        for node in np.flatnonzero(np.isfinite(consensus.support) & _is_shown(ax, y)):
            place = x[node] - 0.008 * x.max(), y[node] - 0.06
            text = f"{100 * consensus.support[node]:.0f}"
            ax.text(*place, text, size=0.8 * size, color=INK, ha="right", va="bottom")


def draw_history(ax: Axes, history: Rooted, rows: range | None = None) -> None:
    """Draw a species tree with its moves. An arrow has two heads if its direction is unknown."""
    tree = history.tree
    x, y = layout.steps(tree), layout.node_rows(tree)
    _draw_lines(ax, layout.square_edges(tree, x, y), rows, INK, 1)
    _label_tips(ax, tree, x, y, rows)
    for arrow, (start, end) in zip(history.arrows, layout.arrow_ends(history, x, y), strict=True):
        heads = "-|>" if arrow.move.directed else "<|-|>"
        look: dict = {"arrowstyle": heads, "color": ARROW, "lw": 1.4, "shrinkA": 0, "shrinkB": 0}
        ax.add_patch(FancyArrowPatch(start, end, mutation_scale=9, **look))
        label = f"{arrow.move.move}: " * (len(history.arrows) > 1) + f"{arrow.move.share:.0%} "
        left, row = 0.65 * start + 0.35 * end
        ax.text(left, row, label, color=ARROW, size="small", ha="right", va="center", clip_on=True)


def draw_cloud(
    ax: Axes,
    trees: TreeSet,
    consensus: Consensus,
    *,
    color: str = BLUE,
    guide: Values | None = None,
) -> None:
    """Draw up to 200 of the trees as faint cladograms under their consensus, rooted as it is.

    `guide` is as in `draw_consensus`.
    """
    tree = consensus.tree
    rows = layout.taxon_rows(tree, guide)
    sample = trees[layout.cloud_sample(np.flatnonzero(np.diff(trees.offsets) > 1), len(trees.taxa))]
    lines = [*map(_broken_line, layout.cloud_edges(sample, tree, rows))]
    cloud = LineCollection(lines, colors=color, lw=0.8, alpha=layout.cloud_opacity(len(sample)))
    ax.add_collection(cloud)
    _draw_lines(ax, layout.slanted_edges(tree, rows), None, INK, 0.9)
    _label_tips(ax, tree, np.full(len(tree.taxon), 1.01), rows[tree.taxon])


def _draw_lines(ax: Axes, edges: Values, rows: range | None, color: str, width: float) -> None:
    """Draw the edges that reach these rows."""
    if rows:
        y = edges[..., 1]
        edges = edges[(y.max(axis=1) > rows.start - 1) & (y.min(axis=1) < rows.stop)]
    ax.add_collection(LineCollection([_broken_line(edges)], colors=color, lw=width))


def _broken_line(edges: Values) -> Values:
    """It draws much faster than a line for each edge."""
    return np.insert(edges, edges.shape[1], np.nan, axis=1).reshape(-1, 2)


def _is_shown(ax: Axes, y: Values) -> NDArray[np.bool_]:
    bottom, top = ax.get_ylim()
    return (top < y) & (y < bottom)


def _label_tips(ax: Axes, tree: TreeSet, x: Values, y: Values, rows: range | None = None) -> float:
    """Frame the tree with room for its names, write them, and give their size in points."""
    tips = np.flatnonzero(tree.taxon >= 0)
    names = [tree.taxa[taxon] for taxon in tree.taxon[tips]]
    rows = rows or range(len(tips))
    width, height = np.array(ax.bbox.size) * 72 / ax.figure.dpi
    letters = 0.62 * (max(map(len, names)) + 1)
    size = min(mpl.rcParams["font.size"], 0.85 * height / len(rows), 0.55 * width / letters)
    room = size * letters / width if size >= SMALLEST_TEXT else 0.0
    ax.set(xlim=(-0.03 * x.max(), x.max() / (1 - room)), ylim=(rows.stop - 0.45, rows.start - 0.55))
    ax.xaxis.set_visible(False)
    ax.yaxis.set_visible(False)
    ax.spines[:].set_visible(False)
    if size >= SMALLEST_TEXT:
        for tip in tips[_is_shown(ax, y[tips])]:
            name = tree.taxa[tree.taxon[tip]]
            ax.text(x[tip], y[tip], f" {name}", size=size, va="center", parse_math=False)
    return size
