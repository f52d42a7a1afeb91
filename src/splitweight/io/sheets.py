"""Users' tables, as text or as Excel workbooks."""

import csv
import io
import warnings
from collections.abc import Iterable
from pathlib import Path
from zipfile import BadZipFile

from splitweight.errors import InputError
from splitweight.io.text import PathLike, read_text

Rows = dict[int, list[str]]  # by their line numbers


def is_workbook(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".xlsx", ".xlsm")


def workbook_text(path: PathLike) -> str:
    """The first sheet that has anything, with tabs between its cells."""
    from openpyxl import load_workbook

    try:
        with Path(path).open("rb") as file, warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                lines = ["\t".join(map(_text, row)) for row in sheet.iter_rows(values_only=True)]
                if any(map(str.strip, lines)):
                    return "".join(f"{line if line.strip() else ''}\n" for line in lines)
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: this is not a sound Excel workbook: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    raise InputError(f"{path}: the workbook is empty")


def readings(path: PathLike) -> list[Rows]:
    """A table's rows under each delimiter that it may have, the likeliest first."""
    text, delimiters = (
        (workbook_text(path), "\t") if is_workbook(path) else (read_text(path), "\t,; ")
    )
    try:
        return [_rows(text, delimiter) for delimiter in delimiters]
    except csv.Error as error:
        raise InputError(f"{path}: this is not a table: {error}") from None


def without_comments(rows: Rows) -> Rows:
    return {number: row for number, row in rows.items() if not row[0].startswith("#")}


def titled(titles: list[str], rows: Iterable[list[str]]) -> dict[str, list[str]]:
    """Each column that has anything, under a title of its own.

    >>> titled(["a", "a", "", ""], [["1", "2", "3"]])
    {'a': ['1'], 'a_2': ['2'], 'column_3': ['3']}
    """
    rows = list(rows)
    if rows and all(len(row) == len(titles) + 1 and row[-1] for row in rows):
        titles = ["", *titles]  # R's row names
    columns: dict[str, list[str]] = {}
    for i, title in enumerate(title.lstrip("#\ufeff").strip() for title in titles):
        cells = [row[i].strip() if i < len(row) else "" for row in rows]
        if any(cells):
            columns[f"{title or 'column'}_{i + 1}" if not title or title in columns else title] = (
                cells
            )
    return columns


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return {number: row for number, row in rows if any(row)}


def _text(value: object) -> str:
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return "" if value is None else " ".join(str(whole).split())
