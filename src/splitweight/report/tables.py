"""A clustering as tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from splitweight.analysis.result import ClusterResult
from splitweight.io.names import joined
from splitweight.io.tables import write_table


def write_tables(result: ClusterResult, folder: Path) -> None:
    """Write clusters.tsv, summary.tsv, splits.tsv and evidence.tsv."""

    def write(name: str, header: str, rows: Iterable[Iterable[Any]]) -> None:
        write_table(header.split(), rows, folder / f"{name}.tsv", digits=4)

    names, n_taxa = result.trees.names, result.trees.presence().sum(axis=1)
    columns = names, result.labels, result.firmness, result.reasons, n_taxa
    write(
        "clusters",
        "tree cluster firmness reason n_taxa axis_1 axis_2",
        zip(*columns, *result.map.coordinates.T, strict=True),
    )
    write(
        "summary",
        "cluster n_trees stability medoid",
        ((c.number, len(c.members), c.stability, names[c.medoid]) for c in result.clusters),
    )
    write(
        "splits",
        "cluster split inside outside",
        (
            (cluster.number, joined(split.taxa), split.inside, split.outside)
            for cluster in result.clusters
            for split in cluster.distinguishing
        ),
    )
    write(
        "evidence",
        "k group n_trees observed simulated effect p_value separation divides",
        (
            (
                t.k,
                t.cluster,
                t.n_trees,
                t.observed,
                t.null.mean(),
                t.effect,
                t.p_value,
                t.separation,
                int(t.divides),
            )
            for t in result.evidence.tests
        ),
    )
