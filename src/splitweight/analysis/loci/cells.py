"""What the text in a column means."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Cells = Sequence[str] | NDArray[np.object_]

_MISSING = re.compile(r"(?i)|[-.?]|na|#?n/a|nan|none|null|#[a-z/0]+[!?]")
_THOUSANDS = re.compile(r"[-+]?\d{1,3}(?:[, '\xa0\u202f]\d{3})*(?:\.\d*)?")
_MOSTLY = 0.9


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def as_numbers(cells: Cells) -> NDArray[np.float64] | None:
    """A column's numbers, with NaN for a few other cells; None if it holds categories.

    >>> as_numbers(["1,200,000", "15", "NA"]), as_numbers(["0,5", "12%"]), as_numbers(["1", "X"])
    (array([1.2e+06, 1.5e+01,     nan]), array([ 0.5, 12. ]), None)
    """
    given = {cell for cell in set(cells) if not is_missing(cell)}
    has_thousands = all(map(_THOUSANDS.fullmatch, given))
    numbers = {}
    for cell in given:
        text = re.sub(r"[^-\d.]", "", cell) if has_thousands else cell.replace(",", ".")
        try:
            numbers[cell] = float(
                text.rstrip("% ").replace("\N{MINUS SIGN}", "-").replace("_", "x")
            )
        except ValueError:
            continue
    if not numbers or len(numbers) < _MOSTLY * len(given):
        return None
    values = np.array([numbers.get(cell, np.nan) for cell in cells])
    return np.where(np.isfinite(values), values, np.nan)


def as_levels(cells: Cells) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """A column's categories in order of appearance, and each cell's; -1 if it is missing."""
    levels = tuple(level for level in dict.fromkeys(cells) if not is_missing(level))
    number = {level: i for i, level in enumerate(levels)}
    return levels, np.array([number.get(cell, -1) for cell in cells], np.intp)
