"""Finding the trees in Newick text or in a table of them, without parsing them."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from splitweight.errors import InputError
from splitweight.io.chunks import Chunk, Chunks
from splitweight.io.names import unquoted
from splitweight.io.sheets import titled
from splitweight.io.tokens import BOM, COMMENT, NEWLINE, OPEN, OPEN_COMMENT, statement_end
from splitweight.io.words import shortened
from splitweight.trees.newick.block import Block
from splitweight.trees.newick.labels import row_name

_LONGEST_NAME = 2000
_TREE = "(tree)"  # stands for it in a row's cells
_BLANK = re.compile(rf"(?>(?:[\s;,]|{BOM}|{COMMENT}(?=\s*+[(\[]|[ \t]*+\n))*)".encode())
_BEFORE = re.compile(rf'#.*|.{{0,999}}?\t"?(?=\()|(?>(?:{COMMENT}|[^\n(])*)'.encode())
_WITH_UNITS = re.compile(rb'(?:[^()\n]*[^()\n\t,;"]\([^(),:\n]*\))+[^()\n]*(?<!;)(?=\n)')  # GC (%)
_AFTER = re.compile(rf"""(?>(?:[ \t;,"']|{COMMENT})*)([^\n(]*+)\n""".encode())
_NEXT_COLUMN = re.compile(rf'[^\n(]*[\t,]"?(?:{COMMENT} *)*\(.*,.*\)'.encode())
_FAILED = re.compile(
    r'(.*?[\s,;])??"?(?:NA|#?N/A|NaN|None|NULL|No[ _]?Tree|#[A-Z/0]+[!?])[";\s]*(?:[\t,](.*))?'
    r"|(.*[\t,]) *",
    re.IGNORECASE,
)
_OF_MS = re.compile(r"(segsites|positions|time|prob):.*|[01]+\s*")
_OF_TREES = re.compile(r"tree|newick|nwk|topolog|phylogen", re.IGNORECASE)
_OF_CHAIN = re.compile(r'"?(iteration|generation|gen)\b', re.IGNORECASE)


class _Line(NamedTuple):
    chunk: Chunk
    at: int
    text: str


class RowScanner:
    """Trees end in semicolons. Columns before a tree are its name; a row may have no tree."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._above: list[_Line] | None = []  # only the first tree tells what these lines are
        self._separator, self._column = "\t", 0
        self._is_ms = self._is_chain = self._has_heading = False
        self._title = ""
        self._titles: list[str] = []  # of a table's columns

    def columns(self, rows: list[str]) -> dict[str, list[str]]:
        """The cells of these rows of a table, but for the trees."""
        if not self._titles:
            return {}
        cells = [next(csv.reader([row], delimiter=self._separator), []) for row in rows]
        columns = titled(self._titles, cells)
        return {title: own for title, own in columns.items() if _TREE not in own}

    def __iter__(self) -> Iterator[Block]:
        for chunk, is_last in self._chunks:
            self._block = Block(chunk, is_chain=self._is_chain)
            self._scan(chunk, is_last)
            yield self._block
        if self._above:
            self._block = Block(self._chunks.first)
            self._read_top("")
            yield self._block

    def _scan(self, chunk: Chunk, is_last: bool) -> None:
        text = chunk.text
        is_plain = not any(mark in text for mark in (b"[", b"'", b'"'))
        while chunk.used < len(text):
            at = start = chunk.used
            if text[at] != OPEN:
                at = start = chunk.used = _end(_BLANK, text, at)
                if at == len(text):
                    break
            if text[at] != OPEN:
                heading = self._above is not None and _WITH_UNITS.match(text, at)
                start = heading.end() if heading else _end(_BEFORE, text, at)
                if text[start] == NEWLINE:
                    if text[at] == OPEN_COMMENT and text.find(b"]", at) < 0 and not is_last:
                        break
                    self._other_line(_Line(chunk, at, chunk.decoded(at, start)[:_LONGEST_NAME]))
                    chunk.used = start + 1
                    continue
            end = text.find(b";", start) if is_plain else statement_end(chunk.array, start)
            if end < 0 and not is_last:
                break
            self._tree(chunk, at, start, end + 1 or len(text))

    def _tree(self, chunk: Chunk, at: int, start: int, stop: int) -> None:
        before = chunk.decoded(at, start)[:_LONGEST_NAME] if at < start else ""
        if self._above is not None:
            title = self._title
            self._read_top(before)
            self._title = title
        name = row_name(before, 1 if self._is_chain else None) if before else self._title
        after = ""
        if chunk.text[stop : stop + 1] == b"\n":
            chunk.used = stop + 1
        elif (self._column or self._has_heading) and _NEXT_COLUMN.match(chunk.text, stop):
            raise InputError(
                f"{chunk.place(stop)}: this table has more than one column of trees; "
                "save each to a file of its own"
            )
        elif self._titles:
            chunk.used = chunk.text.find(b"\n", stop) + 1 or len(chunk.text)
            after = chunk.decoded(stop, chunk.used).rstrip("\n")
            name = self._or_name_after(name, _Line(chunk, stop, after.lstrip(" \t;,\"'")))
        elif rest := _AFTER.match(chunk.text, stop):
            name = self._or_name_after(name, _Line(chunk, stop, chunk.decoded(*rest.span(1))))
            chunk.used = rest.end()
        else:
            chunk.used = stop
        self._block.add(start, stop, name, before + _TREE + after if self._titles else "")
        self._title = ""

    def _or_name_after(self, name: str, after: _Line) -> str:
        """Text after a tree names it, unless it has a name or the text starts like a number."""
        if not name and after.text[:1].isalpha():
            separator = self._separator if self._titles else "\t"
            return unquoted(after.text.partition(separator)[0].strip('";, '))
        if after.text and not self._titles:
            self._note(after, "ignored text after trees, such as {}")
        return name

    def _read_top(self, before_tree: str) -> None:
        """Part the lines above the first tree into headings and rows that have no tree."""
        lines, self._above, self._title = self._above or [], None, ""
        if "\t" not in before_tree and (last := before_tree.rstrip('" ')[-1:]) in (",", ";"):
            self._separator = last
        self._column = before_tree.count(self._separator)
        # A heading has a word above the trees, and no number; any title stands above it.
        headings = (
            i
            for i, line in enumerate(lines)
            if (cells := self._cells(line.text))
            and cells[-1].strip()
            and not _FAILED.fullmatch(cells[-1])
            and not any(cell.strip('" ').isdigit() for cell in cells)
        )
        heading = next(headings, -1) if self._column else -1
        for i, line in enumerate(lines):
            if line.text.startswith(">"):
                self._title = line.text[1:].strip()
            elif i <= heading or not self._failed_row(line):
                if not self._took_titles(line.text, i == heading or not self._column):
                    self._note(line, "took {} for a heading")
                self._has_heading = True
                self._is_chain = self._block.is_chain = bool(_OF_CHAIN.match(line.text))

    def _took_titles(self, text: str, may_have_them: bool) -> bool:
        """With the trees in the first column, only the heading shows what parts the cells."""
        separators = self._separator if self._column else "\t,;"
        separator = next((each for each in separators if each in text.strip()), None)
        if separator and may_have_them:
            titles = next(csv.reader([text], delimiter=separator))
            if self._column or any(_OF_TREES.search(title) for title in titles[:1]):
                self._separator, self._titles = separator, titles
                return True
        return False

    def _other_line(self, line: _Line) -> None:
        text = line.text
        if text.startswith("//"):
            self._is_ms, self._above = True, None  # above it are the command and its seeds
        elif self._is_ms:
            if not _OF_MS.fullmatch(text):
                self._note(line, "skipped {}, which is no tree")
        elif text.startswith("#") and not re.match(r"#(N/A|[A-Z/0]+[!?])[\s,]*$", text):
            if re.search(r"\(.*,.*\).*;", text):
                self._note(line, "skipped the comment {}, which has a tree in it")
        elif text.startswith(">"):
            self._title = text[1:].strip()
            if self._above is not None:
                self._above.append(line)
        elif self._above is not None and not _is_part_of_tree(text):
            self._above.append(line)
        elif not self._failed_row(line):
            place = line.chunk.place(line.at)
            raise InputError(f"{place}: expected a tree or NA, found {shortened(text)}")

    def _failed_row(self, line: _Line) -> bool:
        """Add the line as a row without a tree, if it says NA or has the columns of the others."""
        if self._column and (cells := self._cells(line.text)) and not _is_part_of_tree(line.text):
            columns = self._separator.join([*cells[:-1], ""])
            name = row_name(columns, 1 if self._is_chain else None)
        elif failed := _FAILED.fullmatch(line.text):
            name = row_name(failed[1] or failed[3] or "") or self._title
            name = self._or_name_after(name, line._replace(text=failed[2] or ""))
        else:
            return False
        self._block.add(0, 0, name, line.text)
        self._title = ""
        return True

    def _cells(self, text: str) -> list[str]:
        """A line's cells up to that of the trees; none if it has too few."""
        cells = text.split(self._separator)[: self._column + 1]
        return cells if len(cells) > self._column else []

    def _note(self, line: _Line, message: str) -> None:
        self._chunks.note(line.chunk, line.at, message.format(shortened(line.text)), kind=message)


def _is_part_of_tree(line: str) -> bool:
    return ")" in line and line.rstrip('" \t').endswith(";")


def _end(pattern: re.Pattern[bytes], text: bytes, at: int) -> int:
    """Where a pattern that always matches ends."""
    return pattern.match(text, at).end()  # type: ignore[union-attr]
