"""Partition files: NEXUS sets, RAxML's `DNA, name = 1-300\\3`, and PartitionFinder's schemes."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from splitweight.errors import InputError, note, unknown_name
from splitweight.io.chunks import Chunks
from splitweight.io.filenames import locus_name
from splitweight.io.names import unquoted
from splitweight.io.nexus import WORD, Command, commands, is_nexus, items
from splitweight.io.text import PathLike, read_text

Sites = NDArray[np.int64]
Charsets = dict[str, Sites]
Definitions = Sequence[tuple[str, str]]  # a NEXUS keyword, and the rest of its command
Spans = Mapping[str, range]  # the sites of each alignment, were all laid end to end

_RANGE = r"(\d+)(?:\s*[-\u2013]\s*(\d+|\.))?(?:\s*[\\/]\s*(\d+))?(?![^\s,])"
_ITEM = re.compile(rf"{_RANGE}|('[^']*'|[^\s,]+)")
_DEFINITION = re.compile(r"(?s)\s*\*?\s*('[^']*'|[^\s'=(]+)\s*(\([^)]*\))?\s*=(.*)")
_FILE_AND_TYPE = re.compile(
    r"(?is)\s*(?:('[^']*'|[^\s']+)\s*:)?\s*(?:(?:DNA|NT|CODON\d*)\s*,)?(.*)"
)
# In PartitionFinder's best_scheme.txt and its config, the one part that defines the subsets.
_IN_PARTITIONFINDER = (
    re.compile(r"(?ms)^RaxML-style partition definitions$.*?^(DNA, .*?)(?:\n\s*\n|\Z)"),
    re.compile(r"(?ms)^\[data_blocks\](.*?)(?:^\[|\Z)"),
)


def definitions_among(all_commands: Iterable[Command]) -> Definitions:
    """The commands that define subsets or choose among them."""
    keywords = "charset", "charpartition", "partition", "set"
    return [(each.keyword, each.text()) for each in all_commands if each.keyword in keywords]


def read_definitions(path: PathLike) -> Definitions:
    """Those of a partition file of any kind."""
    text = read_text(path, has_comments=True)
    for pattern in _IN_PARTITIONFINDER:
        text = found[1] if (found := pattern.search(text)) else text
    if not is_nexus(text) and not re.search(r"(?im)(^|;)[ \t]*char(set|partition)\s", text):
        return _raxml(text, path)
    definitions = definitions_among(commands(chunks := Chunks(text, str(path))))
    for message in chunks.notes():
        note(message)
    return definitions


def subsets_of(definitions: Definitions, spans: Spans, only: Sequence[str] = ()) -> Charsets:
    """The sites, counted from 0, of each subset or of those named in `only`.

    The subsets are the parts of the partition that MrBayes's `set` chooses. Else they are the
    charsets or, if these overlap or there are none, the parts of the last partition.
    """
    sets = _Sets(definitions, spans)
    if only:
        known = {name: sites for parts in sets.partitions.values() for name, sites in parts.items()}
        known |= sets.charsets
        for name in only:
            if name not in known:
                raise unknown_name("subset", name, known)
        subsets = {name: known[name] for name in only}
    elif not (subsets := sets.chosen):
        subsets = sets.charsets
        divisions = [parts for parts in sets.partitions.values() if len(parts) > 1]
        if divisions and (not subsets or _overlap(subsets, sets.n_sites)):
            subsets = divisions[-1]
    if overlap := _overlap(subsets, sets.n_sites):
        raise InputError(f"{overlap}; name subsets that share no site with --subset")
    return subsets


def _raxml(text: str, path: PathLike) -> Definitions:
    definitions = []
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := re.sub(r"(^|\s)#.*", "", line).strip()):
            continue
        model_and_name, equals, ranges = line.rpartition("=")
        name = re.sub(r"^([^,{]|\{[^}]*\})*,", "", model_and_name).strip().replace("'", "")
        if not equals or not name:
            expected = "expected 'DNA, name = 1-100'"
            raise InputError(f"{path}: line {number}: {expected}, found {line[:40]!r}")
        definitions.append(("charset", f"'{name}' = {ranges.rstrip(';')}"))
    return definitions


class _Sets:
    """The charsets and partitions that some definitions make."""

    def __init__(self, definitions: Definitions, spans: Spans) -> None:
        self._spans = spans
        self.n_sites = sum(map(len, spans.values()))
        self.charsets: Charsets = {}
        self.partitions: dict[str, Charsets] = {}
        self.chosen: Charsets = {}
        for keyword, rest in definitions:
            if keyword == "set":
                for name in re.findall(rf"(?i)\bpartition\s*=\s*({WORD})", rest):
                    self._choose(unquoted(name).lower())
                continue
            if not (found := _DEFINITION.fullmatch(rest)):
                raise InputError(f"expected '{keyword} name = ...', found {rest.strip()[:40]!r}")
            name, form, value = unquoted(found[1]), (found[2] or "").lower(), found[3]
            if keyword != "charset":
                parts = self._vector(name, value) if "vector" in form else self._parts(value)
                self.partitions[name.lower()] = parts
            elif "vector" in form:
                self.charsets[name] = self._vector(name, value).get("1", np.arange(0))
            else:
                self._define(self.charsets, name, value)

    def _choose(self, name: str) -> None:
        """MrBayes also numbers the partitions, from 1 for its own default."""
        known = {"default": Charsets()} | self.partitions
        known |= {str(number): parts for number, parts in enumerate(known.values(), 1)} | known
        if name not in known:
            raise unknown_name("partition", name, self.partitions)
        self.chosen = known[name]

    def _parts(self, value: str) -> Charsets:
        parts: Charsets = {}
        value = re.sub(r"\{[^}]*\}", "", value)
        if not re.search(",.*:", value, re.DOTALL):  # MrBayes puts the number of parts first
            value = re.sub(r"^\s*\d+\s*:", "", value)
        for part in value.split(","):
            label, _, ranges = (piece.strip() for piece in part.rpartition(":"))
            # Before the name of one charset, the label is a model.
            is_named = self._charset(ranges) is not None or not label
            name = ranges if is_named or (label in parts and not ranges[:1].isdigit()) else label
            self._define(parts, unquoted(" ".join(name.split())), ranges)
        return parts

    def _vector(self, name: str, value: str) -> Charsets:
        """A label for each site, with or without blanks between them."""
        labels = items(value) if len(items(value)) == self.n_sites else [*"".join(value.split())]
        if len(labels) != self.n_sites:
            raise InputError(f"the vector {name!r} needs a value for each of {self.n_sites} sites")
        each = np.array(labels)
        return {unquoted(label): np.flatnonzero(each == label) for label in dict.fromkeys(labels)}

    def _define(self, subsets: Charsets, name: str, value: str) -> None:
        if name in subsets:
            raise InputError(f"subset {name!r} is defined twice")
        file, ranges = _FILE_AND_TYPE.fullmatch(value).groups()  # type: ignore[union-attr]
        pieces = [self._sites(name, item, file, subsets) for item in _ITEM.finditer(ranges)]
        if not sum(map(len, pieces)):
            raise InputError(f"subset {name!r} has no sites")
        subsets[name] = np.unique(np.concatenate(pieces))

    def _sites(self, name: str, item: re.Match[str], file: str | None, earlier: Charsets) -> Sites:
        first, last, step, word = item.groups()
        if word and (named := self._charset(word)) is not None:
            return named
        span = self._span(name, file)
        if word and word.lower() in ("all", "*"):
            return np.array(span)
        if word and word.lower() == "remainder":
            return np.setdiff1d(span, np.concatenate([np.arange(0), *earlier.values()]))
        if word:
            raise InputError(f"subset {name!r}: {word!r} is not a range of sites or a charset")
        start, stop = int(first), len(span) if last == "." else int(last or first)
        if not 1 <= start <= stop <= len(span) or int(step or 1) == 0:
            raise InputError(
                f"subset {name!r}: {item[0]} is not a range within the alignment's sites, "
                f"1-{len(span)}"
            )
        return span.start + np.arange(start - 1, stop, min(int(step or 1), len(span)))

    def _charset(self, word: str) -> Sites | None:
        wanted = unquoted(word).lower()
        return next(
            (sites for name, sites in self.charsets.items() if name.lower() == wanted), None
        )

    def _span(self, name: str, file: str | None) -> range:
        """IQ-TREE's charsets may name their alignments."""
        if file is None and len(self._spans) > 1:
            raise InputError(
                f"a partition file cuts one alignment, unless each subset names its own, but "
                f"{len(self._spans)} were given and {name!r} names none"
            )
        locus = locus_name(unquoted(file)) if file else next(iter(self._spans))
        if locus not in self._spans:
            raise InputError(f"subset {name!r} is part of {file}; give that alignment too")
        return self._spans[locus]


def _overlap(subsets: Charsets, n_sites: int) -> str | None:
    owner = np.full(n_sites, -1)
    for i, (name, sites) in enumerate(subsets.items()):
        taken = sites[owner[sites] >= 0]
        if len(taken):
            other = list(subsets)[owner[taken[0]]]
            return f"subsets {other!r} and {name!r} overlap at site {taken[0] + 1}"
        owner[sites] = i
    return None
