"""Names and sequences from the text of FASTA and PHYLIP files, and from a NEXUS matrix."""

import re
from collections.abc import Callable, Iterable

from splitweight.errors import InputError
from splitweight.io.names import unquoted

Records = list[tuple[str, str]]
Splitter = Callable[[str], tuple[str, str]]

FASTA_START = re.compile(r"(\s*[;#].*\n)*\s*>")
PHYLIP_START = re.compile(r"\s*(\d+)[ \t]+(\d+).*")

_BLANKS = str.maketrans("", "", " \t\n\r\f\v\xa0")


def fasta_records(text: str) -> Records:
    records = []
    for entry in re.split(r"\n[ \t]*>", "\n" + text)[1:]:
        name, _, body = entry.partition("\n")
        if ";" in body or "#" in body:
            body = re.sub(r"(?m)^[;#].*", "", body)
        records.append((name.strip(), body.translate(_BLANKS)))
    return records


def phylip_records(text: str) -> Records:
    """PHYLIP does not say how it is laid out: take the layout that gives the stated size."""
    header, *lines = _lines(text)
    n_taxa, n_sites = map(int, re.findall(r"\d+", header)[:2])
    if more := sum(bool(re.fullmatch(r"\s*\d+\s+\d+\s*[IS]?\s*", line)) for line in lines):
        raise InputError(f"this file holds {more + 1:,} alignments; save each to a file of its own")
    layouts = (
        records
        for split in (_first_word, _ten_columns, _before_two_spaces)
        for records in (_interleaved(lines, n_taxa, split), _sequential(lines, n_sites, split))
    )
    return _fitting(layouts, n_taxa, n_sites)


def matrix_records(matrix: str, n_taxa: int | None, n_sites: int) -> Records:
    """The rows of a NEXUS matrix. In later blocks, the case of a name may differ."""

    def split(line: str) -> tuple[str, str]:
        name, rest = _first_word(line)
        return name, _one_letter_each(rest)

    def by_name(key: Callable[[str], str]) -> Records:
        rows: dict[str, tuple[str, list[str]]] = {}
        for name, rest in map(split, lines):
            rows.setdefault(key("_".join(name.split())), (name, []))[1].append(rest)
        return _joined(rows.values())

    lines = _lines(matrix)
    layouts = (
        by_name(key) if key else _sequential(lines, n_sites, split)
        for key in (str, None, str.casefold)
    )
    return _fitting(layouts, n_taxa, n_sites)  # type: ignore[arg-type]


def _fitting(layouts: Iterable[Records], n_taxa: int | None, n_sites: int) -> Records:
    """The first layout of the stated size. If there is none, the closest names the fault."""
    misfits = []
    for records in layouts:
        wrong = sum(len(sequence) != n_sites for _, sequence in records)
        if not (wrong := wrong + abs(len(records) - (n_taxa or len(records)))):
            return records
        misfits.append((wrong, _wrong_size(records, n_taxa or len(records), n_sites)))
    raise min(misfits, key=lambda misfit: misfit[0])[1]


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line and not line.isspace()]


def _first_word(line: str) -> tuple[str, str]:
    name = re.match(r"""\s*('(?:[^']|'')*'|"[^"]*"|\S*)""", line)
    assert name
    return unquoted(name[1]), line[name.end() :]


def _ten_columns(line: str) -> tuple[str, str]:
    return line[:10].strip(), line[10:]


def _before_two_spaces(line: str) -> tuple[str, str]:
    name, *rest = re.split(r"  |\t", line.strip(), maxsplit=1)
    return name, "".join(rest)


def _one_letter_each(text: str) -> str:
    """Without blanks, and with N for a choice of bases such as {AG}."""
    if "{" in text or "(" in text:
        text = re.sub(r"[{(][^{}()]*[})]", "N", text)
    return text.translate(_BLANKS)


def _interleaved(lines: list[str], n_taxa: int, split: Splitter) -> Records:
    rows = [(name, [rest]) for name, rest in map(split, lines[:n_taxa])]
    for i, line in enumerate(lines[n_taxa:] if rows else []):
        name, pieces = rows[i % n_taxa]
        again, rest = split(line)
        pieces.append(rest if again == name else line)
    return _joined(rows)


def _sequential(lines: list[str], n_sites: int, split: Splitter) -> Records:
    rows: list[tuple[str, list[str]]] = []
    length = n_sites
    for line in lines:
        if length >= n_sites:
            name, line = split(line)
            rows.append((name, []))
            length = 0
        rows[-1][1].append(_one_letter_each(line))
        length += len(rows[-1][1][-1])
    return _joined(rows)


def _joined(rows: Iterable[tuple[str, list[str]]]) -> Records:
    return [(name, "".join(pieces).translate(_BLANKS)) for name, pieces in rows]


def _wrong_size(records: Records, n_taxa: int, n_sites: int) -> InputError:
    found = f"the file has {len(records):,} sequences"
    for name, sequence in records:
        if len(sequence) != n_sites:
            found = f"sequence {name[:60]!r} has length {len(sequence):,}"
            if len(records) < n_taxa and len(sequence) == 2 * n_sites:
                found = f"duplicate name {name!r}"
            break
    return InputError(f"the header promises {n_taxa:,} sequences of {n_sites:,} sites, but {found}")
