"""Noisy gene trees of 16 taxa, with tips deleted."""

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from splitweight.study.figures._journal import JOURNAL, PAGE
from splitweight.study.figures._robustness import finished, outcomes, points


@mpl.rc_context(JOURNAL)
def draw(table: pd.DataFrame) -> Figure:
    figure = Figure((PAGE, 2.6), layout="constrained")
    one, two, agreement = figure.subplots(1, 3)
    analysed = table[table.method == "cluster"]
    for ax, true_k, title in ((one, 1, "One species tree"), (two, 2, "Two species trees")):
        outcomes(ax, analysed[analysed.true_k == true_k])
        ax.set(title=title, xlabel="Deleted")
    points(agreement, table[table.true_k == 2], "condition", "ari")
    agreement.set(title="Two species trees", xlabel="Deleted", ylim=(-0.04, 1.04))
    agreement.set_ylabel("Adjusted Rand index")
    return finished(
        figure,
        "Noisy gene trees of 16 taxa, with tips deleted: the K that ``splitweight cluster`` finds, "
        "and its agreement with the truth, with standard errors.",
        table,
    )
