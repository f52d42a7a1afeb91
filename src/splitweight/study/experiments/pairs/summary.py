"""From the scores of replicates to the summary and the paper's tables."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import pandas as pd

from splitweight.io.text import PathLike
from splitweight.study.tables import means, read_blocks

CELL = ["n_taxa", "size_a", "size_b", "tree_a", "tree_b", "method", "selection"]
Blocks = Iterable[PathLike]  # each in a folder named after its experiment


def by_experiment(blocks: Blocks) -> Iterator[tuple[str, pd.DataFrame]]:
    # Blocks come in order, so the sums, and their rounding, do not depend on the block size.
    for experiment, paths in groupby(blocks, lambda path: Path(path).parent.name):
        rows = read_blocks(paths)
        yield experiment, rows.reindex(columns=rows.columns.union(["k_right", "seconds"]))


def summarise(blocks: Blocks) -> pd.DataFrame:
    """Each cell's mean scores over its replicates; `k_right` only if some method chooses K."""
    table = _means(blocks, CELL, ["accuracy", "ari", "k_right"]).drop(columns="k_right_se")
    return table if table.k_right.notna().any() else table.drop(columns="k_right")


def distance_table(blocks: Blocks) -> pd.DataFrame:
    """Table 2: each route's accuracy, CPU seconds and peak memory."""
    return _means(blocks, [*CELL[:3], "route"], ["accuracy", "seconds", "peak_mib"])


def imbalance_table(summary: pd.DataFrame) -> pd.DataFrame:
    """Table 3: the ARI of every cell whose clusters differ in size."""
    return summary[summary.size_a != summary.size_b].drop(columns=["accuracy", "accuracy_se"])


def _means(blocks: Blocks, keys: list[str], scores: list[str]) -> pd.DataFrame:
    tables = {
        experiment: means(rows.dropna(subset="accuracy"), keys, scores)
        for experiment, rows in by_experiment(blocks)
    }
    return pd.concat(tables, names=["experiment"]).reset_index()
