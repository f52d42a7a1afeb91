"""K-means on clean and noisy gene trees."""

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from splitweight.study.figures._journal import JOURNAL, PAGE
from splitweight.study.figures._robustness import finished, points


@mpl.rc_context(JOURNAL)
def draw(table: pd.DataFrame) -> Figure:
    figure = Figure((PAGE, 2.8), layout="constrained")
    titles = {"clean": "As simulated", "noisy": "Noisy"}
    for ax, (condition, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        points(ax, table[table.condition == condition], "case", "accuracy")
        ax.set(title=title, ylim=(0.48, 1.02), ylabel="Accuracy")
    return finished(
        figure,
        "K-means with K = 2 under each scaling, with standard errors. Starts are picked by inertia "
        "unless stated.",
        table,
    )
