"""The power, false positives and share error of three ways to find a pulse of gene flow."""

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splitweight.io.words import counted
from splitweight.study.figures._journal import JOURNAL, PAGE, captioned, shared_legend

_METHODS = {
    "moves": ("Moves", "#0072b2", "o"),
    "paper": ("The paper's recipe", "#e69f00", "^"),
    "control": ("Every quartet, with Bonferroni", "#777777", "s"),
}
_PULSES = {"near": (", one NNI away", "-"), "far": (", further", "--"), "none": ("", "-")}
_VARIED = {"share": "Share of loci", "loci": "Loci", "taxa": "Taxa"}
_ROWS = {
    "Found": ("found", True),
    "Right tree, and no other": ("right", True),
    "Error of the share": ("share_error", True),
    "False positives": ("found", False),
}


@mpl.rc_context(JOURNAL)
def draw(table: pd.DataFrame) -> Figure:
    figure, base = Figure((PAGE, 6.4), layout="constrained"), table.iloc[0]
    axes = figure.subplots(len(_ROWS), len(_VARIED), sharex="col", sharey="row")
    for row, (label, (score, has_pulse)) in zip(axes, _ROWS.items(), strict=True):
        for ax, varied in zip(row, _VARIED, strict=True):
            fixed = [key for key in _VARIED if key != varied and (has_pulse or key != "share")]
            is_shown = (table[fixed] == base[fixed]).all(axis=1) & (
                (table.pulse != "none") == has_pulse
            )
            _draw_lines(ax, table[is_shown].sort_values(varied), varied, score)
        row[0].set(ylabel=label, ylim=(0, None) if score == "share_error" else (-0.04, 1.04))
    for ax, (varied, label) in zip(axes[-1], _VARIED.items(), strict=True):
        ax.axhline(0.05, color="#555555", ls=":", lw=0.7)
        ax.set(xlabel=label, xscale="linear" if varied == "share" else "log")
        ax.set_xticks(ticks := table[varied].unique(), [f"{tick:g}" for tick in ticks])
        ax.minorticks_off()
    shared_legend(figure, 3)
    return captioned(
        figure,
        "A pulse of gene flow in true gene trees, one NNI away from the species tree or further: "
        "the share of data sets in which it is found, and in which its tree is named and no other; "
        "the mean absolute error of its share, where it is found; and false positives without a "
        f"pulse (dotted: 0.05). Where not varied, the share is {base.share:g}, with {base.loci} "
        f"loci of {base.taxa} taxa. The paper's recipe, K-means on z-scores with K = 2, has no "
        "test: it counts as a find if its clusters' consensus trees differ. The test of every "
        f"quartet names no tree. Means of {counted(base.replicates, 'replicate')}, with standard "
        "errors.",
    )


def _draw_lines(ax: Axes, rows: pd.DataFrame, varied: str, score: str) -> None:
    for method, (name, colour, marker) in _METHODS.items():
        for pulse, (kind, dashes) in _PULSES.items():
            own = rows[(rows.method == method) & (rows.pulse == pulse)].dropna(subset=score)
            if len(own):
                look: dict = {"color": colour, "marker": marker, "ls": dashes, "elinewidth": 0.6}
                look |= {
                    "label": name + kind if kind else None,
                    "mfc": "white" if pulse == "far" else colour,
                }
                ax.errorbar(own[varied], own[score], own[f"{score}_se"].fillna(0), **look)
