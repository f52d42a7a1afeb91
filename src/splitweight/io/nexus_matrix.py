"""The characters of a NEXUS file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from splitweight.errors import InputError
from splitweight.io.alignments import Records, matrix_records
from splitweight.io.names import unquoted
from splitweight.io.nexus import Command
from splitweight.io.tokens import QUOTED

# A DISTANCES block has a matrix too.
_BLOCKS = ("data", "characters", "")
_KEYWORDS = ("dimensions", "format", "matrix")
_SETTING = re.compile(rf"(\w+)(?:\s*=\s*(\w+\s*\([^)]*\)|{QUOTED}|\S*))?")
_MARKS = {"GAP": "-", "MISSING": "?", "MATCHCHAR": "="}


class Matrix(NamedTuple):
    """Rows in upper case, with `-` for a gap, `?` for missing and `=` for a match."""

    records: Records
    datatype: str


def describes_matrix(command: Command) -> bool:
    """Whether `read_matrix` needs this command."""
    return command.keyword in _KEYWORDS and command.block in (*_BLOCKS, "taxa")


def read_matrix(commands: Sequence[Command]) -> Matrix:
    """The one matrix among these commands."""
    matrices = [i for i, command in enumerate(commands) if command.keyword == "matrix"]
    if not matrices:
        raise InputError("this NEXUS file has no MATRIX of sequences")
    if len(matrices) > 1:
        raise InputError(f"this NEXUS file has {len(matrices)} matrices; save one to a file")
    header = " ".join(command.text() for command in commands[: matrices[0]]).upper()
    settings = {key: unquoted(value) for key, value in _SETTING.findall(header)}
    for layout in "TRANSPOSE", "NOLABELS":
        if settings.get(layout, "NO") != "NO":
            raise InputError(f"a matrix in {layout} form cannot be read; save it as FASTA")
    if not settings.get("NCHAR", "").isdecimal():
        raise InputError("DIMENSIONS does not give NCHAR, the number of sites")
    marks = {}
    for key in sorted(_MARKS.keys() & settings.keys()):
        if len(settings[key]) != 1 or settings[key] in "ACGT":
            raise InputError(f"FORMAT must give {key} one symbol that is no base, as in {key}=?")
        marks[ord(settings[key])] = _MARKS[key]

    n_taxa = int(settings["NTAX"]) if settings.get("NTAX", "").isdecimal() else None
    records = matrix_records(commands[matrices[0]].text(), n_taxa, int(settings["NCHAR"]))
    rows = [(name, sequence.upper().translate(marks)) for name, sequence in records]
    return Matrix(rows, settings.get("DATATYPE", "DNA"))
