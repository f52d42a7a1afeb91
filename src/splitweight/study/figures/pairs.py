"""Heatmaps of accuracy for every pair of species trees, drawn from the summary."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colorizer import Colorizer, ColorizingArtist
from matplotlib.colors import BoundaryNorm, ListedColormap, Normalize
from matplotlib.figure import Figure
from numpy.typing import NDArray

from splitweight.clusterers.methods import IN_STUDY, METHODS
from splitweight.embed.scaling import SCALINGS
from splitweight.report.style import STYLE

PAPER_METHODS = ("kmeans", "gmm", "ward")
_PANEL, _GAP, _LEFT, _TOP, _BOTTOM = 2.3, 0.5, 1.05, 0.5, 1.85  # inches
_MOST_ANNOTATED = 7

Sample = Mapping[str, Any]  # experiment, title and size


@mpl.rc_context(STYLE)
def heatmaps(
    summary: pd.DataFrame,
    samples: Sequence[Sample],
    methods: Sequence[tuple[str, str]],
    count_above: float | None,
) -> Figure:
    """A row of panels for each sample and a column for each method and its scaling.

    With one method, the experiments go side by side instead. `count_above` adds a column that
    counts the paper's methods above that accuracy.
    """
    accuracy = Colorizer(sns.color_palette("crest", as_cmap=True), Normalize(0.5, 1))
    count = Colorizer(
        ListedColormap(sns.color_palette("flare", 4)), BoundaryNorm(np.arange(5) - 0.5, 4)
    )
    experiments = list(dict.fromkeys(sample["experiment"] for sample in samples))
    sizes = sorted({sample["size"] for sample in samples})
    width = len(methods) + (count_above is not None)
    side_by_side = width == 1
    shape = (len(sizes), len(experiments)) if side_by_side else (len(samples), width)
    figure = Figure(
        (
            _LEFT + max(shape[1], 3) * (_PANEL + _GAP),
            _TOP + shape[0] * (_PANEL + _GAP) + _BOTTOM - _GAP,
        )
    )

    replicates = set()
    for row, sample in enumerate(samples):
        cells = summary[
            (summary.experiment == sample["experiment"])
            & (summary.size_a == sample["size"])
            & (summary.size_b == sample["size"])
        ]
        replicates |= set(cells.replicates)
        trees = _trees(cells)
        panels = [(_title(*each), _matrix(cells, each[0], trees), accuracy) for each in methods]
        if count_above is not None:
            matrices = np.array([_matrix(cells, method, trees) for method in PAPER_METHODS])
            above = np.where(np.isnan(matrices[0]), np.nan, (matrices > count_above).sum(axis=0))
            panels.append((f"Methods above {count_above:.0%}", above, count))
        for column, (heading, matrix, colours) in enumerate(panels):
            label = f"{sample['title']}\nN = {sample['size']}"
            place = row, column
            if side_by_side:
                place = sizes.index(sample["size"]), experiments.index(sample["experiment"])
                heading, label = f"{heading}\n{sample['title']}", f"N = {sample['size']}"
            top = figure.get_figheight() - _TOP - place[0] * (_PANEL + _GAP)
            axes = _axes(figure, _LEFT + place[1] * (_PANEL + _GAP), top - _PANEL, _PANEL, _PANEL)
            _draw(axes, matrix, trees, colours)
            axes.set_title(heading if place[0] == 0 else "")
            axes.set_ylabel(label if place[1] == 0 else "", fontsize=10)

    bar = figure.colorbar(
        ColorizingArtist(accuracy), _axes(figure, _LEFT, 1.15, 3.5, 0.13), orientation="horizontal"
    )
    bar.set_label("Mean accuracy")
    if count_above is not None:
        axes = _axes(figure, _LEFT + 4.2, 1.15, 3, 0.13)
        bar = figure.colorbar(
            ColorizingArtist(count), axes, orientation="horizontal", ticks=range(4)
        )
        bar.set_label(f"How many of K-means, the mixture and Ward are above {count_above:.0%}")
    caption = (
        f"Each cell is a pair of species trees with N gene trees from each. "
        f"Replicates: {min(replicates)}. "
        "Below the diagonal: the start that best matches the true labels (the paper's rule). "
        "Above it: the best start by objective, without labels. Ward has no starts."
    )
    wrapped = textwrap.fill(caption, int(13.5 * figure.get_figwidth()) - 10)
    figure.text(_LEFT / figure.get_figwidth(), 0.1 / figure.get_figheight(), wrapped, va="bottom")
    return figure


def _title(method: str, scaling: str) -> str:
    return f"{METHODS[method].title if method in IN_STUDY else method}, {SCALINGS[scaling].title}"


def _axes(figure: Figure, *inches: float) -> Axes:
    """Placed by hand: a layout engine would draw every label twice."""
    return figure.add_axes(tuple(np.array(inches) / np.tile(figure.get_size_inches(), 2)))


def _trees(cells: pd.DataFrame) -> list[str]:
    trees = list(dict.fromkeys([*cells.tree_a, *cells.tree_b]))
    return sorted(trees, key=int) if all(map(str.isdigit, trees)) else trees


def _matrix(cells: pd.DataFrame, method: str, trees: list[str]) -> NDArray[np.float64]:
    """Accuracy by objective, and below the diagonal by labels where the method has starts."""
    cells = cells[cells.method == method]
    a, b = (pd.Index(trees).get_indexer(side) for side in (cells.tree_a, cells.tree_b))
    first, second, value = np.minimum(a, b), np.maximum(a, b), cells.accuracy.to_numpy()
    blind = (cells.selection == "objective").to_numpy()
    matrix = np.full((len(trees), len(trees)), np.nan)
    matrix[first[blind], second[blind]] = matrix[second[blind], first[blind]] = value[blind]
    matrix[second[~blind], first[~blind]] = value[~blind]
    return matrix


def _draw(axes: Axes, matrix: NDArray[np.float64], trees: list[str], colours: Colorizer) -> None:
    edges = np.arange(len(trees) + 1) - 0.5
    axes.pcolormesh(edges, edges, matrix, colorizer=colours)
    ticks = range(0, len(trees), -(-len(trees) // 8))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ticks, [trees[tick] for tick in ticks], fontsize=8)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.set_frame_on(False)
    if len(trees) <= _MOST_ANNOTATED:
        for row, column in np.argwhere(~np.isnan(matrix)):
            value = matrix[row, column]
            text = f"{value:.0f}" if isinstance(colours.norm, BoundaryNorm) else f"{value:.2f}"
            ink = "white" if value > 0.68 else "black"
            axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)
