"""The table that puts loci into groups."""

import unicodedata
from collections.abc import Sequence

from splitweight.errors import InputError, note, unknown_name
from splitweight.io.filenames import locus_name
from splitweight.io.sheets import Rows, readings, without_comments
from splitweight.io.text import PathLike


def read_groups(path: PathLike, loci: Sequence[str]) -> dict[str, list[str]]:
    """The loci of each group, from a table with a column of loci and a column of groups.

    A header is needed only if there are further columns. A locus is one of `loci`, or its file.
    """
    spellings = {unicodedata.normalize("NFC", locus): locus for locus in loci}

    def locus_of(cell: str) -> str | None:
        return spellings.get(cell) or spellings.get(locus_name(cell))

    tables = [_composed(without_comments(rows)) for rows in readings(path)]
    # The right delimiter and column are those that name the most loci.
    found = [
        (len({locus_of(row[i]) for row in rows.values() if len(row) > i} - {None}), rows, i)
        for rows in tables
        for i in range(max(map(len, rows.values()), default=0))
    ]
    n_found, rows, column = max(found, key=lambda option: option[0], default=(0, {}, 0))
    if not n_found:
        raise InputError(f"{path}: no row has a group and one of the loci, such as {loci[0]!r}")

    start = min(n for n, row in rows.items() if len(row) > column and locus_of(row[column]))
    header = [row for n, row in rows.items() if n < start][-1:]
    titles = [cell.lower() for row in header for cell in row]
    body = {n: row for n, row in rows.items() if n >= start}
    group_column = _group_column(titles, list(body.values()), column, path)
    labels = {row[group_column] for row in body.values() if len(row) > group_column}

    group_of: dict[str, str] = {}
    first_spelling: dict[str, str] = {}
    for number, row in rows.items():
        cell, group = (row[i] if i < len(row) else "" for i in (column, group_column))
        if number < start and group not in labels:
            continue
        if (locus := locus_of(cell)) is None:
            raise InputError(f"{path}, line {number}: {unknown_name('locus', cell, loci)}")
        if not group:
            raise InputError(f"{path}, line {number}: locus {cell!r} has no group")
        folded = unicodedata.normalize("NFKC", group).casefold().rstrip(".")
        if (other := first_spelling.setdefault(folded, group)) != group:
            raise InputError(f"{path}, line {number}: group {group!r} was spelled {other!r} before")
        if group_of.setdefault(locus, group) != group:
            raise InputError(f"{path}, line {number}: locus {cell!r} is in two groups")
    if titles[group_column : group_column + 1] == ["cluster"]:
        group_of = {locus: group for locus, group in group_of.items() if group != "0"}
        note("if these clusters were found from these same loci, the p-value is not valid")
    if unlisted := [locus for locus in loci if locus not in group_of]:
        note(f"left out for having no group: {len(unlisted)} of the loci, such as {unlisted[0]!r}")

    groups: dict[str, list[str]] = {group: [] for group in sorted(set(group_of.values()))}
    for locus in sorted(group_of):
        groups[group_of[locus]].append(locus)
    return groups


def _composed(rows: Rows) -> Rows:
    return {n: [unicodedata.normalize("NFC", cell) for cell in row] for n, row in rows.items()}


def _group_column(titles: list[str], body: list[list[str]], taken: int, path: PathLike) -> int:
    for title in ("group", "cluster"):
        if title in titles:
            return titles.index(title)
    filled = {i for row in body for i, cell in enumerate(row) if cell} - {taken}
    if len(filled) != 1:
        raise InputError(f"{path}: expected two columns, locus and group, or a column 'group'")
    return filled.pop()
