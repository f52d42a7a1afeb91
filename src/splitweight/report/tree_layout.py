"""Where the nodes of a tree go in a drawing: x from 0 at the root to 1, y in rows from the top."""

import numpy as np
from numpy.typing import NDArray

from splitweight.report.network import Rooted, basal_taxa
from splitweight.trees.rooting import root_on, totals_above, totals_below
from splitweight.trees.treeset import TreeSet

Values = NDArray[np.float64]

# A cloud is saturated long before it has this many trees, or this many edges.
CLOUD_TREES = 200
CLOUD_EDGES = 12_000


def node_rows(tree: TreeSet, guide: Values | None = None) -> Values:
    """A row for each tip, and for each other node the middle of its children's rows.

    Small clades go first, or with `guide`, a row for each taxon, those that it puts first.
    """
    size = _sizes(tree)
    key = size if guide is None else totals_below(tree, np.nan_to_num(guide)) / size
    parent = tree.parent.tolist()
    start, filled = np.zeros((2, len(parent)))
    for node in np.argsort(key[:-1], kind="stable").tolist():
        start[node] = filled[parent[node]]
        filled[parent[node]] += size[node]
    rows = totals_above(tree, start)
    first, last = np.full(len(parent), np.inf), np.full(len(parent), -np.inf)
    for node, above in enumerate(parent):
        if tree.taxon[node] < 0:
            rows[node] = (first[node] + last[node]) / 2
        first[above], last[above] = min(first[above], rows[node]), max(last[above], rows[node])
    return rows


def taxon_rows(tree: TreeSet, guide: Values | None = None) -> Values:
    """Each taxon's row in `node_rows`; NaN if the tree lacks it."""
    rows = np.full(len(tree.taxa), np.nan)
    tips = tree.taxon >= 0
    rows[tree.taxon[tips]] = node_rows(tree, guide)[tips]
    return rows


def has_lengths(tree: TreeSet) -> bool:
    """Whether the tree can be drawn to scale."""
    return bool(np.isfinite(tree.length[:-1]).all() and tree.length[:-1].sum() > 0)


def depths(tree: TreeSet) -> Values:
    """Each node's distance from the root, in the tree's own units."""
    return totals_above(tree, tree.length)


def steps(tree: TreeSet) -> Values:
    """Each node's x when the tips line up and each node is a step before its nearest child."""
    height = np.zeros(len(tree.parent))
    for node, above in enumerate(tree.parent[:-1].tolist()):
        height[above] = max(height[above], height[node] + 1)
    return 1 - height / height[-1]


def square_edges(tree: TreeSet, x: Values, y: Values) -> Values:
    """Edges by 3 points by (x, y): the parent, the corner and the node."""
    points, above = np.column_stack([x, y]), tree.parent[:-1]
    return np.stack([points[above], np.column_stack([x[above], y[:-1]]), points[:-1]], axis=1)


def arrow_ends(history: Rooted, x: Values, y: Values) -> Values:
    """Moves by 2 ends by (x, y). Each is as upright as its edges allow, and has its own place."""
    ends = np.zeros((len(history.arrows), 2, 2))
    for i, (_, *nodes) in enumerate(history.arrows):
        left, right = x[history.tree.parent[nodes]], x[nodes]
        along = (len(ends) - i) / (len(ends) + 1)
        upright = left.max() + along * (right.min() - left.max())
        own = left + along * (right - left)
        ends[i] = np.column_stack([[upright] * 2 if left.max() < right.min() else own, y[nodes]])
    return ends


def slanted_edges(tree: TreeSet, rows: Values) -> Values:
    """Edges by 2 ends by (x, y), with each taxon in its given row. Equal clades coincide."""
    size = _sizes(tree)
    y = totals_below(tree, np.nan_to_num(rows)) / size
    x = 1 - (size - 1) / max(size[-1] - 1, 1)  # so clades are similar triangles, and none cross
    points = np.column_stack([x, y])
    return np.stack([points[tree.parent[:-1]], points[:-1]], axis=1)


def cloud_sample(indices: NDArray[np.intp], n_taxa: int) -> NDArray:
    """As many of these trees, evenly spaced, as a cloud can show."""
    n = min(len(indices), CLOUD_TREES, max(CLOUD_EDGES // (2 * n_taxa), 5))
    return indices[np.linspace(0, len(indices) - 1, n).astype(int)]


def cloud_edges(trees: TreeSet, summary: TreeSet, rows: Values) -> list[Values]:
    """The slanted edges of each tree, rooted like `summary`, shifted a little so that all show."""
    outgroup = np.isin(summary.taxa, basal_taxa(summary))
    shifts = np.random.default_rng(0).uniform(-1, 1, (len(trees), 2)) * [0.012, 0.14]
    return [
        slanted_edges(root_on(trees[i], outgroup)[0], rows) + shifts[i] for i in range(len(trees))
    ]


def cloud_opacity(n_trees: int) -> float:
    """The opacity of one tree, such that a clade of all trees is solid and a rare one is faint."""
    return min(0.5, max(0.03, 4 / n_trees))


def _sizes(tree: TreeSet) -> Values:
    return totals_below(tree, np.ones(len(tree.taxa)))
