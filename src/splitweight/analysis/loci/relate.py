"""The last stage: the histories against all else that is known of the loci."""

from dataclasses import dataclass

from splitweight.analysis.loci.associations import associate
from splitweight.analysis.loci.cells import Cells
from splitweight.analysis.loci.histories import Values
from splitweight.analysis.loci.mixing import mixing, runs_of
from splitweight.analysis.loci.positions import position_titles
from splitweight.analysis.loci.regions import find_regions
from splitweight.analysis.loci.table import LocusTable
from splitweight.analysis.result import Association, Mixing, Region
from splitweight.trees.splits import Splits
from splitweight.trees.treeset import TreeSet

SOURCE = "source file"


@dataclass(frozen=True, eq=False)
class Related:
    associations: tuple[Association, ...]
    regions: tuple[Region, ...]
    mixing: tuple[Mixing, ...]


def relate(
    trees: TreeSet, table: LocusTable, histories: dict[str, Values], splits: Splits
) -> Related:
    columns, categorical = variables(trees, table)
    runs = runs_of(trees)
    return Related(
        associate(columns, categorical, histories, table.order(len(trees))),
        find_regions(histories, table.positions) if table.positions else (),
        tuple(mixing(runs, splits)) if runs is not None else (),
    )


def variables(trees: TreeSet, table: LocusTable) -> tuple[dict[str, Cells], set[str]]:
    """The columns and the source, and those of them that are categories even if numbered."""
    columns: dict[str, Cells] = dict(table.columns)
    source = runs_of(trees) if trees.origin.files is None else trees.origin.files
    if source is not None and 1 < len(set(source)) <= len(trees) / 2:
        columns[SOURCE] = source
    return columns, {SOURCE, position_titles(table.columns).get("chromosome", SOURCE)}
