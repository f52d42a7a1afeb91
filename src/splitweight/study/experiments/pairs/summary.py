"""From the scores of replicates to the summary and the paper's tables."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import pandas as pd

from splitweight.io.text import PathLike
from splitweight.study.tables import read_blocks

CELL = ["n_taxa", "size_a", "size_b", "tree_a", "tree_b", "method", "selection"]
Blocks = Iterable[PathLike]  # each in a folder named after its experiment


def summarise(blocks: Blocks) -> pd.DataFrame:
    """Each cell's mean accuracy and ARI over its replicates, with standard errors."""
    return _means(blocks, CELL, ["accuracy", "ari"])


def distance_table(blocks: Blocks) -> pd.DataFrame:
    """Table 2: each route's accuracy, CPU seconds and peak memory."""
    return _means(blocks, [*CELL[:3], "route"], ["accuracy", "seconds", "peak_mib"])


def imbalance_table(summary: pd.DataFrame) -> pd.DataFrame:
    """Table 3: the ARI of every cell whose clusters differ in size."""
    return summary[summary.size_a != summary.size_b].drop(columns=["accuracy", "accuracy_se"])


def _means(blocks: Blocks, keys: list[str], scores: Iterable[str]) -> pd.DataFrame:
    statistics = {"replicates": ("replicate", "nunique")}
    for score in scores:
        statistics |= {score: (score, "mean"), f"{score}_se": (score, "sem")}
    tables = {}
    for experiment, paths in groupby(blocks, lambda path: Path(path).parent.name):
        # Blocks come in order, so the sums, and their rounding, do not depend on the block size.
        rows = read_blocks(paths)
        tables[experiment] = rows.groupby(keys, sort=False).agg(**statistics)
    return pd.concat(tables, names=["experiment"]).reset_index()
