"""One partition test: its null distribution, beside the scan or the heatmap of pairs."""

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from splitweight.partition.result import PartitionTest
from splitweight.partition.scan.distances import Scan
from splitweight.report.style import STYLE

_NULL, _OBSERVED = "#8da0b3", "#c0392b"
_LENGTHS = "#0072b2"
_MOST_ANNOTATED = 12


@mpl.rc_context(STYLE)
def draw_test(result: PartitionTest) -> Figure:
    """The figure for a test of two subsets, of several, or a scan."""
    n_subsets = len(result.subsets)
    if n_subsets > 2:
        side = max(4.5, 0.5 * min(n_subsets, _MOST_ANNOTATED), 0.14 * n_subsets)
        figure = Figure((side + 6, side + 0.8), layout="constrained")
        left, null = figure.subplots(1, 2, width_ratios=[side, 4])
        _draw_heatmap(left, result)
        null.set_box_aspect(0.8)
    elif result.scan:
        figure = Figure((10, 3.6), layout="constrained")
        left, null = figure.subplots(1, 2, width_ratios=[3, 2])
        _draw_scan(left, result.scan, result)
    else:
        figure = Figure((5.5, 3.6), layout="constrained")
        null = figure.subplots()
    _draw_null(null, result)
    return figure


def _draw_null(ax: Axes, result: PartitionTest) -> None:
    label = f"{result.permutations:,} permutations of {result.unit}"
    ax.hist(result.null.round(9), bins=30, color=_NULL, label=label)
    ax.axvline(result.statistic, color=_OBSERVED, label=f"observed, {result.statistic:.4g}")
    names = " against ".join(map(_short, result.strongest.subsets))
    if result.scan:
        names = "The best cut by distances"
    adjusted = "Holm-adjusted " if len(result.comparisons) > 1 else ""
    ax.set_title(
        f"{names}\n{adjusted}p = {result.p_value:.3g}; topology p = {result.topology_p_value:.3g}"
    )
    ax.set_xlabel("Largest standardised statistic" if result.scan else "Summed logDet difference")
    ax.set_ylabel("Permutations")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)


def _draw_scan(ax: Axes, scan: Scan, result: PartitionTest) -> None:
    ax.plot(scan.cuts, scan.scores, color="black")
    ax.axhline(np.quantile(result.null, 0.95), color=_NULL, ls="--", label="95% of permuted maxima")
    for each in result.breakpoints:
        color, label = (_OBSERVED, "tree") if each.topology.differs else (_LENGTHS, "lengths")
        is_new = f"change of {label}" not in ax.get_legend_handles_labels()[1]
        ax.axvline(each.site, color=color, label=f"change of {label}" * is_new)
        ax.axvspan(each.low, each.high, color=color, alpha=0.15, lw=0)
    ax.set(xlabel="Cut after site", ylabel="Standardised change in distances", ylim=(0, None))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


def _draw_heatmap(ax: Axes, result: PartitionTest) -> None:
    names = [_short(name) for name in result.subsets]
    adjusted = np.full((len(names), len(names)), np.nan)
    rows, columns = np.triu_indices(len(names), 1)
    adjusted[rows, columns] = adjusted[columns, rows] = result.holm
    norm = LogNorm(min(0.01, result.p_value), 1)
    image = ax.imshow(adjusted, norm=norm, cmap="YlOrRd_r", aspect="auto")
    ax.figure.colorbar(image, ax=ax, shrink=0.7, format="%g", ticks=[0.001, 0.01, 0.05, 0.2, 1])
    image.colorbar.minorticks_off()  # type: ignore[union-attr]
    ax.set_xticks(range(len(names)), names, rotation=90)
    ax.set_yticks(range(len(names)), names)
    ax.set_title("Holm-adjusted p-value")
    if len(names) <= _MOST_ANNOTATED:
        for row, column in np.argwhere(~np.isnan(adjusted)):
            p = adjusted[row, column]
            colour = "white" if norm(p) < 0.35 else "black"
            ax.text(column, row, f"{p:.2g}", ha="center", va="center", color=colour, size=8)


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= 28 else f"{name[:13]}…{name[-14:]}"
