"""Figure 2: two clusters of gene trees, seen by PCA."""

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from splitweight.report.style import STYLE


@mpl.rc_context(STYLE)
def draw(_vector: pd.DataFrame, points: pd.DataFrame) -> Figure:
    """Each gene tree as a point, coloured by the species tree that it came from."""
    figure = Figure((6, 5), layout="constrained")
    axes = figure.subplots()
    for species, group in points.groupby("species_tree", sort=False):
        axes.scatter(group.pc1, group.pc2, s=9, alpha=0.6, linewidths=0, label=species)
    axes.set(xlabel="First principal component", ylabel="Second principal component")
    axes.set_title(
        f"{len(points)} gene trees by their z-scored split weights\n"
        "One replicate; colours are the true origin, so no start is selected"
    )
    figure.legend(title="Species tree", loc="outside lower center", markerscale=2, frameon=False)
    return figure
