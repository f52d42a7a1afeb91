"""Matrices of millions of numbers as tables, a piece at a time."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.threads import in_order
from splitweight.io.decimals import spell_numbers
from splitweight.io.tables import text_cell
from splitweight.io.tokens import NEWLINE, Text

Spelled = tuple[Text, NDArray[np.int64]]

_CELLS_AT_ONCE = 2**16


def long_table(weights: csr_array, names: Sequence[str], labels: Sequence[str]) -> Iterator[bytes]:
    """A row `tree, split, weight` for every stored weight."""
    yield b"tree\tsplit\tweight\n"
    trees, splits = spell_words(_cells(names)), spell_words(_cells(labels))
    for start in range(0, weights.nnz, _CELLS_AT_ONCE):
        entries = np.arange(start, min(start + _CELLS_AT_ONCE, weights.nnz), dtype=np.int32)
        rows = np.searchsorted(weights.indptr, entries, side="right") - 1
        columns = weights.indices[entries].astype(np.int64)
        yield _lines(trees, rows, splits, columns, spell_numbers(weights.data[entries])).tobytes()


def wide_table(
    matrix: NDArray | csr_array,
    names: Sequence[str],
    labels: Sequence[str],
    rows: NDArray[np.intp],
    columns: NDArray[np.intp],
) -> Iterator[bytes]:
    """The chosen rows and columns of a matrix, under a header and after each row's name."""
    yield ("tree\t" + "".join(_cells(labels[column] for column in columns)))[:-1].encode(
        errors="backslashreplace"
    ) + b"\n"
    width = len(columns)
    step = max(1, _CELLS_AT_ONCE // max(width, 1))

    def lines(start: int) -> list[bytes]:
        chosen = rows[start : start + step]
        block = matrix[chosen].toarray() if issparse(matrix) else matrix[chosen]  # type: ignore[union-attr]
        text, starts = spell_numbers(block.take(columns, axis=1).astype(np.float64).ravel())
        return [
            name.encode(errors="backslashreplace")
            + text[starts[i * width] : starts[(i + 1) * width]].tobytes()
            for i, name in enumerate(_cells(names[row] for row in chosen))
        ]

    for block in in_order(lines, range(0, len(rows), step)):
        yield from (line[:-1] + b"\n" for line in block)


def spell_words(words: Iterable[str]) -> Spelled:
    """The words' bytes end to end, and where each starts."""
    encoded = [word.encode(errors="backslashreplace") for word in words]
    return np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])


def _cells(names: Iterable[str]) -> Iterator[str]:
    return (f"{text_cell(name)}\t" for name in names)


@kernel
def _lines(
    trees: Spelled, rows: NDArray, splits: Spelled, columns: NDArray, numbers: Spelled
) -> Text:
    room = len(numbers[0])
    for line in range(len(rows)):
        room += trees[1][rows[line] + 1] - trees[1][rows[line]]
        room += splits[1][columns[line] + 1] - splits[1][columns[line]]
    text = np.empty(room, np.uint8)
    at = 0
    for line in range(len(rows)):
        at = _copy(trees[0], trees[1], rows[line], text, at)
        at = _copy(splits[0], splits[1], columns[line], text, at)
        at = _copy(numbers[0], numbers[1], line, text, at)
        text[at - 1] = NEWLINE
    return text


@inner_kernel
def _copy(spelling: Text, starts: NDArray[np.int64], word: int, text: Text, at: int) -> int:
    for letter in range(starts[word], starts[word + 1]):
        text[np.uint64(at)] = spelling[np.uint64(letter)]
        at += 1
    return at
