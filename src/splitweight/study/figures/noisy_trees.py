"""K-means on clean and noisy gene trees."""

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from splitweight.report.style import STYLE
from splitweight.study.figures._robustness import captioned, points


@mpl.rc_context(STYLE)
def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    titles = {"clean": "As simulated", "noisy": "With locus rates and stray long edges"}
    for ax, (condition, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        points(ax, table[table.condition == condition], "case", "accuracy")
        ax.set(title=title, ylim=(0.48, 1.02), ylabel="accuracy, with standard error")
    return captioned(figure, "K-means on clean and noisy gene trees", table)
