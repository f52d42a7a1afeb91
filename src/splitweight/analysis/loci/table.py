"""The table of loci: from the trees' own file, their names, and one that the user gives."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.loci.cells import Cells, as_numbers
from splitweight.analysis.loci.positions import (
    Positions,
    columns_in_names,
    position_titles,
    positions_of,
)
from splitweight.errors import InputError, errors_at
from splitweight.io.filenames import locus_name, tree_file_name
from splitweight.io.sheets import Rows, readings, titled, without_comments
from splitweight.io.text import PathLike
from splitweight.io.words import counted, listed
from splitweight.trees.treeset import TreeSet

Table = PathLike | Mapping[str, Sequence[object]]  # a data frame is one too

_NUMBERING = re.compile(r"(?i)(tree|locus|gene|name|id|index|number)([ _]?(id|no|number))?")


@dataclass(frozen=True, eq=False)
class LocusTable:
    """What is known of each tree, in the trees' order.

    Attributes
    ----------
    columns : as text, by their titles
    positions : if the columns or the trees' names give them
    """

    columns: dict[str, NDArray[np.object_]]
    positions: Positions | None
    notes: tuple[str, ...] = ()

    def order(self, n_trees: int) -> NDArray[np.intp]:
        """Along the genome, or else as given."""
        return self.positions.order() if self.positions else np.arange(n_trees)


def locus_table(trees: TreeSet, table: Table | None) -> LocusTable:
    columns: dict[str, Cells] = dict(trees.origin.columns)
    notes: list[str] = []
    source = str(table) if isinstance(table, str | os.PathLike) else "the table of loci"
    if table is not None:
        given, lines = _read(table) if isinstance(table, str | os.PathLike) else _given(table)
        with errors_at(source):
            rows = _rows_of(trees, given, lines, notes)
        columns |= {title: np.array(cells, object)[rows] for title, cells in given.items()}
    if trees.given_names and not position_titles(columns):
        columns = columns_in_names(trees.names) | columns
    with errors_at(source):
        positions = positions_of(columns, trees.names)
    arrays = {title: np.asarray(cells, object) for title, cells in columns.items()}
    return LocusTable(arrays, positions, tuple(notes))


def _given(table: Mapping[str, Sequence[object]]) -> tuple[dict[str, list[str]], list[int]]:
    columns = {str(title): [*map(str, cells)] for title, cells in table.items()}
    if len(sizes := {*map(len, columns.values())}) != 1:
        raise InputError("the table of loci needs columns, all of one length")
    return columns, list(range(1, sizes.pop() + 1))


def _read(path: PathLike) -> tuple[dict[str, list[str]], list[int]]:
    """The columns, and each row's line."""

    def width(rows: Rows) -> tuple[int, int]:
        return Counter(map(len, rows.values())).most_common(1)[0] if rows else (0, 0)

    found = readings(path)
    rows = next((r for r in found if width(r)[0] > 1 and 2 * width(r)[1] > len(r)), found[0])
    # A title above the heading has fewer cells.
    least = max(min(2, width(rows)[0]), width(rows)[0] // 2)
    full = [line for line, row in without_comments(rows).items() if sum(map(bool, row)) >= least]
    if not full:
        raise InputError(f"{path}: this table has no rows")
    first, above = full[0], rows.get(full[0] - 1, [])
    body = {line: row for line, row in without_comments(rows).items() if line >= first}
    if len(above) == len(rows[first]) and above[0].startswith("#"):
        titles = above
    elif all(as_numbers([cell]) is None for cell in rows[first]):
        titles = body.pop(first)
    elif len(rows[first]) >= 3 and as_numbers(rows[first][1:3]) is not None:  # BED
        titles = ["chromosome", "start", "end", *[""] * (len(rows[first]) - 3)]
    else:
        raise InputError(f"{path}, line {first}: expected a heading with the columns' titles")
    for line, row in body.items():
        if any(row[len(titles) + (len(titles) + 1 == width(body)[0]) :]):
            raise InputError(f"{path}, line {line}: {len(row)} cells, under {len(titles)} titles")
    return titled(titles, body.values()), list(body)


def _rows_of(
    trees: TreeSet, columns: Mapping[str, list[str]], lines: list[int], notes: list[str]
) -> NDArray[np.intp]:
    """Each tree's row: by name if a column holds the names, and else by order."""
    names = [*map(_key, trees.names)]
    wanted, is_numbered = set(names), all(map(str.isdigit, names))
    candidates = {
        title: [_key_among(cell, wanted) for cell in cells]
        for title, cells in columns.items()
        if not is_numbered or _NUMBERING.fullmatch(title)
    }
    if (places := position_titles(columns)) and not is_numbered:
        parts = [columns[title] for title in list(places.values())[:3]]
        candidates["position"] = [_key("_".join(cells)) for cells in zip(*parts, strict=True)]
    keys = max(candidates.values(), key=lambda keys: len(wanted.intersection(keys)), default=[])
    if wanted.isdisjoint(keys):
        if not is_numbered or not trees.origin.is_thinned:
            if len(lines) != len(trees):
                extra = lines[len(trees) :]
                left = (
                    f"lines {listed([*map(str, extra)])}"
                    if extra
                    else f"trees {listed(trees.names[len(lines) :])}"
                )
                raise InputError(
                    f"no column has the trees' names, and its {counted(len(lines), 'row')} cannot "
                    f"be matched by order to {counted(len(trees))}; left over are {left}"
                )
            notes.append(
                "The table of loci was matched to the trees by order, as no column has their names."
            )
            return np.arange(len(trees))
        keys = [str(number + 1) for number in range(len(lines))]

    row_of, uses = {key: row for row, key in enumerate(keys)}, Counter(keys)
    described = [f"{key} (line {line})" for key, line in zip(keys, lines, strict=True)]
    unused = (
        [] if trees.origin.is_thinned else [row for row, k in enumerate(keys) if k not in wanted]
    )
    faults = {
        "trees without a row": [
            n for n, key in zip(trees.names, names, strict=True) if key not in row_of
        ],
        "rows without a tree": [described[row] for row in unused],
        "rows of one tree": [
            described[row] for row, key in enumerate(keys) if uses[key] > 1 and key in wanted
        ],
    }
    if told := [
        f"{fault} ({len(which):,}): {listed(which)}" for fault, which in faults.items() if which
    ]:
        raise InputError(f"this does not match the trees: {'; '.join(told)}")
    return np.array([row_of[name] for name in names])


def _key(name: str) -> str:
    return re.sub(r"[\s:_-]+", "_", name.replace(",", ""))


def _key_among(cell: str, wanted: set[str]) -> str:
    """A cell may name a tree by its file, or by its alignment's."""
    key = _key(cell)
    files = (
        () if key in wanted or "." not in cell else (locus_name(cell), tree_file_name(cell).stem)
    )
    return next((name for name in map(_key, files) if name in wanted), key)
