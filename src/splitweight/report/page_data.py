"""What the page's scripts draw, packed small enough to mail."""

import base64
import gzip
import json
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from splitweight.analysis.loci.cells import as_levels, as_numbers
from splitweight.analysis.loci.relate import variables
from splitweight.analysis.result import ClusterResult
from splitweight.report import tree_layout as layout
from splitweight.report.network import Rooted
from splitweight.report.tracks import axis_of, tracks
from splitweight.report.views import COLORS, ClusterView, color_of
from splitweight.trees.read import parse_trees
from splitweight.trees.treeset import TreeSet, concatenate, offsets_of

MAX_NODES = 1_000_000  # of the loci's own trees
FOLD_ABOVE = 25  # taxa
_NO_LENGTH = 2**15 - 1


def packed(result: ClusterResult, views: list[ClusterView], history: Rooted) -> dict[str, str]:
    """Each part as gzip in base 64."""
    plotly = Path(str(find_spec("plotly").origin)).with_name("package_data")  # type: ignore[union-attr]
    data = json.dumps(_data(result, views, history), separators=(",", ":"), allow_nan=False)
    parts = {"plotly": (plotly / "plotly.min.js").read_bytes(), "data": data.encode()}
    return {
        name: base64.b64encode(gzip.compress(part, 4, mtime=0)).decode()
        for name, part in (parts | _loci(result)).items()
    }


def _data(result: ClusterResult, views: list[ClusterView], history: Rooted) -> dict[str, Any]:
    points, taxa, axis = result.map.coordinates, result.compared.taxa, axis_of(result)
    x, y = (points / (np.abs(np.nan_to_num(points)).max() or 1)).T
    summaries, first = _summaries(result, views, history), 1 + len(result.moves)
    pair = (0, 1) if result.moves else (first, -1)
    pair = (first, first + 1) if len(views) > 1 else pair
    return {
        "taxa": taxa,
        "tips": result.trees.taxa,
        "speciesOf": np.searchsorted(taxa, result.species).tolist() if result.species else None,
        "names": result.trees.given_names,
        "labels": result.labels.tolist(),
        "firmness": _integers(result.firmness, 100),
        "reasons": {i: reason for i, reason in enumerate(result.reasons) if reason},
        "x": _integers(x, 5000),
        "y": _integers(y, 5000),
        "axes": [f"Axis {i} ({v:.0%} of variance)" for i, v in enumerate(result.map.explained, 1)],
        "colors": [color_of(label) for label in range(result.k + 1)],
        "palette": COLORS,
        "medoids": [int(cluster.medoid) for cluster in result.clusters],
        "histories": [t._asdict() | {"values": _integers(t.values, 100)} for t in tracks(result)],
        "columns": _columns(result),
        "hasPositions": result.loci.positions is not None,
        "place": axis.place.tolist(),
        "span": axis.span,
        "chromosomes": [
            dict(zip(("name", "start", "from", "to"), each, strict=True))
            for each in axis.chromosomes
        ],
        "summaries": summaries,
        "firstCluster": first,
        "arrows": [
            {"mover": a, "target": b, "label": f"{m.move}: {m.share:.0%}", "directed": m.directed}
            for m, a, b in history.arrows
        ],
        "clouds": [_cloud(view) for view in views],
        "noLength": _NO_LENGTH,
        "start": {
            **dict(zip(("left", "right"), pair, strict=True)),
            "folded": len(result.trees.taxa) > FOLD_ABOVE,
            "toScale": False,
            "dragging": False,
        },
    }


def _columns(result: ClusterResult) -> list[dict[str, Any]]:
    columns, categorical = variables(result.trees, result.loci)
    found: list[dict[str, Any]] = []
    for title, cells in columns.items():
        if title in categorical or (numbers := as_numbers(cells)) is None:
            levels, codes = as_levels(cells)
            found.append({"title": title, "levels": levels, "values": codes.tolist()})
        else:
            found.append(
                {"title": title, "values": [v if v == v else None for v in numbers.tolist()]}
            )
    return found


def _summaries(result: ClusterResult, views: list[ClusterView], history: Rooted) -> list[dict]:
    """The main history, each move's tree, and each drawn cluster's consensus."""

    def flat(title: str, tree: TreeSet, support: ArrayLike = np.nan) -> dict[str, Any]:
        is_measured = layout.has_lengths(tree)
        return {
            "title": title,
            "parent": tree.parent.tolist(),
            "taxon": tree.taxon.tolist(),
            "length": (np.nan_to_num(tree.length) * is_measured).tolist(),
            "support": _integers(np.broadcast_to(support, len(tree.parent)), 100),
        }

    with warnings.catch_warnings(action="ignore"):  # reading the input gave these notes
        moved = concatenate([history.tree, *(parse_trees(move.tree) for move in result.moves)])
    return [
        flat("The main history", history.tree),
        *(flat(f"With move {move.move}", moved[move.move]) for move in result.moves),
        *(
            flat(f"Consensus of cluster {v.cluster.number}", v.consensus.tree, v.consensus.support)
            for v in views
        ),
    ]


def _cloud(view: ClusterView) -> dict[str, Any]:
    tree = view.consensus.tree
    rows = layout.taxon_rows(tree, view.guide)
    return {
        "names": [tree.taxa[i] for i in np.argsort(rows)[: np.isfinite(rows).sum()]],
        "edges": _integers(np.concatenate(layout.cloud_edges(view.sample, tree, rows)), [400, 40]),
        "outline": _integers(layout.slanted_edges(tree, rows), [400, 40]),
        "opacity": layout.cloud_opacity(len(view.sample)),
    }


def _loci(result: ClusterResult) -> dict[str, bytes]:
    """The loci's own trees. Of too many: the central ones, those set aside, and a sample."""
    sizes = np.diff(result.trees.offsets)
    keys = np.random.default_rng(0).random(len(sizes))
    keys[np.flatnonzero(result.labels == 0)[:500]] = -1
    keys[[cluster.medoid for cluster in result.clusters]] = -2
    order = np.argsort(keys, kind="stable")
    is_held = np.isin(np.arange(len(sizes)), order[sizes[order].cumsum() <= MAX_NODES])
    held = result.trees[is_held]
    steps = (16 * np.log2(held.length.clip(1e-300))).round()
    arrays = {
        "offsets": offsets_of(sizes * is_held),
        "parent": held.parent,
        "taxon": held.taxon,
        "length": np.nan_to_num(steps, nan=_NO_LENGTH),
    }
    # Like bytes side by side pack far better.
    return {
        name: a.astype("<i4").view("u1").reshape(-1, 4).T.tobytes() for name, a in arrays.items()
    }


def _integers(values: np.ndarray, factor: ArrayLike) -> list[int | None]:
    """Values times the factor, rounded and flattened; None for NaN."""
    return [round(v) if v == v else None for v in (values * factor).ravel().tolist()]
