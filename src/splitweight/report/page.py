"""A clustering as one page. Words and tables come from the template; its scripts draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from numpy.typing import ArrayLike

from splitweight.analysis.result import ClusterResult
from splitweight.io.words import counted, p_equals
from splitweight.report import tree_layout as layout
from splitweight.report.network import Rooted
from splitweight.report.views import ClusterView, color_of
from splitweight.report.wording import headline, neighbour_agreement, on_moves, statement, verdict
from splitweight.trees.support import split_states

# A split is said to explain the map if the map explains this much of which trees have it.
MIN_EXPLAINED = 0.7
MIN_TREES_A_SIDE = 10
TREE_WIDTH, ROW_HEIGHT = 520, 24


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
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters.update(counted=counted, color=color_of, percent=_percent, verdict=verdict)
    environment.filters.update(statement=statement, p_equals=p_equals)
    return environment.get_template("report.html").render(
        result=result,
        views=views,
        outgroup=outgroup,
        run=run,
        names=result.trees.names,
        parting=_parting_split(result) if result.k == 1 else [],
        headline=headline(result),
        on_moves=on_moves(result),
        drawing=_drawing(history),
        aside=np.flatnonzero(result.labels == 0).tolist(),
        agreement=neighbour_agreement(result.labels),
        to_scale=all(layout.has_lengths(view.consensus.tree) for view in views),
        data=_data(result, views),
    )


def _percent(share: float) -> str:
    if not np.isfinite(share):
        return "n/a"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def _drawing(history: Rooted) -> dict[str, Any]:
    """The main history and its arrows, in pixels."""
    tree = history.tree
    x, y = 10 + TREE_WIDTH * layout.steps(tree), ROW_HEIGHT * (layout.node_rows(tree) + 0.5)
    tips = [(tree.taxa[taxon], y[node]) for node, taxon in enumerate(tree.taxon) if taxon >= 0]
    return {
        "edges": layout.square_edges(tree, x, y).reshape(-1, 6).round().astype(int).tolist(),
        "arrows": layout.arrow_ends(history, x, y).reshape(-1, 4).round().tolist(),
        "tips": tips,
        "tips_at": TREE_WIDTH + 15,
        "width": TREE_WIDTH + 20 + 8 * max(len(name) for name, _ in tips),
        "height": ROW_HEIGHT * len(tips),
    }


def _parting_split(result: ClusterResult) -> list[str]:
    """The smaller side of the consensus split, if any, that a tree's place on the map predicts."""
    rows = layout.cloud_sample(np.flatnonzero(result.labels > 0), len(result.trees.taxa))
    summary = result.clusters[0].consensus
    clades = summary.clades()[summary.support > 0]
    places = np.column_stack([result.map.coordinates[rows], np.ones(len(rows))])
    best, side = MIN_EXPLAINED, np.zeros(len(result.trees.taxa), dtype=bool)
    for clade, states in zip(clades, split_states(result.trees[rows], clades).T, strict=True):
        shown, known = states[states >= 0], places[states >= 0]
        if np.bincount(shown, minlength=2).min() >= MIN_TREES_A_SIDE:
            residuals = shown - known @ np.linalg.lstsq(known, shown)[0]
            if (explained := 1 - residuals.var() / shown.var()) > best:
                best, side = explained, clade
    return [result.trees.taxa[taxon] for taxon in np.flatnonzero(side)]


def _data(result: ClusterResult, views: list[ClusterView]) -> dict[str, Any]:
    """What the script draws. Numbers are small integers, which keeps the file small."""
    points = result.map.coordinates
    x, y = (points / (np.abs(np.nan_to_num(points)).max() or 1)).T
    return {
        "taxa": result.trees.taxa,
        "names": result.trees.given_names,
        "labels": result.labels.tolist(),
        "firmness": _integers(result.firmness, 100),
        "reasons": {i: reason for i, reason in enumerate(result.reasons) if reason},
        "x": _integers(x, 5000),
        "y": _integers(y, 5000),
        "colors": [color_of(label) for label in range(result.k + 1)],
        "medoids": [int(cluster.medoid) for cluster in result.clusters],
        "trees": [_tree(view) for view in views],
    }


def _tree(view: ClusterView) -> dict[str, Any]:
    tree = view.consensus.tree
    rows = layout.taxon_rows(tree, view.guide)
    cloud = np.concatenate(layout.cloud_edges(view.sample, tree, rows))
    depths = layout.depths(tree) if layout.has_lengths(tree) else np.array([])
    return {
        "parent": tree.parent.tolist(),
        "taxon": tree.taxon.tolist(),
        "row": layout.node_rows(tree, view.guide).round(2).tolist(),
        "step": layout.steps(tree).round(4).tolist(),
        "depth": [float(f"{depth:.6g}") for depth in depths],
        "support": _integers(view.consensus.support, 100),
        "informative": view.consensus.informative.tolist(),
        "mark": np.where(view.distinguishing, 2, view.own).tolist(),
        "cloud": _integers(cloud, [400, 40]),
        "outline": _integers(layout.slanted_edges(tree, rows), [400, 40]),
        "opacity": layout.cloud_opacity(len(view.sample)),
    }


def _integers(values: np.ndarray, factor: ArrayLike) -> list[int | None]:
    """Values times the factor, rounded and flattened; None for NaN."""
    return [round(v) if v == v else None for v in (values * factor).ravel().tolist()]
