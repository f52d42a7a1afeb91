"""The methods side by side, in each experiment and at each sample size."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from splitweight.errors import note
from splitweight.io.text import PathLike
from splitweight.study.experiments.pairs.summary import Blocks, by_experiment
from splitweight.study.tables import means, read_frame

DATA_SET = ["replicate", "tree_a", "tree_b"]
SCORES = ["accuracy", "ari", "difference", "k_right", "seconds"]
CEILINGS = ["ceiling", "topology_ceiling"]
COLUMNS = [
    *("experiment", "n", "size_a", "size_b", "ranked_by", "rank", "method", "replicates", "failed"),
    *("accuracy", "accuracy_se", "ari", "ari_se", "difference", "difference_se"),
    *("k_right", "seconds", *CEILINGS),
]


def ranking(
    blocks: Blocks, ceilings: Iterable[PathLike], is_network: Mapping[str, bool]
) -> pd.DataFrame:
    """Means over data sets. They share samples, so errors are those of the replicates' means."""
    best = {Path(path).stem: read_frame(path)[CEILINGS].mean() for path in ceilings}
    tables = []
    for experiment, scores in by_experiment(blocks):
        for (a, b), rows in scores.query("selection == 'objective'").groupby(["size_a", "size_b"]):
            is_balanced = a == b and not is_network[experiment]
            table = _ranked(rows, "accuracy" if is_balanced else "ari")
            table = table.assign(experiment=experiment, n=a if is_balanced else a + b)
            tables.append(
                table.assign(size_a=a, size_b=b, **best.get(experiment, {}) if a == b else {})
            )
    return pd.concat(tables).reindex(columns=COLUMNS)


def _ranked(rows: pd.DataFrame, score: str) -> pd.DataFrame:
    """`difference` is from the best method, on the same data sets. One that failed has no rank."""
    by_method = rows.pivot(index=DATA_SET, columns="method", values=score)
    failed, mean = by_method.isna().sum(), by_method.mean()
    rank = mean.where(failed == 0).rank(ascending=False, method="min")
    rows = rows.join(by_method[rank.idxmin()].rename("best"), on=DATA_SET)
    rows["difference"] = rows[score] - rows.best
    replicates = rows.groupby(["method", "replicate"])[SCORES].mean().reset_index()
    table = means(replicates.dropna(subset=score), ["method"], SCORES).reindex(rank.index)
    table = table.assign(rank=rank, failed=failed, ranked_by=score).fillna({"replicates": 0})
    return table.sort_values("rank", kind="stable").reset_index()


def note_failures(table: pd.DataFrame, logs: PathLike) -> None:
    failed = table[table.failed > 0].groupby(["method", "experiment"]).failed.sum()
    for (method, experiment), n in failed.items():
        note(
            f"method {method} has no score on {n} of the data sets of {experiment}. "
            f"See {Path(logs, 'method', experiment, method)}.*.log"
        )
