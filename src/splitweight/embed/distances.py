"""Distances between unrooted trees."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from tqdm import tqdm

from splitweight._compiled.split_table import Bits, as_bits
from splitweight._compiled.threads import in_order, using_threads
from splitweight.embed.information_distance import fill_information
from splitweight.embed.limits import require_room
from splitweight.embed.pairs import Columns, Rows, fill_same_taxa, fill_shared_taxa
from splitweight.embed.quartet_distance import fill_quartets, products_of
from splitweight.embed.weights import missing_lengths
from splitweight.errors import InputError, note, unknown_name
from splitweight.trees.read import Trees, as_trees
from splitweight.trees.splits import Splits, find_splits
from splitweight.trees.treeset import TreeSet

METRICS = ("rf", "wrf", "kf", "quartet", "cid")

MAX_QUARTET_TAXA = 2500  # so that the counts stay exact

_ROWS_AT_ONCE = 128
_FREQUENT = 1 / 12  # a split in this share of trees is quicker to compare as a dense column


def tree_distances(
    trees: Trees,
    metric: str = "rf",
    *,
    normalise: bool = False,
    threads: int | None = None,
    progress: bool = False,
) -> NDArray:
    """The square matrix of distances between trees, taken as unrooted.

    Two trees with different taxa are both pruned to the taxa that they share. If those are too
    few for any difference to show (under 2 for `wrf` and `kf`, or else under 4), or a tree is
    empty, the distance is NaN.

    Parameters
    ----------
    trees : a `TreeSet`, Newick text, or a list of either
    metric : "rf" counts the splits in only one of two trees (Robinson and Foulds 1981), as whole
        numbers in float32. "wrf" sums the differences in length over all splits, those to tips
        included (Robinson and Foulds 1979). "kf" is the root of their summed squares (Kuhner and
        Felsenstein 1994). Both need every length. "quartet" counts the sets of four taxa that the
        trees do not resolve alike. "cid" is the clustering information distance, in bits (Smith
        2020). All but "rf" are float64.
    normalise : divide by the most that it could be on the shared taxa, so that it is 0 to 1: by
        the number of quartets, or by both trees' splits, lengths or entropy
    threads : by default, the cores that are free to use. The result does not depend on it.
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
    taxa, distances = as_bits(trees.presence()), np.empty((n, n), dtype)
    _, group = np.unique(taxa, axis=0, return_inverse=True)
    group = np.where(taxa.any(axis=1), group.ravel(), -1 - np.arange(n))  # empty trees: no group
    by_edge = metric in METRICS[:3]
    fill = (_by_edge if by_edge else _by_pair)(trees, metric, normalise, taxa, group, distances)
    pairs = {"total": n * (n + 1) // 2, "unit": " pairs", "unit_scale": True}
    step = _ROWS_AT_ONCE if by_edge else 1

    def fill_from(start: int) -> int:
        fill(start, stop := min(start + step, n))
        return sum(range(n - stop + 1, n - start + 1))

    bar = tqdm(desc="Distances", delay=2, leave=False, disable=not progress, **pairs)
    with bar, using_threads(threads):
        for n_pairs in in_order(fill_from, range(0, n, step)):
            bar.update(n_pairs)
    if len(np.unique(group[given := group >= 0])) > 1:
        note("the trees differ in their taxa; each pair is compared on the taxa that it shares")
        if n_undefined := sum(np.isnan(distances[i, given]).sum() for i in np.flatnonzero(given)):
            note(f"pairs of trees that share too few taxa to have a distance: {n_undefined // 2:,}")
    return distances


def _by_edge(
    trees: TreeSet, metric: str, normalise: bool, taxa: Bits, group: NDArray, out: NDArray
) -> Callable[[int, int], None]:
    """A function that fills some rows, and their columns, with a sum over the splits."""
    splits = find_splits(trees)
    if metric != "rf" and (missing := missing_lengths(trees, splits)):
        raise InputError(f"{metric} needs edge lengths, but {missing}; rf needs none")
    is_mixed = len(np.unique(group)) > 1
    sides, rows, columns = _by_row_and_column(splits, metric, out.dtype)

    def fill(start: int, stop: int) -> None:
        fill_same_taxa(out, start, stop, rows, columns, metric == "kf")
        if normalise:
            most = np.add.outer(columns.totals[start:stop], columns.totals[start:])
            out[start:stop, start:] /= np.where(most > 0, most, 1) ** (0.5 if metric == "kf" else 1)
            out[start:, start:stop] = out[start:stop, start:].T
        if is_mixed:
            which = METRICS.index(metric)
            fill_shared_taxa(out, start, stop, rows, sides, taxa, group, which, normalise)

    return fill


def _by_pair(
    trees: TreeSet, metric: str, normalise: bool, taxa: Bits, _: NDArray, out: NDArray
) -> Callable[[int, int], None]:
    """The same for the metrics that set every part of one tree against every part of the other."""
    np.fill_diagonal(out, 0)
    if len(trees) < 2:
        return lambda *_: None
    if metric == "quartet":
        if len(trees.taxa) > MAX_QUARTET_TAXA:
            limit = f"at most {MAX_QUARTET_TAXA:,} taxa"
            raise InputError(f"the quartet distance takes {limit}, not {len(trees.taxa):,}")
        products = products_of(trees)
        return lambda tree, _: fill_quartets(out, tree, products, taxa, normalise)
    sides, inner, _columns = _by_row_and_column(find_splits(trees), "rf", out.dtype)
    return lambda tree, _: fill_information(out, tree, inner, sides, taxa, normalise)


def _rows(matrix: csr_array, dtype: type | np.dtype) -> Rows:
    starts, indices = (np.asarray(part, np.uint32) for part in (matrix.indptr, matrix.indices))
    return Rows(starts, indices, np.asarray(matrix.data, dtype))


def _by_row_and_column(splits: Splits, metric: str, dtype: np.dtype) -> tuple[Bits, Rows, Columns]:
    """The splits that the metric counts, and their weights by tree and by split."""
    sides, weights = splits.sides, splits.weights
    if metric == "rf":
        inner = np.flatnonzero(splits.sizes() > 1)
        sides, weights = sides[inner], weights[:, inner]
        weights.data[:] = 1
    weights = weights.astype(dtype, copy=False)
    by_split = weights.T.tocsr()
    frequent = np.flatnonzero(np.diff(by_split.indptr) >= _FREQUENT * weights.shape[0])
    slot = np.full(weights.shape[1], -1, np.int32)
    slot[frequent] = np.arange(len(frequent))
    totals = (weights.power(2) if metric == "kf" else weights).sum(axis=1)
    columns = Columns(_rows(by_split, dtype), slot, by_split[frequent].toarray(), totals)
    return sides, _rows(weights, dtype), columns
