"""The figures of one clustering."""

import textwrap
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from splitweight.analysis.result import ClusterResult
from splitweight.io.words import counted
from splitweight.report.network import Rooted
from splitweight.report.tracks import axis_of, tracks
from splitweight.report.trees import INK, draw_cloud, draw_consensus, draw_history
from splitweight.report.views import MOST_DRAWN, ClusterView, color_of
from splitweight.report.wording import on_moves, statement, verdict
from splitweight.trees.treeset import TreeSet

# Past this many trees, points become a picture within the PDF.
MOST_VECTOR_POINTS = 5000
MOST_BINS = 600
PAGE_WIDTH, PAGE_HEIGHT = 8.2, 11  # inches, to fit A4 and Letter
ROWS_ON_A_PAGE = 90
MOST_PAGES = 12  # of one tree; past them, names get smaller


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


def consensus_pages(views: list[ClusterView]) -> Iterator[Figure]:
    """The consensus trees two abreast, with their differences marked."""
    for first in range(0, len(views), 2):
        for rows in _pages_of(*(view.consensus.tree for view in views)):
            figure = Figure()
            for view, ax in _panels(figure, views[first : first + 2], len(rows)):
                marks: dict = {
                    "marked": view.distinguishing,
                    "tinted": view.own,
                    "color": view.color,
                }
                draw_consensus(ax, view.consensus, guide=view.guide, rows=rows, **marks)
            yield figure


def cloud_figure(views: list[ClusterView]) -> Figure:
    """Each cluster's trees under its consensus."""
    figure = Figure()
    for view, ax in _panels(figure, views, len(views[0].consensus.tree.taxa)):
        draw_cloud(ax, view.sample, view.consensus, color=view.color, guide=view.guide)
    return figure


def evidence_figure(result: ClusterResult) -> Figure:
    """For each test, the trees that follow the rarer group beside those of its mirror image."""
    tests = result.evidence.tests
    figure, ax = _page(9.7, 1.3 + 0.35 * max(len(tests), 2), left=2.3, right=3.1)
    ax.set_title("The rarer group (dark) and its mirror image (light)")
    if not tests:
        ax.text(0.5, 0.5, "Too few trees to test", ha="center")
        ax.set_axis_off()
    for row, test in enumerate(tests):
        ax.barh([row - 0.17, row + 0.17], [test.follow, test.mirror], 0.34, color=[INK, "#bbbbbb"])
        outcome = verdict(test, result.evidence)
        ax.text(1.03, row, outcome, transform=ax.get_yaxis_transform(), va="center")
    names = [
        f"Cluster {t.cluster} {f'against {t.against}' if t.against else 'in two'}" for t in tests
    ]
    ax.set_yticks(range(len(tests)), names)
    ax.set(xlim=(0, None), ylim=(max(len(tests), 1) - 0.5, -0.5))
    ax.set_xlabel("Trees. Under one species tree the two are equally common.")
    return figure


def moves_pages(result: ClusterResult, history: Rooted) -> Iterator[Figure]:
    """The main history with an arrow for each move, over the same in words."""
    lines = [f"{move.move}. {statement(move)}" for move in result.moves] or on_moves(result)
    caption = "\n".join(textwrap.fill(line, 100) for line in lines)
    foot = 0.3 + 0.16 * len(caption.splitlines())
    for rows in _pages_of(history.tree):
        height = min(max(0.22 * len(rows), 2.5) + foot + 0.4, PAGE_HEIGHT)
        figure = Figure(figsize=(7.5, height))
        ax = figure.add_axes((0.04, foot / height, 0.92, 1 - (foot + 0.4) / height))
        ax.set_title(
            "The main history. An arrow leads from a clade to the one it joins.", loc="left"
        )
        draw_history(ax, history, rows)
        figure.text(0.04, 0.15 / height, caption, va="bottom")
        yield figure


def genome_figure(result: ClusterResult) -> Figure:
    """A row for each history: its share of the loci along the chromosomes, end to end."""
    (place, span, chromosomes), rows = axis_of(result), tracks(result)
    figure, ax = _page(10.5, 1.2 + 0.7 * max(len(rows), 1), left=0.6, right=0.2)
    first, last = chromosomes[0][2], chromosomes[-1][3]
    bounds = np.linspace(
        first, last, int(np.clip((last - first) / span, 1, min(MOST_BINS, 2 * len(place)))) + 1
    )
    for row, track in enumerate(rows):
        known = np.isfinite(track.values)
        sums, counts = (
            np.histogram(place[known], bounds, weights=w)[0] for w in (track.values[known], None)
        )
        ax.stairs(
            row + 1 - 0.72 * sums / counts.clip(1),
            bounds,
            baseline=row + 1,
            fill=True,
            color=track.color,
        )
        ax.text(first, row + 0.25, ": ".join(filter(None, track[:2])), size=8, va="bottom")
    ax.set_yticks(
        [row + end for row in range(len(rows)) for end in (0.28, 1)],
        ["100%", "0"] * len(rows),
        size=7,
    )
    ax.set(
        xlim=(first, last), ylim=(max(len(rows), 1), 0), xlabel=f"Position on {chromosomes[0][0]}"
    )
    if len(chromosomes) > 1:
        wide = [each for each in chromosomes if each[3] - each[2] > (last - first) / 100]
        for _, _, start, end in wide[1::2]:
            ax.axvspan(start, end, color="#eef1f4", zorder=0)
        ax.set_xticks([(start + end) / 2 for _, _, start, end in wide], [each[0] for each in wide])
        ax.set_xlabel("Chromosome")
    ax.set_title("Histories along the genome")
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


def _pages_of(*trees: TreeSet) -> list[range]:
    n_taxa = max(int((tree.taxon >= 0).sum()) for tree in trees)
    step = -(-n_taxa // min(-(-n_taxa // ROWS_ON_A_PAGE), MOST_PAGES))
    return [range(first, first + step) for first in range(0, n_taxa, step)]


def _panels(
    figure: Figure, views: list[ClusterView], n_rows: int
) -> Iterator[tuple[ClusterView, Axes]]:
    """Size the figure for a row of trees, and give each view its titled Axes."""
    taxa = views[0].consensus.tree.taxa
    wanted = 3.0 + 0.02 * len(taxa) + 0.07 * max(map(len, taxa))
    width = min(wanted, PAGE_WIDTH / min(len(views), 2))
    height = min(max(1.5 + 0.14 * n_rows, 3.2), PAGE_HEIGHT)
    figure.set_size_inches(width * len(views), height)
    for i, view in enumerate(views):
        ax = figure.add_axes(
            ((i + 0.03) / len(views), 0.15 / height, 0.94 / len(views), 1 - 0.55 / height)
        )
        ax.set_title(view.title, color=view.color, loc="left")
        yield view, ax
