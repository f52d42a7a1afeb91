"""A long text as chunks of whole lines, in bytes, which is how compiled code reads it."""

from collections import Counter
from collections.abc import Iterator
from typing import IO

import numpy as np

from splitweight.errors import InputError
from splitweight.io.text import ERRORS, NOT_UTF8

CHUNK_SIZE = 2**20
MAX_STATEMENT_BYTES = 2**28


class Chunk:
    """Whole lines of a file, the last of which ends with a newline too."""

    def __init__(self, text: str, source: str, first_line: int = 1, before: bytes = b"") -> None:
        if "\0" in text:
            raise InputError(f"{source}: this {NOT_UTF8}")
        ending = b"\n" if text and not text.endswith("\n") else b""
        self.text = before + text.encode(errors=ERRORS) + ending
        self.array = np.frombuffer(self.text, np.uint8)
        self.source, self.first_line = source, first_line
        self.used = 0  # what follows is unfinished, and starts the next chunk

    def decoded(self, start: int, stop: int) -> str:
        return self.text[start:stop].decode(errors=ERRORS)

    def line(self, at: int) -> int:
        return self.first_line + self.text.count(b"\n", 0, min(at, len(self.text) - 1))

    def place(self, at: int) -> str:
        return f"{self.source}, line {self.line(at)}"


class Chunks:
    """Iterates once over a text, and keeps its reader's notes on what was passed over."""

    def __init__(self, text: IO[str] | str, source: str) -> None:
        self.source = source
        self._stream = None if isinstance(text, str) else text
        self.first = Chunk(text if isinstance(text, str) else self._read(CHUNK_SIZE), source)
        self._notes: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def __iter__(self) -> Iterator[tuple[Chunk, bool]]:
        """Each chunk, and whether nothing can follow it. Set its `used` before the next."""
        chunk, is_last = self.first, self._stream is None
        while chunk.text:
            yield chunk, is_last
            if is_last:
                return
            rest = chunk.text[chunk.used :]
            # Reading more for a long statement keeps the time linear.
            more = self._read(max(CHUNK_SIZE, len(rest)))
            chunk = Chunk(more, self.source, chunk.line(chunk.used) + (not rest), rest)
            is_last = not more

    def note(self, chunk: Chunk, at: int, message: str, *, kind: str = "") -> None:
        """Of each kind the first is told, and the others are counted."""
        if (kind := kind or message) not in self._notes:
            self._notes[kind] = f"{chunk.place(at)}: {message}"
        self._counts[kind] += 1

    def notes(self) -> list[str]:
        return [
            note + (f", and likewise {more:,} more" if (more := self._counts[kind] - 1) else "")
            for kind, note in self._notes.items()
        ]

    def _read(self, size: int) -> str:
        assert self._stream
        text, last_line = self._stream.read(size), self._stream.readline(MAX_STATEMENT_BYTES)
        if max(size, len(last_line)) >= MAX_STATEMENT_BYTES:
            limit = f"{MAX_STATEMENT_BYTES >> 20} MiB"
            raise InputError(f"{self.source} has a line or tree past the limit of {limit}")
        return text + last_line
