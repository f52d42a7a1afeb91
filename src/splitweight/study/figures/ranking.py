"""Each method's accuracy against N, its differences from the best, and its cost."""

from collections.abc import Mapping, Sequence
from textwrap import fill

import matplotlib as mpl
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import LogLocator

from splitweight.clusterers.methods import IN_STUDY, METHODS
from splitweight.io.words import counted
from splitweight.study.figures._journal import JOURNAL, PAGE, captioned, shared_legend

_PER_ROW = 6
_MARKERS = "osD^vPX<>*"
_SCORES = {"accuracy": "Accuracy", "ari": "ARI"}
_CEILINGS = {
    "ceiling": ("Bayes classifier", "--"),
    "topology_ceiling": ("Bayes, by topology alone", ":"),
}
Looks = Mapping[str, dict]


@mpl.rc_context(JOURNAL)
def curves(ranking: pd.DataFrame, titles: Sequence[tuple[str, str]]) -> Figure:
    named = dict(titles)
    ranking = ranking[ranking.experiment.isin(named) & ranking.accuracy.notna()]
    methods = dict.fromkeys(["recommended", *IN_STUDY, *sorted(set(ranking.method))])
    colours = sns.color_palette("colorblind", len(methods))
    looks = {
        method: {"color": colour, "marker": _MARKERS[i % len(_MARKERS)], "label": _name(method)}
        for i, (method, colour) in enumerate(zip(methods, colours, strict=True))
    }
    cells = [rows for _, rows in ranking.groupby(["experiment", "ranked_by"], sort=False)]
    n_rows = -(-len(cells) // _PER_ROW)
    heights = [1.4 * n_rows, 0.7 + max(0.16 * len(cells), 1)]
    is_alone = len(cells) == 1
    figure = Figure((PAGE, 2.5 if is_alone else sum(heights) + 0.3), layout="constrained")
    shape: dict = (
        {"ncols": 2, "width_ratios": [1, 2]} if is_alone else {"nrows": 2, "height_ratios": heights}
    )
    top, bottom = figure.subfigures(**shape, squeeze=False).flat
    _draw_scores(top, cells, named, looks)
    differences, cost = bottom.subplots(1, 2)
    _draw_differences(differences, cells, named, looks)
    _draw_cost(cost, ranking, looks)
    shared_legend(figure, 6)
    return captioned(
        figure,
        "Each method's mean score against N, without the use of true labels, over "
        f"{counted(int(ranking.replicates.max()), 'replicate')}. N is the gene trees from each "
        "species tree. Where their numbers differ, as in a network, N is their total and the score "
        "is the adjusted Rand index (ARI). Then each method's difference from the best on the same "
        "data sets, at the largest N; and its CPU time for one data set, as the median and range "
        "over the experiments with the most sizes. Bars are two standard errors. The Bayes "
        "classifier knows both species trees.",
    )


def _name(method: str) -> str:
    return METHODS[method].title if method in IN_STUDY else method


def _draw_scores(
    part: SubFigure, cells: list[pd.DataFrame], titles: Mapping[str, str], looks: Looks
) -> None:
    n_columns = min(len(cells), _PER_ROW)
    for place, rows in enumerate(cells):
        ax = part.add_subplot(-(-len(cells) // n_columns), n_columns, place + 1)
        score = rows.ranked_by.iloc[0]
        for method, look in looks.items():
            if len(own := rows[rows.method == method].sort_values("n")):
                ax.errorbar(own.n, own[score], 2 * own[f"{score}_se"].fillna(0), **look)
        for column, (label, dashes) in _CEILINGS.items():
            if rows[column].notna().any():
                ax.axhline(rows[column].max(), color="#555555", ls=dashes, lw=0.7, label=label)
        low = 0 if score == "ari" or rows.accuracy.min() < 0.5 else 0.5
        ax.set(
            title=fill(titles[rows.experiment.iloc[0]], 16 * _PER_ROW // max(n_columns, 3)),
            ylim=(low - 0.03, 1.03),
        )
        ax.set_ylabel(_SCORES[score] if score == "ari" or place % n_columns == 0 else "")
        ax.set_yticks(ticks := [low, (low + 1) / 2, 1], [f"{tick:g}" for tick in ticks])
        ax.grid(axis="y", color="#eeeeee")
        _sizes_axis(ax, rows.n, 3)
        ax.set_xlabel("N" if place >= len(cells) - n_columns else "")


def _draw_differences(
    ax: Axes, cells: list[pd.DataFrame], titles: Mapping[str, str], looks: Looks
) -> None:
    largest = pd.concat(rows[rows.n == rows.n.max()].assign(y=i) for i, rows in enumerate(cells))
    for i, (method, look) in enumerate(looks.items()):
        if len(own := largest[largest.method == method]):
            y = own.y + 0.6 * ((i + 0.5) / len(looks) - 0.5)
            ax.errorbar(own.difference, y, xerr=2 * own.difference_se.fillna(0), ls="", **look)
    names = [titles[rows.experiment.iloc[0]] for rows in cells] if len(cells) > 1 else [""]
    ax.set_yticks(range(len(cells)), [fill(name, 40) for name in names])
    ax.hlines(
        np.arange(1, len(cells)) - 0.5, 0, 1, "#e4e4e4", lw=0.5, transform=ax.get_yaxis_transform()
    )
    ax.tick_params("y", length=0)
    ax.set(xlabel="Difference from the best, at the largest N", ylim=(len(cells) - 0.5, -0.5))


def _draw_cost(ax: Axes, ranking: pd.DataFrame, looks: Looks) -> None:
    rows = ranking[ranking.seconds > 0]
    balanced = rows[rows.ranked_by == "accuracy"]
    rows = balanced if len(balanced) else rows
    for method, look in looks.items():
        own = rows[rows.method == method]
        # An experiment with only some of the sizes would bend the median at those.
        n_sizes = own.groupby("experiment").n.transform("nunique")
        own = own[n_sizes == n_sizes.max()]
        spread = {
            "estimator": "median",
            "errorbar": ("pi", 100),
            "err_kws": {"alpha": 0.1, "lw": 0},
        }
        sns.lineplot(own, x="n", y="seconds", ax=ax, mew=0, **spread, **look | {"label": None})
    _sizes_axis(ax, rows.n, 6)
    ax.set(xlabel="N", ylabel="CPU seconds for a data set", yscale="log")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.set_yticks([], minor=True)


def _sizes_axis(ax: Axes, sizes: pd.Series, most: int) -> None:
    ticks = sorted(set(sizes))
    ticks = ticks[:: max(1, -(-(len(ticks) - 1) // (most - 1)))]
    ax.set_xscale("log")
    ax.set_xticks(ticks, map(str, ticks))
    ax.set_xticks([], minor=True)
    ax.margins(x=0.1)
