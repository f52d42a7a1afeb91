"""The names of taxa: their one spelling, and lists of them."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from splitweight.io.words import counted, listed

_REVERSED = "_R_"  # MAFFT's mark on a sequence that it turned round


def unquoted(label: str) -> str:
    """A label without the spaces and quotes around it.

    >>> unquoted("'Darwin''s finch'")
    "Darwin's finch"
    """
    label = label.strip()
    if len(label) > 1 and label[0] == label[-1] and label[0] in "'\"":
        return label[1:-1].replace(2 * label[0], label[0]).replace("\n", "")
    return label


@lru_cache(maxsize=2**16)
def taxon_name(label: str) -> str:
    """The one spelling: no quotes or invisible characters, `_` for spaces, composed accents.

    >>> taxon_name("'Homo sapiens'"), taxon_name("_R_Pan")
    ('Homo_sapiens', 'Pan')
    """
    name = "_".join(unquoted(_visible(label)).split())
    return unicodedata.normalize("NFC", name.removeprefix(_REVERSED))


def spelling_notes(labels: Iterable[str], taxa: Iterable[str]) -> Iterator[str]:
    """Notes on the labels that `taxon_name` mended, and on the taxa that may be one."""
    mended = sorted(
        f"{unquoted(label)!r} as {taxon_name(label)}"
        for label in set(labels)
        if _visible(label) != label or unquoted(label).startswith(_REVERSED)
    )
    if mended:
        yield f"read without MAFFT's {_REVERSED} or invisible characters: {listed(mended)}"
    alike = defaultdict(list)
    for name in sorted(taxa):
        folded = unicodedata.normalize("NFKC", name).casefold()
        # A mark between two digits matters: 1_12 is not 11_2.
        alike[re.sub(r"(?<!\d)[\W_]|[\W_](?!\d)", "", folded)].append(name)
    if names := [name for group in alike.values() if group[1:] for name in group]:
        yield (
            f"kept apart {counted(len(names), 'taxon name')} ({listed(names, 6)}) "
            "that differ only in case or punctuation"
        )


def joined(names: Iterable[str]) -> str:
    """Names with commas between them, as a row of CSV.

    >>> joined(["a,b", "c"]), parted('"a,b", c')
    ('"a,b",c', ['a,b', 'c'])
    """
    return ",".join(map(in_list, names))


def in_list(name: str) -> str:
    """One name as `joined` writes it."""
    return '"' + name.replace('"', '""') + '"' if "," in name or name.startswith('"') else name


def parted(text: str) -> list[str]:
    """The names that `joined` put together."""
    cells = next(csv.reader([text.replace("\n", ",")], skipinitialspace=True), [])
    return [name for cell in cells if (name := cell.strip())]


def _visible(text: str) -> str:
    return text if text.isascii() else "".join(c for c in text if unicodedata.category(c) != "Cf")
