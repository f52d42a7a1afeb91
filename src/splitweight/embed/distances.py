"""Distances between unrooted trees."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from tqdm import tqdm

from splitweight._compiled.split_table import as_bits
from splitweight.embed.limits import require_room
from splitweight.embed.pairs import Columns, Rows, fill_same_taxa, fill_shared_taxa
from splitweight.embed.weights import missing_lengths
from splitweight.errors import InputError, note, unknown_name
from splitweight.trees.read import Trees, as_trees
from splitweight.trees.splits import Splits, find_splits

METRICS = ("rf", "wrf", "kf")

_ROWS_AT_ONCE = 128
_FREQUENT = 1 / 12  # a split in this share of trees is quicker to compare as a dense column


def tree_distances(trees: Trees, metric: str = "rf", *, progress: bool = False) -> NDArray:
    """The square matrix of distances between trees, taken as unrooted.

    Two trees with different taxa are both pruned to the taxa that they share. If those are too
    few for any difference to show (under 4 for `rf`, or else under 2), or a tree is empty, the
    distance is NaN.

    Parameters
    ----------
    trees : a `TreeSet`, Newick text, or a list of either
    metric : "rf" counts the splits in only one of two trees (Robinson and Foulds 1981), as whole
        numbers in float32. "wrf" sums the differences in length over all splits, those to tips
        included (Robinson and Foulds 1979). "kf" is the root of their summed squares (Kuhner and
        Felsenstein 1994). Both need every length, and are float64.
    progress : show a bar on standard error if the work takes long

    Examples
    --------
    >>> tree_distances("((a,b),(c,d)); ((a,c),(b,d)); (a,b,c,d);")[0].tolist()
    [0.0, 2.0, 1.0]
    """
    if metric not in METRICS:
        raise unknown_name("metric", metric, METRICS)
    trees = as_trees(trees)
    n, dtype = len(trees), np.dtype(np.float32 if metric == "rf" else np.float64)
    what = f"the distance matrix of {n:,} trees"
    require_room(n * n * dtype.itemsize, what, "thin the trees, or use the sparse embedding")
    splits = find_splits(trees)
    if metric != "rf" and (missing := missing_lengths(trees, splits)):
        raise InputError(f"{metric} needs edge lengths, but {missing}; rf needs none")

    taxa = as_bits(trees.presence())
    taxon_sets, group = np.unique(taxa, axis=0, return_inverse=True)
    group = np.where(taxa.any(axis=1), group.ravel(), -1 - np.arange(n))  # empty trees: no group
    every_edge = _rows(splits.weights, np.float64)
    rows, columns = _by_row_and_column(splits, metric, dtype)
    distances = np.empty((n, n), dtype)
    n_undefined = 0
    pairs = {"total": n * (n + 1) // 2, "unit": " pairs", "unit_scale": True}
    with tqdm(desc="Distances", delay=2, leave=False, disable=not progress, **pairs) as bar:
        for start in range(0, n, _ROWS_AT_ONCE):
            stop = min(start + _ROWS_AT_ONCE, n)
            fill_same_taxa(distances, start, stop, rows, columns, metric == "kf")
            if len(taxon_sets) > 1:
                n_undefined += fill_shared_taxa(
                    distances,
                    start,
                    stop,
                    every_edge,
                    splits.sides,
                    taxa,
                    group,
                    METRICS.index(metric),
                )
            bar.update(sum(range(n - stop + 1, n - start + 1)))
    if len(np.unique(group[group >= 0])) > 1:
        note("the trees differ in their taxa; each pair is compared on the taxa that it shares")
    if n_undefined:
        note(f"pairs of trees that share too few taxa to have a distance: {n_undefined:,}")
    return distances


def _rows(matrix: csr_array, dtype: type | np.dtype) -> Rows:
    starts, indices = (np.asarray(part, np.uint32) for part in (matrix.indptr, matrix.indices))
    return Rows(starts, indices, np.asarray(matrix.data, dtype))


def _by_row_and_column(splits: Splits, metric: str, dtype: np.dtype) -> tuple[Rows, Columns]:
    """The weights for the metric, by tree and by split."""
    weights = splits.weights
    if metric == "rf":
        weights = weights[:, np.flatnonzero(splits.sizes() > 1)]
        weights.data[:] = 1
    weights = weights.astype(dtype, copy=False)
    by_split = weights.T.tocsr()
    frequent = np.flatnonzero(np.diff(by_split.indptr) >= _FREQUENT * weights.shape[0])
    slot = np.full(weights.shape[1], -1, np.int32)
    slot[frequent] = np.arange(len(frequent))
    totals = (weights.power(2) if metric == "kf" else weights).sum(axis=1)
    columns = Columns(_rows(by_split, dtype), slot, by_split[frequent].toarray(), totals)
    return _rows(weights, dtype), columns
