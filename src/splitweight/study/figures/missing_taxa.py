"""Noisy gene trees of 16 taxa, with tips deleted."""

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from splitweight.report.style import STYLE
from splitweight.study.figures._robustness import captioned, outcomes, points


@mpl.rc_context(STYLE)
def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    one, two, agreement = figure.subplots(1, 3)
    analysed = table[table.method == "cluster"]
    for ax, true_k, title in ((one, 1, "One species tree"), (two, 2, "Two species trees")):
        outcomes(ax, analysed[analysed.true_k == true_k])
        ax.set(title=title, xlabel="deleted")
    points(agreement, table[table.true_k == 2], "condition", "ari")
    agreement.set(title="Two species trees", xlabel="deleted", ylim=(-0.04, 1.04))
    agreement.set_ylabel("adjusted Rand index, with standard error")
    return captioned(figure, "Noisy gene trees of 16 taxa, with tips deleted", table)
