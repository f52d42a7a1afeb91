"""The figures of one clustering."""

import textwrap
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from splitweight.analysis.result import ClusterResult
from splitweight.io.words import counted
from splitweight.report.trees import INK, draw_cloud, draw_consensus
from splitweight.report.views import MOST_DRAWN, ClusterView, color_of
from splitweight.report.wording import verdict

# Past this many trees, points become a picture within the PDF.
MOST_VECTOR_POINTS = 5000
MOST_BINS = 600
# PDF readers open pages of up to 200 inches.
TALLEST_PAGE = 190


def map_figure(result: ClusterResult) -> Figure:
    """Tree space on its first two axes, coloured by cluster. Equal trees make one larger dot."""
    figure, ax = _page(7.0, 5.0, left=0.8, right=2.2)
    many = len(result.labels) > MOST_VECTOR_POINTS
    for label in [*range(1, result.k + 1), 0]:
        points = result.map.coordinates[result.labels == label]
        spots, n = np.unique(points[np.isfinite(points[:, 0])].round(6), axis=0, return_counts=True)
        if not len(spots):
            continue
        sizes = np.minimum((2 if many else 20) * n ** (2 / 3), 300)
        look: dict = {"marker": "o" if label else "x", "color": color_of(label)}
        ax.scatter(
            spots[:, 0],
            spots[:, 1],
            sizes,
            alpha=0.7,
            lw=0 if label else 1,
            rasterized=many,
            **look,
        )
        if label <= MOST_DRAWN:
            ax.plot(
                [], [], ls="", label=f"{_row_name(label)} ({counted(len(points), 'tree')})", **look
            )
    first, second = result.map.explained
    ax.set_xlabel(f"Axis 1 ({first:.0%} of variance)")
    ax.set_ylabel(f"Axis 2 ({second:.0%} of variance)")
    ax.set_title(f"Tree space (faithfulness {result.map.faithfulness:.2f})")
    ax.set_aspect("equal", adjustable="datalim")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure


def consensus_figure(views: list[ClusterView]) -> Figure:
    """The consensus trees side by side, with their differences marked."""
    figure = Figure()
    for view, ax in _panels(figure, views, row_height=0.14, tallest=TALLEST_PAGE):
        draw_consensus(
            ax,
            view.consensus,
            marked=view.distinguishing,
            tinted=view.own,
            color=view.color,
            guide=view.guide,
        )
    return figure


def cloud_figure(views: list[ClusterView]) -> Figure:
    """Each cluster's trees under its consensus."""
    figure = Figure()
    for view, ax in _panels(figure, views, row_height=0.12, tallest=14):
        draw_cloud(ax, view.sample, view.consensus, color=view.color, guide=view.guide)
    return figure


def evidence_figure(result: ClusterResult) -> Figure:
    """For each tested group, how cleanly it divides beside what one species tree gives."""
    tests = result.evidence.tests
    figure, ax = _page(9.7, 1.3 + 0.35 * max(len(tests), 2), left=2.3, right=3.1)
    ax.set_title("Observed (dot) and simulated from one species tree (grey)")
    if not tests:
        ax.text(0.5, 0.5, "Too few trees to test", ha="center")
        ax.set_axis_off()
    for row, test in enumerate(tests):
        ax.plot(test.null, np.full(len(test.null), row), "|", color="#999999", alpha=0.6)
        ax.plot(test.observed, row, "o", color=INK, mfc=INK if test.divides else "white")
        outcome = textwrap.fill(verdict(test, result.evidence), 45)
        ax.text(1.03, row, outcome, transform=ax.get_yaxis_transform(), va="center")
    names = [f"K = {t.k}, group {t.cluster} ({counted(t.n_trees, 'tree')})" for t in tests]
    ax.set_yticks(range(len(tests)), names)
    ax.set(xlim=(0, None), ylim=(max(len(tests), 1) - 0.5, -0.5))
    ax.set_xlabel("Share of the variance in topology along the group's best division in two")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def order_figure(result: ClusterResult) -> Figure:
    """A row for each cluster, filled where its trees stand in the input."""
    labels = [*range(1, min(result.k, MOST_DRAWN) + 1), *([0] if 0 in result.labels else [])]
    figure, ax = _page(9.0, 1.1 + 0.35 * len(labels), left=0.9, right=0.3)
    n = len(result.labels)
    bounds = np.append(np.arange(0, n, -(-n // MOST_BINS)), n)
    for row, label in enumerate(labels):
        share = np.add.reduceat(result.labels == label, bounds[:-1]) / np.diff(bounds)
        top = row + 0.4 - 0.8 * np.append(share, 0)
        ax.fill_between(bounds + 0.5, row + 0.4, top, step="post", color=color_of(label), lw=0)
    ax.set_yticks(range(len(labels)), map(_row_name, labels))
    ax.set(xlim=(0.5, n + 0.5), ylim=(len(labels) - 0.5, -0.5), xlabel="Tree, in input order")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_title("Clusters along the input")
    return figure


def _row_name(label: int) -> str:
    return f"Cluster {label}" if label else "Set aside"


def _page(width: float, height: float, *, left: float, right: float) -> tuple[Figure, Axes]:
    """One Axes within margins in inches: a layout engine would draw everything twice."""
    figure = Figure(figsize=(width, height))
    box = left / width, 0.6 / height, 1 - (left + right) / width, 1 - 1 / height
    return figure, figure.add_axes(box)


def _panels(
    figure: Figure, views: list[ClusterView], *, row_height: float, tallest: float
) -> Iterator[tuple[ClusterView, Axes]]:
    """Size the figure for a row of trees, and give each view its titled Axes."""
    taxa = views[0].consensus.tree.taxa
    width = min(3.0 + 0.02 * len(taxa), 8) + 0.07 * min(max(map(len, taxa)), 60)
    height = min(max(1.5 + row_height * len(taxa), 3.2), tallest)
    figure.set_size_inches(width * len(views), height)
    for i, view in enumerate(views):
        ax = figure.add_axes(
            ((i + 0.03) / len(views), 0.15 / height, 0.94 / len(views), 1 - 0.55 / height)
        )
        ax.set_title(view.title, color=view.color, loc="left")
        yield view, ax
