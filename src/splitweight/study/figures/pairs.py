"""Heatmaps of accuracy for every pair of species trees, drawn from the summary."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, FuncNorm, ListedColormap, Normalize
from matplotlib.figure import Figure
from numpy.typing import NDArray

from splitweight.clusterers.methods import IN_STUDY, METHODS
from splitweight.embed.scaling import SCALINGS
from splitweight.io.words import counted
from splitweight.simulate.species_trees import all_rooted_topologies
from splitweight.study.figures._journal import JOURNAL, PAGE, captioned

PAPER_METHODS = ("kmeans", "gmm", "ward")
QUARTET_BLOCKS = ("12|34", "13|24", "14|23")
_TOP, _BOTTOM, _GAP, _WIDEST, _NARROWEST = 0.35, 0.45, 0.08, 1.5, 1.1  # inches
_TALLEST = 9.7
_MOST_ANNOTATED = 7
_BEST_SHOWN = 0.9999  # on the logarithmic scale

Sample = Mapping[str, Any]  # experiment, size, and what `panels._look` gives


class _Panel(NamedTuple):
    heading: str
    label: str
    sample: Sample
    matrix: pd.DataFrame
    colours: ScalarMappable


@mpl.rc_context(JOURNAL)
def heatmaps(
    summary: pd.DataFrame,
    samples: Sequence[Sample],
    methods: Sequence[tuple[str, str | None]],
    count_above: float | None,
    scale: str,
) -> Figure:
    """A row of panels for each sample and a column for each method and its scaling.

    With one method, the experiments go side by side instead. `count_above` adds a column that
    counts the paper's methods above that accuracy.
    """
    accuracy = ScalarMappable(_norm(scale), sns.color_palette("crest", as_cmap=True))
    count = ScalarMappable(
        BoundaryNorm(np.arange(5) - 0.5, 4), ListedColormap(sns.color_palette("flare", 4))
    )
    experiments = list(dict.fromkeys(sample["experiment"] for sample in samples))
    sizes = sorted({sample["size"] for sample in samples})
    panels, shown = {}, []
    for row, sample in enumerate(samples):
        is_size = (summary.size_a == sample["size"]) & (summary.size_b == sample["size"])
        shown.append(cells := summary[is_size & (summary.experiment == sample["experiment"])])
        drawn = [(_title(*each), _matrix(cells, each[0]), accuracy) for each in methods]
        if count_above is not None:
            drawn.append((f"Methods\nabove {count_above:.0%}", _count(cells, count_above), count))
        for column, (heading, *look) in enumerate(drawn):
            title, size, place = fill(sample["title"], 28), f"N = {sample['size']}", (row, column)
            if len(drawn) > 1:
                panels[place] = _Panel(heading, f"{title}\n{size}", sample, *look)
            else:
                place = sizes.index(sample["size"]), experiments.index(sample["experiment"])
                heading = heading.replace("\n", ", ")
                panels[place] = _Panel(f"{heading}\n{title}", size, sample, *look)

    figure = _laid_out(panels)
    width = figure.get_figwidth() / 2
    bar = _colour_bar(figure, accuracy, 0.2, width - 0.4, "Mean accuracy")
    if scale == "log":
        bar.set_ticks(ticks := [0.5, 0.9, 0.99, 0.999, _BEST_SHOWN], labels=[*map(str, ticks)])
    if count_above is not None:
        label = f"How many of K-means, the mixture and Ward are above {count_above:.0%}"
        _colour_bar(figure, count, width + 0.2, width - 0.4, label).set_ticks(range(4))
    cells = pd.concat(shown)
    return captioned(figure, _caption(cells[cells.method.isin(dict(methods))], samples, scale))


def _norm(scale: str) -> Normalize:
    if scale == "linear":
        return Normalize(0.5, 1)
    return FuncNorm(
        (lambda x: -np.log(1 - np.minimum(x, _BEST_SHOWN)), lambda y: -np.expm1(-y)),
        0.5,
        _BEST_SHOWN,
    )


def _title(method: str, scaling: str | None) -> str:
    name = METHODS[method].title if method in IN_STUDY else method
    return f"{name}\n{SCALINGS[scaling].title}" if scaling else name


def _matrix(cells: pd.DataFrame, method: str) -> pd.DataFrame:
    """Above the diagonal by objective; below it by labels, if the method has starts."""
    trees = list(dict.fromkeys([*cells.tree_a, *cells.tree_b]))
    index = pd.Index(sorted(trees, key=int) if all(map(str.isdigit, trees)) else trees)
    cells = cells[cells.method == method]
    first, second = np.sort([index.get_indexer(cells.tree_a), index.get_indexer(cells.tree_b)], 0)
    blind, matrix = cells.selection == "objective", np.full((len(index), len(index)), np.nan)
    matrix[np.where(blind, first, second), np.where(blind, second, first)] = cells.accuracy
    return pd.DataFrame(matrix, index, index)


def _count(cells: pd.DataFrame, threshold: float) -> pd.DataFrame:
    matrices = [_matrix(cells, method) for method in PAPER_METHODS]
    above = sum(matrix.fillna(matrix.T) > threshold for matrix in matrices)
    return above.where(matrices[0].notna())  # type: ignore[union-attr]


def _laid_out(panels: Mapping[tuple[int, int], _Panel]) -> Figure:
    """Placed by hand: a layout engine would draw every label twice."""
    n_rows, n_columns = np.max(list(panels), axis=0) + 1
    left = 0.95 if any(panel.sample["all_quartets"] for panel in panels.values()) else 0.75
    side = np.clip((PAGE - left) / n_columns - _GAP, _NARROWEST, _WIDEST)
    below = 0.3 if any(p.sample["is_nni"] or p.sample["schemes"] for p in panels.values()) else 0.2
    side = max(min(side, (_TALLEST - _TOP - _BOTTOM) / n_rows - below), _NARROWEST)
    width = max(left + n_columns * (side + _GAP), PAGE)
    left += (width - left - n_columns * (side + _GAP)) / 2
    figure = Figure((width, _TOP + n_rows * (side + below) + _BOTTOM))
    for (row, column), panel in panels.items():
        top = figure.get_figheight() - _TOP - row * (side + below)
        ax = _axes(figure, left + column * (side + _GAP), top - side, side, side)
        _draw(ax, panel)
        ax.set_title(panel.heading if row == 0 else "")
        ax.set_ylabel(panel.label if column == 0 else "")
        ax.tick_params(length=0, pad=1.5, labelleft=column == 0)
    return figure


def _draw(ax: Axes, panel: _Panel) -> None:
    matrix, sample = panel.matrix, panel.sample
    names = [str(int(tree) - 1) for tree in matrix.index] if sample["is_nni"] else [*matrix.index]
    sns.heatmap(
        matrix.to_numpy(),
        ax=ax,
        cmap=panel.colours.cmap,
        norm=panel.colours.norm,
        vmin=0,
        vmax=1,
        cbar=False,
        annot=len(matrix) <= _MOST_ANNOTATED,
        fmt=".0f" if isinstance(panel.colours.norm, BoundaryNorm) else ".2f",
        annot_kws={"size": 5},
        xticklabels=False,
        yticklabels=False,
    )
    if sample["all_quartets"] and len(matrix) == 15:
        topologies = [tree.rstrip(";") for tree in all_rooted_topologies(4)]
        ax.set_yticks(np.arange(15) + 0.5, topologies, size=5)
        ax.set_xticks([2.5, 7.5, 12.5], QUARTET_BLOCKS)
        for lines in ax.hlines, ax.vlines:
            lines([5, 10], 0, 15, color="white", lw=1)
        return
    step = -(-len(names) // 8)
    ticks: NDArray = np.arange(0, len(names), step) + 0.5
    ax.set_yticks(ticks, names[::step])
    ax.set_xticks(ticks, names[::step], rotation=45 if sample["schemes"] else 0)
    ax.set_xlabel("NNI moves" if sample["is_nni"] else "", size=6, labelpad=1)


def _axes(figure: Figure, *inches: float) -> Axes:
    return figure.add_axes(tuple(np.array(inches) / np.tile(figure.get_size_inches(), 2)))


def _colour_bar(
    figure: Figure, colours: ScalarMappable, left: float, width: float, label: str
) -> Any:
    ax = _axes(figure, left, 0.33, width, 0.08)
    return figure.colorbar(colours, ax, orientation="horizontal", label=label)


def _caption(cells: pd.DataFrame, samples: Sequence[Sample], scale: str) -> str:
    text = [
        "Accuracy of clustering in two. Each cell is a pair of species trees, with N gene trees "
        f"from each, and the mean of {counted(max(cells.replicates, default=0), 'replicate')}.",
        "Above the diagonal is what a method gives without the true labels.",
    ]
    if (cells.selection == "labels").any():
        text.append(
            "Below it, for the methods that run from several starts, is the start that best "
            "matches the true labels, as in the paper."
        )
    n = min(sample["size"] for sample in samples)
    text.append(f"Random labels score about {0.5 + (4 * np.pi * n) ** -0.5:.2f} at N = {n}.")
    if scale == "log":
        text.append("Colours follow the logarithm of the error.")
    if any(sample["all_quartets"] for sample in samples):
        text.append("Columns are in the order of the rows; a block has one unrooted topology.")
    if any(sample["is_nni"] for sample in samples):
        text.append("Axes count the successive NNI moves from the first tree.")
    schemes = {_defined(scheme): None for sample in samples for scheme in sample["schemes"]}
    if schemes:
        text.append(f"Edges, in coalescent units: {'; '.join(schemes)}.")
    return " ".join(text)


def _defined(scheme: Mapping[str, Any]) -> str:
    if "constant" in scheme:
        return f"``{scheme['name']}``, all {scheme['constant']}"
    return "``{}``, uniform from {} to {}".format(scheme["name"], *scheme["uniform"])
