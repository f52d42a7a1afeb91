"""A clustering as tables."""

from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path
from typing import Any

from splitweight.analysis.result import ClusterResult
from splitweight.io.names import joined
from splitweight.io.tables import write_table


def write_tables(result: ClusterResult, folder: Path) -> None:
    """Write clusters.tsv, summary.tsv, splits.tsv, evidence.tsv, moves.tsv and taxa.tsv."""

    def write(name: str, header: str, rows: Iterable[Iterable[Any]]) -> None:
        write_table(header.split(), rows, folder / f"{name}.tsv", digits=4)

    names, present = result.trees.names, result.trees.presence()
    columns = names, result.labels, result.firmness, result.reasons, present.sum(axis=1)
    write(
        "clusters",
        "tree cluster firmness reason n_taxa axis_1 axis_2"
        + "".join(f" move_{m.move}" for m in result.moves),
        zip(
            *columns, *result.map.coordinates.T, *result.move_probabilities.round(4).T, strict=True
        ),
    )
    write(
        "summary",
        "cluster n_trees stability medoid variance",
        (
            (c.number, len(c.members), c.stability, names[c.medoid], c.variance)
            for c in result.clusters
        ),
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
        "k group against n_trees follow mirror purity separation p_value divides",
        ((*astuple(test)[:-1], int(test.divides)) for test in result.evidence.tests),
    )
    write(
        "moves",
        "move cluster taxa towards directed share share_low share_high p_value tree",
        (
            (
                m.move,
                m.cluster,
                joined(m.taxa),
                joined(m.towards),
                int(m.directed),
                *astuple(m)[5:10],
            )
            for m in result.moves
        ),
    )
    taxa = result.trees.taxa
    is_rogue = (int(name in result.rogues) for name in taxa)
    write(
        "taxa",
        "taxon n_trees instability rogue",
        zip(taxa, present.sum(axis=0), result.instability, is_rogue, strict=True),
    )
