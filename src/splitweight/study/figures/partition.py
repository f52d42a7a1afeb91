"""Rejection rates of the permutation test, the test of topology and the likelihood ratio test."""

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splitweight.study.figures._journal import JOURNAL, PAGE, captioned, shared_legend

_SCENARIOS = {
    "same": "Same everything",
    "other_lengths": "Other edge lengths",
    "other_tree": "Other tree",
    "other_model": "Other substitution model",
}
_TESTS = {  # label, colour, marker, and a shift that keeps equal rates apart
    "permutation": ("Permutation test", "#1f6f8b", "o", 0.95),
    "topology": ("Test of topology", "#5b9a3c", "^", 1.0),
    "likelihood_ratio": ("Composite likelihood ratio test (control)", "#d9822b", "s", 1.05),
}


@mpl.rc_context(JOURNAL)
def draw(summary: pd.DataFrame) -> Figure:
    """A panel for each scenario and number of taxa, from the summary table."""
    taxa = sorted(summary["n_taxa"].unique())
    figure = Figure((PAGE, 0.7 + 1.4 * len(taxa)), layout="constrained")
    axes = figure.subplots(len(taxa), len(_SCENARIOS), sharex=True, sharey=True, squeeze=False)
    for row, n_taxa in zip(axes, taxa, strict=True):
        row[0].set_ylabel(f"{n_taxa} taxa\nShare rejected")
        for ax, scenario in zip(row, _SCENARIOS, strict=True):
            _draw_panel(
                ax, summary[summary["n_taxa"].eq(n_taxa) & summary["scenario"].eq(scenario)]
            )
    for top, bottom, title in zip(axes[0], axes[-1], _SCENARIOS.values(), strict=True):
        top.set_title(title)
        bottom.set_xlabel("Sites in each subset")
    counts = " to ".join(f"{n:,}" for n in summary["data_sets"].agg(["min", "max"]).unique())
    shared_legend(figure, 3)
    return captioned(
        figure,
        "How often two subsets of sites are found to differ at 0.05 (dotted), with exact 95% "
        f"intervals; {counts} data sets a point. The first column is a true null; for the test "
        "of topology, all but the third are.",
    )


def _draw_panel(ax: Axes, cells: pd.DataFrame) -> None:
    ax.axhline(0.05, color="grey", ls=":")
    for test, (label, colour, marker, shift) in _TESTS.items():
        rates = cells[cells["test"] == test].sort_values("n_sites")
        errors = rates["rate"] - rates["rate_low"], rates["rate_high"] - rates["rate"]
        style: dict = {
            "color": colour,
            "marker": marker,
            "capsize": 2,
            "label": label,
        }
        ax.errorbar(rates["n_sites"] * shift, rates["rate"], errors, **style)
    sites = sorted(cells["n_sites"].unique())
    ax.set(xscale="log", ylim=(-0.04, 1.04))
    ax.set_xticks(sites, [f"{n:,}" for n in sites])
    ax.minorticks_off()
