"""Figure 2: two clusters of gene trees, seen by PCA."""

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from splitweight.study.figures._journal import COLUMN, JOURNAL, captioned, shared_legend


@mpl.rc_context(JOURNAL)
def draw(_vector: pd.DataFrame, points: pd.DataFrame) -> Figure:
    figure = Figure((COLUMN, COLUMN), layout="constrained")
    ax, look = figure.subplots(), {"s": 7, "alpha": 0.7, "linewidth": 0, "palette": "colorblind"}
    sns.scatterplot(points, x="pc1", y="pc2", hue="species_tree", ax=ax, **look)
    ax.set(xlabel="First principal component", ylabel="Second principal component")
    shared_legend(figure, 1)
    return captioned(
        figure,
        f"{len(points)} gene trees on the first two principal components of their z-scored split "
        "weights. Colours are the species trees on which they were simulated.",
    )
