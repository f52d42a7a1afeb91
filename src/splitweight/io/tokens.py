"""What Newick and NEXUS share, compiled: comments, quotes and the semicolon that ends a statement.

Every text here is the array of a `Chunk`.
"""

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel

Text = NDArray[np.uint8]

OPEN, CLOSE, COMMA, COLON, SEMICOLON, OPEN_COMMENT, CLOSE_COMMENT = b"(),:;[]"
SPACE, NEWLINE, QUOTE, DOUBLE_QUOTE, EQUALS = b" \n'\"="
ENDS_WORD = np.array([byte < SPACE or byte in b"(),:;[]" for byte in range(256)])

# The same as patterns. Groups are atomic, as possessive ones misbehave before Python 3.11.5.
COMMENT = r"\[(?>(?:[^\[\]]++|\[[^\[\]]*+\])*)\]"
QUOTED = r"""'(?>(?:[^'\n]|'')*)'|"[^"\n]*+\""""
BOM = "\ufeff"  # in mid-file after `cat`


@kernel
def statement_end(text: Text, at: int) -> int:
    """Where the next semicolon outside quotes and comments is, or -1."""
    while 0 <= at < len(text):
        if text[np.uint64(at)] == SEMICOLON:
            return at
        at = _token_end(text, at)
    return -1


@kernel
def without_comments(text: Text, start: int, stop: int) -> Text:
    """A stretch with spaces in place of its comments, so that all else stays where it is."""
    plain = np.empty(stop - start, np.uint8)
    at = start
    while at < stop:
        end = _token_end(text, at)
        end = stop if end < 0 else min(end, stop)
        for place in range(at, end):
            plain[place - start] = SPACE if text[at] == OPEN_COMMENT else text[place]
        at = end
    return plain


@inner_kernel
def comment_end(text: Text, at: int, stop: int) -> int:
    """Just past the comment that opens here, or -1. Comments nest."""
    depth = 0
    for place in range(at, stop):
        byte = text[np.uint64(place)]
        if byte == OPEN_COMMENT:
            depth += 1
        elif byte == CLOSE_COMMENT:
            depth -= 1
            if depth == 0:
                return place + 1
    return -1


@inner_kernel
def quote_end(text: Text, at: int) -> int:
    """Just past the quote that closes this one, or past the line if none does.

    An editor may have wrapped the name, so the next line can close it.
    """
    end = _quote_or_line_end(text, at + 1, text[at])
    if text[end - 1] != NEWLINE or end == len(text):
        return end
    for place in range(at, end):
        if text[place] == SEMICOLON:
            return end
    wrapped = _quote_or_line_end(text, end, text[at])
    closes = text[wrapped - 1] != NEWLINE and (ENDS_WORD[text[wrapped]] or text[wrapped] == SPACE)
    return wrapped if closes else end


@inner_kernel
def _quote_or_line_end(text: Text, at: int, quote: int) -> int:
    while text[at] != NEWLINE and not (text[at] == quote and text[at + 1] != quote):
        at += 1 + (text[at] == quote)
    return at + 1


@inner_kernel
def _token_end(text: Text, at: int) -> int:
    """Past the comment, quoted word or single byte here; -1 if a comment never ends."""
    byte = text[np.uint64(at)]
    if byte == OPEN_COMMENT:
        return comment_end(text, at, len(text))
    if byte in (QUOTE, DOUBLE_QUOTE) and (
        at == 0 or ENDS_WORD[text[at - 1]] or text[at - 1] in (SPACE, EQUALS)
    ):
        return quote_end(text, at)
    return at + 1
