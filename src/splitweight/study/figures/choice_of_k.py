"""The number of clusters found in noisy gene trees."""

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from splitweight.study.figures._journal import JOURNAL, PAGE
from splitweight.study.figures._robustness import finished, outcomes


@mpl.rc_context(JOURNAL)
def draw(table: pd.DataFrame) -> Figure:
    figure = Figure((PAGE, 5), layout="constrained")
    cases = table.groupby("case", sort=False)
    for ax, (case, rows) in zip(figure.subplots(len(cases), sharex=True), cases, strict=True):
        outcomes(ax, rows)
        ax.set(title=str(case))
    ax.set_xlabel("Histories")
    return finished(
        figure,
        "How often ``splitweight cluster`` finds the right number of histories. The two of 88:12 "
        "differ in one taxon's place. The first five cases have noisy trees.",
        table,
    )
