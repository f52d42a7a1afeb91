"""Where the loci lie along a genome."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.loci.cells import Cells, as_levels, as_numbers
from splitweight.errors import InputError
from splitweight.io.filenames import natural_order

_TITLES = {
    "chromosome": r"chr|chrom|chromosome|scaffold|scaf|contig|seqid|seqname|lg|linkagegroup",
    "start": r"(chrom|window|win|bin)?(start|begin|from)(pos|position|bp)?",
    "end": r"(chrom|window|win|bin)?(end|stop|to)(pos|position|bp)?",
    "window": r"window",  # THEx gives a window's end
    "middle": r"mid|midpoint|middle|cent(er|re)|pos|position|bp",
}
_RANGE = re.compile(r"(.+?)[:_.-](\d[\d,]*)(?:[-_:]|\.\.)(\d[\d,]*)")
_POINT = re.compile(r"((?i:chr|scaf|contig).*)[:_](\d+)")
_LEAST_SPAN = 1000  # smaller numbers in names are more likely counts, unless written chr1:10-20


@dataclass(frozen=True, eq=False)
class Positions:
    """Each locus's place, as in a BED file: from 0, and without its end.

    Attributes
    ----------
    chromosomes : their names, in natural order
    chromosome : each locus's index into those
    """

    chromosomes: tuple[str, ...]
    chromosome: NDArray[np.intp]
    start: NDArray[np.int64]
    end: NDArray[np.int64]

    def order(self) -> NDArray[np.intp]:
        return np.lexsort([self.end, self.start, self.chromosome])


def position_titles(columns: Mapping[str, Cells]) -> dict[str, str]:
    """The title of the column that plays each part; nothing unless they give positions."""
    parts: dict[str, str] = {}
    for title, cells in columns.items():
        for part, pattern in _TITLES.items():
            is_named = re.fullmatch(pattern, re.sub(r"[\W_]", "", title.lower()))
            if is_named and (part == "chromosome" or as_numbers(cells) is not None):
                parts.setdefault(part, title)
    return parts if len(parts) > 1 and ("chromosome" in parts or "start" in parts) else {}


def columns_in_names(names: Sequence[str]) -> dict[str, list[str]]:
    """Columns of positions, if every name is one.

    >>> columns_in_names(["chr1:100-200"]), columns_in_names(["gene_1_2"])
    ({'chromosome': ['chr1'], 'start': ['100'], 'end': ['200']}, {})
    """
    for pattern, titles in (_RANGE, ["start", "end"]), (_POINT, ["position"]):
        if pattern.fullmatch(names[0]) and all(found := [*map(pattern.fullmatch, names)]):
            first, *rest = map(list, zip(*(each.groups() for each in found if each), strict=True))
            numbers = np.array([[float(cell.replace(",", "")) for cell in cells] for cells in rest])
            is_plain = numbers.max() >= _LEAST_SPAN or (len(rest) == 2 and ":" in names[0])
            if is_plain and (numbers[0] <= numbers[-1]).all():
                return {"chromosome": first, **dict(zip(titles, rest, strict=True))}
    return {}


def positions_of(columns: Mapping[str, Cells], names: Sequence[str]) -> Positions | None:
    if not (titles := position_titles(columns)):
        return None
    cells = columns[titles["chromosome"]] if "chromosome" in titles else ["genome"] * len(names)
    levels, codes = as_levels(cells)
    numbers = {part: as_numbers(columns[titles[part]]) for part in titles.keys() - {"chromosome"}}
    given = {part: values for part, values in numbers.items() if values is not None}
    if "start" in given:
        given = {part: given[part] for part in ("start", "end") if part in given}
    for cell in (cell for part in given for cell in columns[titles[part]]):
        if re.search(r"\.\d\d", cell) and "e" not in cell.lower():
            raise InputError(f"the position {cell} is not a whole number of bases")
    is_bad = np.any([codes < 0, *(~((v >= 0) & (v < 2**53)) for v in given.values())], axis=0)
    if is_bad.any():
        raise InputError(f"tree {names[int(is_bad.argmax())]} has no position, as the others have")
    chromosomes = tuple(sorted(levels, key=lambda name: natural_order(Path(name))))
    index = {name: i for i, name in enumerate(chromosomes)}
    chromosome = np.array([index[level] for level in levels])[codes]
    start, end = _ends(given, chromosome)
    if (start > end).any():
        raise InputError(f"tree {names[int((start > end).argmax())]} ends before it starts")
    start = start.clip(0).astype(np.int64)
    return Positions(chromosomes, chromosome, start, np.maximum(end.astype(np.int64), start + 1))


def _ends(given: Mapping[str, NDArray], chromosome: NDArray[np.intp]) -> tuple[NDArray, NDArray]:
    """With one number a window, all are as wide as the usual step between them."""
    part = next(part for part in _TITLES if part in given)
    at, order = given[part], np.lexsort([given[part], chromosome])
    steps = np.diff(at[order])[np.diff(chromosome[order]) == 0]
    width = np.median(steps[steps > 0]) if steps.any() else 1
    if part == "middle":
        return at - width // 2, at - width // 2 + width
    if part != "start" and at.min() > 1:
        return at - width, at
    end = given["end"] if len(given) > 1 and part == "start" else None
    # Windows that abut, or start at round numbers, already count from 0.
    from_0 = (
        at.min() == 0 or not (at % 10).any() or (end is not None and np.isin(at, end).mean() > 0.5)
    )
    start = at - (not from_0)
    return start, start + width if end is None else end
