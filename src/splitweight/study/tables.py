"""The study's tables, as data frames."""

from collections.abc import Iterable

import pandas as pd

from splitweight.io.tables import write_table
from splitweight.io.text import PathLike


def read_frame(path: PathLike) -> pd.DataFrame:
    """A table of the study. Names stay text, even "1" or "NA"."""
    names = dict.fromkeys(["experiment", "tree_a", "tree_b", "method"], str)
    return pd.read_csv(path, sep="\t", dtype=names, keep_default_na=False, na_values=[""])


def read_blocks(paths: Iterable[PathLike]) -> pd.DataFrame:
    """The rows of these tables, in order."""
    return pd.concat(map(read_frame, paths))


def write_frame(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table with six significant digits."""
    write_table(table.columns, table.itertuples(index=False), path, digits=6, missing="")


def means(rows: pd.DataFrame, keys: list[str], scores: Iterable[str]) -> pd.DataFrame:
    """For each value of the keys: its replicates, and each score's mean and standard error."""
    statistics = {"replicates": ("replicate", "nunique")}
    for score in scores:
        statistics |= {score: (score, "mean"), f"{score}_se": (score, "sem")}
    return rows.groupby(keys, sort=False).agg(**statistics)
