"""What a label in a tree file means: a tree's name, or an edge's support."""

import csv
import re
from functools import lru_cache

from splitweight.io.names import unquoted

_NUMBER = r"-?\d*\.?\d+(?:[eE][-+]?\d+)?"
_NUMBERS = rf"((?:{_NUMBER}%?/)*{_NUMBER})%?"
_COMMENT = re.compile(r"\[.*?\]", re.DOTALL)
_AROUND_NAME = re.compile(r'^tree\s+(?=.*=)|(?:\[[^\[]*\] *)*"?$', re.IGNORECASE)
_AS_LABEL = re.compile(rf"(?:.*?/)??{_NUMBERS}")
_BARE_COMMENT = re.compile(rf"\[{_NUMBERS}\]")
_KEYED = re.compile(
    rf"[\[&,:;](?:posterior|prob|pp1?|bootstrap|bs|b|support|label)=\"?{_NUMBERS}", re.IGNORECASE
)


def row_name(columns: str, n_columns: int | None = None) -> str:
    """The name in the text before a tree: its columns, or the first few, joined by underscores.

    >>> [row_name(text) for text in ["chr1,100,200,", "tree COI = [&U] "]]
    ['chr1_100_200', 'COI']
    """
    columns = _AROUND_NAME.sub("", columns.replace("\n", " ")).rstrip(" =:")
    separator = columns[-1] if columns.endswith((",", ";")) else "\t"
    cells = next(csv.reader([columns], delimiter=separator), [])
    return "_".join(name for cell in cells[:n_columns] if (name := unquoted(cell)))


@lru_cache(maxsize=2**16)
def supports(label: str) -> tuple[float, ...]:
    """The supports in an inner node's label or comments.

    >>> [supports(label) for label in ["94.5/96", ":0.1[87]", "[&prob=0.9]", "Primates"]]
    [(94.5, 96.0), (87.0,), (0.9,), ()]
    """
    name = unquoted(_COMMENT.sub("", label).partition(":")[0])
    found = _AS_LABEL.fullmatch(name) or _KEYED.search(label) or _BARE_COMMENT.search(label)
    return tuple(float(part.rstrip("%")) for part in found[1].split("/")) if found else ()
