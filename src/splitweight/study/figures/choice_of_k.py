"""The number of clusters found in noisy gene trees."""

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from splitweight.report.style import STYLE
from splitweight.study.figures._robustness import captioned, outcomes


@mpl.rc_context(STYLE)
def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(12, 8), layout="constrained")
    cases = table.groupby("case", sort=False)
    for ax, (case, rows) in zip(figure.subplots(len(cases), sharex=True), cases, strict=True):
        outcomes(ax, rows)
        ax.set(title=str(case))
    ax.set_xlabel("histories (88:12 differ in one taxon's place)")
    return captioned(figure, "The number of clusters found", table)
