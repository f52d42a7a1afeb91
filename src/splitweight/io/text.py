"""Opening users' files as text."""

import lzma
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from xopen import xopen

from splitweight.errors import InputError

PathLike = str | os.PathLike[str]

# A byte that is not UTF-8 is carried along, since it does no harm in a comment.
ERRORS = "surrogateescape"
NOT_UTF8 = "is not UTF-8 text; save it as plain UTF-8"

_STRAY_BYTE = re.compile("[\0\udc80-\udcff]")


@contextmanager
def open_text(file: Any, source: object) -> Iterator[IO[str]]:
    """A path or binary stream of UTF-8, compressed or not. Errors call it `source`.

    Check what is taken from it with `is_text`.
    """
    try:
        with xopen(file, encoding="utf-8-sig", errors=ERRORS, threads=0) as text:
            yield text
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{source}: the file is damaged or cut short: {error}") from error
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from error


def read_text(path: PathLike, *, has_comments: bool = False) -> str:
    """The whole of a file. If it `has_comments`, the caller checks the rest with `is_text`."""
    with open_text(path, path) as file:
        text = file.read()
    if "\0" in text or not (has_comments or is_text(text)):
        raise InputError(f"{path}: this {NOT_UTF8}")
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty")
    return text


def is_text(text: str) -> bool:
    """Whether every byte behind this was UTF-8."""
    return not _STRAY_BYTE.search(text)
