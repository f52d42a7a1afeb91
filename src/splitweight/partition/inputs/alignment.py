"""Alignments of DNA or protein, read and checked."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from splitweight.errors import InputError, errors_at, note
from splitweight.io.alignments import FASTA_START, PHYLIP_START, fasta_records, phylip_records
from splitweight.io.chunks import Chunks
from splitweight.io.names import taxon_name
from splitweight.io.nexus import commands, is_nexus
from splitweight.io.nexus_matrix import describes_matrix, read_matrix
from splitweight.io.text import NOT_UTF8, PathLike, is_text, read_text
from splitweight.partition.inputs.charsets import Definitions, definitions_among

SYMBOLS = b"ACGTRYSWKMBDHVNX-?.="
_ONLY_IN_PROTEIN = b"EFILPQ"
# MACSE marks a frameshift with !, and some programs a stop or a deletion with *.
_SPELLINGS = bytes.maketrans(b"~!*", b"-??")
_DNA = "DNA|RNA|NUC"
_DOT, _DITTO = b".="


@dataclass(frozen=True, eq=False)
class Alignment:
    """Aligned sequences.

    Attributes
    ----------
    taxa : the names, in the order given
    characters : taxa by sites, as upper-case ASCII with T for U in DNA
    definitions : of the file's own subsets
    not_dna : the sites of a mixed matrix that hold other data, and here `?`
    is_protein : whether the letters are amino acids
    """

    taxa: tuple[str, ...]
    characters: NDArray[np.uint8]
    definitions: Definitions = ()
    not_dna: Sequence[int] = ()
    is_protein: bool = False

    @property
    def n_sites(self) -> int:
        return self.characters.shape[1]

    def sequences(self) -> dict[str, str]:
        """Each taxon's sequence as text."""
        rows = zip(self.taxa, self.characters, strict=True)
        return {name: row.tobytes().decode() for name, row in rows}


def read_alignment(path: PathLike) -> Alignment:
    """Read a FASTA, PHYLIP or NEXUS file, which may be compressed."""
    return parse_alignment(read_text(path, has_comments=True), str(path))


def parse_alignment(text: str, source: str = "alignment") -> Alignment:
    """Read FASTA, PHYLIP or NEXUS text. Errors name `source`.

    >>> parse_alignment("2 4\\nx acgu\\ny AC-T\\n").sequences()
    {'x': 'ACGT', 'y': 'AC-T'}
    """
    if is_nexus(text):
        return _of_nexus(Chunks(text, source))
    with errors_at(source):
        records = fasta_records(text) if FASTA_START.match(text) else _phylip(text)
    return alignment_of(records, source)


def _phylip(text: str) -> list[tuple[str, str]]:
    if not PHYLIP_START.match(text):
        start = text.lstrip()[:30].splitlines()[0]
        kind = "a tree file, not an" if start.startswith("(") else "not a FASTA, PHYLIP or NEXUS"
        raise InputError(f"this is {kind} alignment: it starts with {start!r}")
    return phylip_records(text)


def _of_nexus(chunks: Chunks) -> Alignment:
    found = list(commands(chunks))
    for message in chunks.notes():
        note(message)
    with errors_at(chunks.source):
        records, datatype = read_matrix([*filter(describes_matrix, found)])
        if not re.match(f"{_DNA}|MIXED|PROTEIN", datatype):
            raise InputError(f"this is {datatype.lower()} data; the test needs DNA or protein")
    not_dna: list[int] = []
    for kind, first, last in re.findall(r"(\w+)\s*:\s*(\d+)(?:\s*-\s*(\d+))?", datatype):
        if not re.match(_DNA, kind):
            start, stop = int(first) - 1, min(int(last or first), len(records[0][1]))
            records = [(n, row[:start] + "?" * (stop - start) + row[stop:]) for n, row in records]
            not_dna += range(start, stop)
    alignment = alignment_of(records, chunks.source, is_protein=datatype == "PROTEIN")
    return replace(alignment, definitions=definitions_among(found), not_dna=not_dna)


def alignment_of(
    records: Iterable[tuple[str, str]], source: str = "alignment", *, is_protein: bool = False
) -> Alignment:
    """Check pairs of a name and a sequence, and make them an alignment. Protein is recognised."""
    records = list(records)
    if not any(sequence for _, sequence in records):
        raise InputError(f"{source}: there are no sequences")
    taxa = tuple(name for name, _ in records)
    if "" in taxa:
        raise InputError(f"{source}: sequence {taxa.index('') + 1} has no name")
    if not is_text("".join(taxa)):
        raise InputError(f"{source}: the name of a sequence {NOT_UTF8}")
    name, copies = Counter(map(taxon_name, taxa)).most_common(1)[0]
    if copies > 1:
        raise InputError(f"{source}: duplicate name {name!r}, given to {copies} sequences")

    n_sites = Counter(len(sequence) for _, sequence in records).most_common(1)[0][0]
    is_protein = is_protein or _looks_like_protein([sequence for _, sequence in records])
    rows = [_checked(name, sequence, source, is_protein) for name, sequence in records]
    for name, row in zip(taxa, rows, strict=True):
        if len(row) != n_sites:
            raise InputError(
                f"{source}: unequal lengths: sequence {name!r} has {len(row):,} sites and others "
                f"have {n_sites:,}; the sequences must be aligned"
            )
    characters = np.stack([np.frombuffer(row, np.uint8) for row in rows])
    if any(_DOT in row or _DITTO in row for row in rows):
        _fill_in(characters)
    return Alignment(taxa, characters, is_protein=is_protein)


def _looks_like_protein(sequences: list[str]) -> bool:
    """Whether a tenth of the letters can only be amino acids. In real proteins a third are."""
    sample = "".join(row[:: 1 + len(row) // 1000] for row in sequences).encode(errors="replace")
    letters = sample.upper().translate(None, b"-?.X")
    return len(letters.translate(None, _ONLY_IN_PROTEIN)) < 0.9 * len(letters)


def _checked(name: str, sequence: str, source: str, is_protein: bool) -> bytes:
    if not sequence.isascii() and not is_text(sequence):
        raise InputError(f"{source}: sequence {name!r} {NOT_UTF8}")
    row = sequence.encode().upper().translate(_SPELLINGS)
    row = row if is_protein else row.replace(b"U", b"T")
    strangers = row.translate(None, SYMBOLS + (_ONLY_IN_PROTEIN + b"JOUZ") * is_protein)
    if not strangers:
        return row
    site = row.index(strangers[:1])
    raise InputError(
        f"{source}: sequence {name!r} has {sequence[site]!r} at site {site + 1:,}, "
        f"which is not a {'protein' if is_protein else 'DNA'} symbol"
    )


def _fill_in(characters: NDArray[np.uint8]) -> None:
    """Spell out marks for "as in the first sequence".

    Some programs write a dot for that, others for a gap. It is a gap if the first sequence has
    one, or if the others mostly spell out their matches.
    """
    first, others = characters[0], characters[1:]
    spelled = np.count_nonzero((others == first) & ~np.isin(first, list(b"NX-?")))
    dots_are_gaps = _DOT in first or spelled > np.count_nonzero(others == _DOT)
    for row in characters:
        np.copyto(row, ord("-") if dots_are_gaps else first, where=row == _DOT)
        np.copyto(row, first, where=row == _DITTO)
