"""A NEXUS file as commands, for trees, alignments and partitions alike."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from splitweight.errors import InputError
from splitweight.io.chunks import Chunk, Chunks
from splitweight.io.text import ERRORS
from splitweight.io.tokens import BOM, COMMENT, QUOTED, statement_end, without_comments
from splitweight.io.words import shortened

GAP = rf"(?>(?:\s|{BOM}|(?i:#nexus)|{COMMENT})*)"
WORD = rf"""{QUOTED}|[^\s'"=;]+"""

_HEADER = re.compile(rf"\s*(?i:#nexus)|{GAP}(?i:begin\s+\w+\s*;)")
_KEYWORD = re.compile(rf"{GAP}(#.*|\w*+)".encode())
_LIST_ITEM = re.compile(rf"{QUOTED}|[^\s,]+")
# How the commands that we use begin, for finding one behind stray text.
_START = re.compile(
    r"^[ \t]*+(?:translate|taxlabels|dimensions|format|matrix)\b"
    rf"|\b(?:u?tree|charset|charpartition)[ \t]++\*?[ \t]*+(?:{WORD})\s*+="
    r"|\bbegin\s++\w++\s*+\Z|^[ \t]*+end\s*+\Z".encode(),
    re.IGNORECASE | re.MULTILINE,
)
_NEVER_STRAY = ("begin", "tree", "utree", "translate", "taxlabels", "matrix")


class Command(NamedTuple):
    """A command's block and first word, in lower case, and where the rest of it is."""

    block: str
    keyword: str
    chunk: Chunk
    start: int
    stop: int  # at its semicolon, or at the end of a file that was cut short

    @property
    def place(self) -> str:
        return self.chunk.place(self.start)

    @property
    def is_whole(self) -> bool:
        return self.stop < len(self.chunk.text)

    def plain(self) -> bytes:
        """The rest, with spaces for its comments."""
        return without_comments(self.chunk.array, self.start, self.stop).tobytes()

    def text(self) -> str:
        return self.plain().decode(errors=ERRORS)


def is_nexus(text: str) -> bool:
    """Whether the text starts as NEXUS does."""
    return bool(_HEADER.match(text))


def items(text: str) -> list[str]:
    """The words between blanks and commas, with their quotes."""
    return _LIST_ITEM.findall(text)


def commands(chunks: Chunks) -> Iterator[Command]:
    """Every command. Text that is none is skipped with a note, and hides no command behind it.

    >>> text = "#NEXUS [a [nested] note] BEGIN sets; charset 'a;b' =[x]1-3;"
    >>> [(c.block, c.keyword, c.text()) for c in commands(Chunks(text, "file"))]
    [('sets', 'begin', ' sets'), ('sets', 'charset', " 'a;b' =   1-3")]
    """
    block = ""
    for chunk, is_last in chunks:
        while (found := _KEYWORD.match(chunk.text, chunk.used)) and found.start(1) < len(
            chunk.text
        ):
            first, start = found.span(1)
            keyword = chunk.decoded(first, start).lower()
            if keyword.startswith("#"):
                _skip(chunks, chunk, first, start)
                continue
            if (stop := statement_end(chunk.array, start)) < 0:
                if not is_last:
                    break
                if b";\n" in chunk.text[start:]:
                    raise InputError(f"{chunk.place(start)}: a comment or quote is never closed")
                stop = len(chunk.text)
            command = Command(block, keyword, chunk, start, stop)
            if keyword not in _NEVER_STRAY and (behind := _START.search(b"_" + command.plain())):
                _skip(chunks, chunk, first, start + behind.start() - 1)
                continue
            if keyword == "begin":
                if len(names := items(command.text())) > 1:
                    raise InputError(f"{command.place}: expected 'begin NAME;'")
                block = "".join(names).lower()
            elif keyword in ("end", "endblock"):
                block = ""
            chunk.used = min(stop + 1, len(chunk.text))
            yield command._replace(block=block)


def _skip(chunks: Chunks, chunk: Chunk, start: int, stop: int) -> None:
    stray = shortened(chunk.decoded(start, stop))
    chunks.note(chunk, start, f"skipped {stray}, which is no NEXUS command", kind="stray")
    chunk.used = stop
