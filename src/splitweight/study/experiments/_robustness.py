"""What the experiments on noisy trees, missing taxa and an unknown K share.

Each replicate draws new species trees, with edges uniform between 0.5 and 2 coalescent units.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splitweight.analysis.pipeline import default_labels
from splitweight.clusterers.scores import accuracy, adjusted_rand_index, contingency
from splitweight.simulate.gene_trees import simulate_gene_trees
from splitweight.trees.treeset import TreeSet, concatenate

CELL = ["case", "condition", "method"]
COLUMNS = [*CELL, "true_k", "k", "accuracy", "ari"]
SCORES = ["accuracy", "ari", "k_right", "k_too_low", "k_too_high"]
Row = tuple[str, str, str, int, int, float, float]
Truth = NDArray[np.intp]


def mixture(
    species: Sequence[TreeSet], sizes: Sequence[int], rng: np.random.Generator
) -> tuple[TreeSet, Truth]:
    parts = [simulate_gene_trees(one, n, seed=rng) for one, n in zip(species, sizes, strict=True)]
    return concatenate(parts), np.repeat(np.arange(len(sizes)), sizes)


def analysed(
    case: str, condition: str, trees: TreeSet, truth: Truth, rng: np.random.Generator
) -> Row:
    """The scores of `cluster_trees` with no options. A tree set aside counts as wrong."""
    labels = default_labels(trees, int(rng.integers(2**63))) - 1
    return scored(case, condition, "cluster", truth, labels)


def scored(case: str, condition: str, method: str, truth: Truth, labels: NDArray) -> Row:
    table = contingency(truth, labels)
    counts = int(truth.max()) + 1, int(labels.max()) + 1
    return case, condition, method, *counts, accuracy(table), adjusted_rand_index(table)


def summarise(rows: pd.DataFrame) -> pd.DataFrame:
    """Each cell's mean scores and share of right K, with standard errors over replicates."""
    error = rows.k - rows.true_k
    rows = rows.assign(k_right=error == 0, k_too_low=error < 0, k_too_high=error > 0)
    rows[SCORES[2:]] = (
        rows[SCORES[2:]].astype(float).where(rows.method == "cluster")
    )  # others are told K
    rows["ari"] = rows.ari.where(rows.true_k > 1)  # it means nothing for one true group
    cells = rows.groupby([*CELL, "replicate"], sort=False)[SCORES].mean().groupby(CELL, sort=False)
    errors = cells[["accuracy", "ari"]].sem().add_suffix("_se")
    table = pd.concat([cells.size().rename("replicates"), cells.mean(), errors], axis=1)
    table["true_k"] = rows.groupby(CELL, sort=False).true_k.max()
    order = ["true_k", "replicates", "accuracy", "accuracy_se", "ari", "ari_se", *SCORES[2:]]
    return table[order].reset_index()
