"""What the figures on noisy trees, missing taxa and the choice of K share."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splitweight.io.words import counted
from splitweight.study.figures._journal import captioned, shared_legend

METHODS = {
    "recommended": ("recommended", "#0072b2", "o"),
    "cluster": ("splitweight cluster", "#0072b2", "o"),
    "topology": ("topology only", "#009e73", "s"),
    "raw": ("raw lengths", "#777777", "v"),
    "zscore": ("z-scores", "#e69f00", "^"),
    "zscore, labels": ("z-scores, start by labels", "#d55e00", "D"),
    "plain splits": ("splits as they stand, told K", "#d55e00", "D"),
}
OUTCOMES = {
    "k_right": ("right K", "#0072b2"),
    "k_too_low": ("too few", "#cccccc"),
    "k_too_high": ("too many", "#d55e00"),
}


def finished(figure: Figure, caption: str, table: pd.DataFrame) -> Figure:
    shared_legend(figure, 5)
    replicates = counted(table.replicates.max(), "replicate")
    return captioned(
        figure,
        f"{caption} Noisy trees have a lognormal rate for each locus (sigma 0.7), and in 2% of "
        f"them one edge 50 times too long. Means of {replicates}, "
        "each with new species trees.",
    )


def points(ax: Axes, rows: pd.DataFrame, by: str, score: str) -> None:
    methods = rows.groupby("method", sort=False)
    for i, (method, own) in enumerate(methods):
        label, color, marker = METHODS[str(method)]
        x = np.arange(len(own)) + 0.13 * (i - (len(methods) - 1) / 2)
        error = own[f"{score}_se"].fillna(0)
        ax.errorbar(x, own[score], error, fmt=marker, color=color, label=label)
    _name_places(ax, rows[by])
    ax.grid(axis="y", color="#eeeeee")


def outcomes(ax: Axes, rows: pd.DataFrame) -> None:
    bottom = np.zeros(len(rows))
    for column, (label, color) in OUTCOMES.items():
        ax.bar(range(len(rows)), rows[column], bottom=bottom, color=color, label=label)
        bottom += rows[column].to_numpy()
    for place, share in enumerate(rows.k_right):
        ax.text(place, 1.01, f"{share:.0%}", ha="center", va="bottom", size=6)
    _name_places(ax, rows.condition)
    ax.set(ylim=(0, 1.08), ylabel="Share of data sets")


def _name_places(ax: Axes, names: pd.Series) -> None:
    labels = [
        fill(name.replace(" taxa", "\N{NO-BREAK SPACE}taxa"), 9, break_long_words=False)
        for name in names.unique()
    ]
    ax.set_xticks(range(len(labels)), labels)
