"""Tab-separated tables, in which users' text stays text."""

import math
from collections.abc import Iterable
from itertools import chain
from typing import Any

from splitweight.io.output import write_lines
from splitweight.io.text import PathLike


def text_cell(text: str) -> str:
    """Text that stays in its cell, and that a spreadsheet will show and not run as a formula.

    >>> print(text_cell("=1+1"), text_cell('5" nail'))
    '=1+1 "5"" nail"
    """
    if text.startswith(("=", "+", "-", "@")):
        text = f"'{text}"
    if '"' in text or "\t" in text or "\n" in text or "\r" in text:
        text = '"' + text.replace('"', '""') + '"'
    return text


def write_table(
    header: Iterable[str],
    rows: Iterable[Iterable[Any]],
    path: PathLike,
    *,
    digits: int | None = None,
    missing: str = "NA",
) -> None:
    """Write rows under a header. Floats get this many significant digits, or else all."""
    shape = f".{digits}g" if digits else ""

    def cell(value: Any) -> str:
        if isinstance(value, str):
            return text_cell(value)
        if isinstance(value, float):
            return missing if math.isnan(value) else format(value, shape)
        return str(value)

    write_lines(("\t".join(map(cell, row)) for row in chain([header], rows)), path)
