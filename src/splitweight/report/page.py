"""A clustering as one page. Words and tables come from the template; its scripts draw."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from splitweight.analysis.result import Cluster, ClusterResult, DistinguishingSplit
from splitweight.io.words import counted, p_equals
from splitweight.report import tree_layout as layout
from splitweight.report.network import Rooted
from splitweight.report.page_data import packed
from splitweight.report.views import ClusterView, color_of
from splitweight.report.wording import (
    close_calls,
    headline,
    history_title,
    neighbour_agreement,
    on_loci,
    on_moves,
    statement,
    verdict,
)
from splitweight.trees.support import split_states

# A split is said to explain the map if the map explains this much of which trees have it.
MIN_EXPLAINED = 0.7
MIN_TREES_A_SIDE = 10


def render_report(
    result: ClusterResult,
    views: list[ClusterView],
    history: Rooted,
    *,
    outgroup: Sequence[str],
    run: dict[str, Any],
) -> str:
    """The page, given the views of the clusters and the record that becomes `run.json`."""
    environment = Environment(
        loader=PackageLoader("splitweight.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, color=color_of, percent=_percent, verdict=verdict)
    environment.filters.update(statement=statement, p_equals=p_equals, weightiest=_weightiest)
    return environment.get_template("report.html").render(
        result=result,
        views=views,
        outgroup=outgroup,
        run=run,
        names=result.trees.names,
        parting=_parting_split(result) if result.k == 1 else [],
        headline=headline(result),
        on_moves=on_moves(result),
        on_loci=on_loci(result),
        close_calls=close_calls(result),
        title_of=partial(history_title, result),
        aside=np.flatnonzero(result.labels == 0).tolist(),
        agreement=neighbour_agreement(result.labels),
        to_scale=all(layout.has_lengths(view.consensus.tree) for view in views),
        packed=packed(result, views, history),
    )


def _percent(share: float) -> str:
    if not np.isfinite(share):
        return "n/a"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def _parting_split(result: ClusterResult) -> list[str]:
    """The smaller side of the consensus split, if any, that a tree's place on the map predicts."""
    rows = layout.cloud_sample(np.flatnonzero(result.labels > 0), len(result.compared.taxa))
    summary = result.clusters[0].consensus
    clades = summary.clades()[summary.support > 0]
    places = np.column_stack([result.map.coordinates[rows], np.ones(len(rows))])
    best, side = MIN_EXPLAINED, np.zeros(len(result.compared.taxa), dtype=bool)
    for clade, states in zip(clades, split_states(result.compared[rows], clades).T, strict=True):
        shown, known = states[states >= 0], places[states >= 0]
        if np.bincount(shown, minlength=2).min() >= MIN_TREES_A_SIDE:
            residuals = shown - known @ np.linalg.lstsq(known, shown)[0]
            if (explained := 1 - residuals.var() / shown.var()) > best:
                best, side = explained, clade
    return [result.compared.taxa[taxon] for taxon in np.flatnonzero(side)]


def _weightiest(cluster: Cluster) -> list[DistinguishingSplit]:
    """A large clade that differs says more than a pair that differs a little more."""
    return sorted(
        cluster.distinguishing, key=lambda s: (s.outside - s.inside) * len(s.taxa) ** 0.25
    )
