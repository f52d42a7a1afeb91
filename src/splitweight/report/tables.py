"""A clustering as tables."""

import re
from collections.abc import Iterable
from dataclasses import astuple
from decimal import Decimal
from pathlib import Path
from typing import Any

from splitweight.analysis.loci.relate import variables
from splitweight.analysis.result import ClusterResult
from splitweight.io.names import joined
from splitweight.io.output import write_lines
from splitweight.io.tables import text_cell, write_table


def write_tables(result: ClusterResult, folder: Path) -> None:
    """Write every table that the result has anything for, and regions.bed."""

    def write(name: str, header: str, rows: Iterable[Iterable[Any]]) -> None:
        write_table(header.split(), rows, folder / f"{name}.tsv", digits=4)

    names, present = result.trees.names, result.trees.presence()
    columns = names, result.labels, result.firmness, result.reasons, present.sum(axis=1)
    own = ["tree", "cluster", "firmness", "reason", "n_taxa", "axis_1", "axis_2"]
    own += [f"move_{move.move}" for move in result.moves]
    given = [f"{title}_given" if title in own else title for title in result.loci.columns]
    numbers = *result.map.coordinates.T, *result.move_probabilities.round(4).T
    cells = (map(_as_given, column) for column in result.loci.columns.values())
    write_table(
        own + given, zip(*columns, *numbers, *cells, strict=True), folder / "clusters.tsv", digits=4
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
    _write_of_loci(result, folder)
    taxa, present = result.compared.taxa, result.compared.presence()
    is_rogue = (int(name in result.rogues) for name in taxa)
    write(
        "taxa",
        "taxon n_trees instability rogue",
        zip(taxa, present.sum(axis=0), result.instability, is_rogue, strict=True),
    )


def _write_of_loci(result: ClusterResult, folder: Path) -> None:
    if variables(result.trees, result.loci)[0]:
        rows = (
            (a.column, a.history, a.level or "NA", a.effect, a.p_value) for a in result.associations
        )
        titles = "column", "history", "level", "effect", "p_value"
        write_table(titles, rows, folder / "associations.tsv", digits=4)
    if result.loci.positions:
        lines = (
            [text_cell(r.chromosome), r.start, r.end, r.history, round(1000 * r.probability)]
            for r in result.regions
        )
        write_lines(("\t".join(map(str, line)) for line in lines), folder / "regions.bed")
    if weights := result.weights:
        weighed = zip(result.trees.names, *weights.weights.T.tolist(), strict=True)
        write_table(["tree", *weights.topologies], weighed, folder / "weights.tsv", digits=10)


def _as_given(cell: str) -> str | Decimal:
    """A negative number is no formula."""
    return Decimal(cell) if re.fullmatch(r"[-+]\d*\.?\d+([eE][-+]?\d{1,3})?", cell) else cell
