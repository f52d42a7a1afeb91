"""Reading Newick and NEXUS trees into a `TreeSet`."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from splitweight.errors import InputError, note
from splitweight.io.chunks import Chunks
from splitweight.io.filenames import Holds
from splitweight.io.names import taxon_name
from splitweight.io.nexus import is_nexus
from splitweight.io.sheets import is_workbook, workbook_text
from splitweight.io.text import NOT_UTF8, is_text, open_text
from splitweight.trees.edit import keep_taxa
from splitweight.trees.newick.block import Block
from splitweight.trees.newick.collect import Collector
from splitweight.trees.newick.nexus_trees import NexusScanner
from splitweight.trees.newick.rows import RowScanner
from splitweight.trees.options import ReadOptions
from splitweight.trees.sources import STANDARD_INPUT, Sources, TreeFile, find_files
from splitweight.trees.treeset import Origin, TreeSet, concatenate

Trees = TreeSet | str | Iterable[TreeSet] | Iterable[str]

_OTHER_FORMATS = {
    "a FASTA alignment": re.compile(r"\s*+>.*+\n\s*+(?!NA\n)[-?.*\w]"),
    "a PHYLIP alignment": re.compile(r"\s*+\d+[ \t]+\d+\s*\n[^(\n]{10,}+\n"),
    "XML": re.compile(r"\s*+<(?:\?xml|phyloxml|nex|beast|!|html)"),
    "JSON": re.compile(r"\s*+\{"),
}


class _Read(NamedTuple):
    """What one file had besides its trees."""

    stem: str
    n_trees: int
    columns: dict[str, list[str]]
    is_chain: bool


def read_trees(
    sources: Sources,
    *,
    burnin: float = 0,
    thin: int = 1,
    min_support: float | None = None,
    support_field: int | None = None,
    min_length: float | None = None,
    taxa: Iterable[str] | None = None,
    progress: bool = False,
) -> TreeSet:
    """Read Newick or NEXUS trees, or a table with a column of them, rooted as written.

    Whatever was not read as written is listed in the result's `notes` and warned of as an
    `InputWarning`. A row that says NA becomes an empty tree, so that numbering is kept.

    Parameters
    ----------
    sources : a file, a folder, "-" for standard input, or a list of them; may be compressed.
        A folder gives one tree for each locus or, with `burnin` or `thin`, its MCMC chains.
    burnin : trees to skip at the start of each file: a number, or a fraction if below 1
    thin : keep one tree in this many, starting with the first after the burn-in
    min_support : collapse edges with less support, in the files' own units (70, or 0.7)
    support_field : which number of a label such as 100/82/45 is the support, from 1
    min_length : collapse inner edges of this length or less
    taxa : keep only these taxa, after collapsing
    progress : show a count of trees on standard error if reading takes long
    """
    options = ReadOptions(burnin, thin, min_support, support_field, min_length)
    if taxa is not None:
        taxa = set(map(taxon_name, [taxa] if isinstance(taxa, str) else taxa))
        if len(taxa) < 2:
            raise InputError("taxa must list at least two names")
    files, notes = find_files(sources, options)
    collector, read = Collector(options, notes), []
    with tqdm(desc="Reading", unit=" trees", delay=2, leave=False, disable=not progress) as bar:
        for file in files:
            with _opened(file.path) as chunks:
                read.append(_read_file(collector, file, chunks, options, bar.update))
    trees = replace(collector.finish(), origin=_origin(read, burnin > 0 or thin > 1))
    for message in trees.notes:
        note(message)
    return trees if taxa is None else keep_taxa(trees, taxa)


def parse_trees(text: str, source: str = "the text") -> TreeSet:
    """The trees in a string, read as `read_trees` reads a file. Errors name `source`.

    >>> parse_trees("((a:1,b:1):1,(c:1,d:2):1);").taxa
    ('a', 'b', 'c', 'd')
    """
    options, chunks = ReadOptions(), Chunks(io.StringIO(text, newline=None), source)
    collector = Collector(options)
    read = _read_file(collector, TreeFile(STANDARD_INPUT), chunks, options, lambda _: None)
    trees = replace(collector.finish(), origin=_origin([read], False))
    for message in trees.notes:
        note(message)
    return trees


def as_trees(trees: Trees) -> TreeSet:
    """A `TreeSet` from a `TreeSet`, Newick text, or a list of either."""
    if isinstance(trees, TreeSet):
        return trees
    parts = list(trees) if isinstance(trees, Iterable) and not isinstance(trees, str) else [trees]
    if parts and all(isinstance(part, TreeSet) for part in parts):
        return concatenate(parts)  # type: ignore[arg-type]
    if all(isinstance(part, str) for part in parts) and "(" in (text := "\n".join(parts)):  # type: ignore[arg-type]
        return parse_trees(text)
    raise InputError("expected a TreeSet or Newick text; read files with read_trees")


def _read_file(
    collector: Collector,
    file: TreeFile,
    chunks: Chunks,
    options: ReadOptions,
    tick: Callable[[int], object],
) -> _Read:
    scanner, burnin, thin = _scanner(chunks), options.burnin, options.thin
    blocks: Iterable[Block] = scanner
    if 0 < burnin < 1:
        if file.path != STANDARD_INPUT and file.path.is_file():
            with _opened(file.path) as again:
                burnin *= sum(len(block.starts) for block in _scanner(again))
        else:  # a pipe can be read only once
            blocks = list(scanner)
            burnin *= sum(len(block.starts) for block in blocks)
    skip, notes = int(burnin + 1e-9), []
    if file.holds is Holds.CONSENSUS:
        blocks = list(blocks)
        notes = _drop_second_copy(blocks)

    given: list[str] = []
    rows: list[str] = []
    is_sample = file.holds is Holds.REPLICATES or ".t" in file.path.suffixes[-2:]
    for block in blocks:
        first = skip - len(given) if len(given) <= skip else (skip - len(given)) % thin
        collector.add(block, range(first, len(block.starts), thin), len(given))
        given += block.names
        rows += block.rows
        is_sample |= block.is_chain
        tick(len(block.starts))
    if is_sample and file.is_one_of_many_loci and len(given) > 1:
        raise file.samples_refused(len(given))
    if not given and file.in_folder and not chunks.first.text.strip():
        collector.add_failed()
        given = [""]
    _check(given, skip, chunks, scanner)
    names = _names(
        given, file.stem, names_are_loci=isinstance(scanner, RowScanner) and not is_sample
    )
    kept = slice(skip, None, thin)
    collector.end_file(chunks.source, names, kept, chunks.notes() + notes)
    columns = scanner.columns(rows[kept]) if isinstance(scanner, RowScanner) else {}
    is_chain = file.holds is not Holds.REPLICATES and (is_sample or file.holds is Holds.CHAIN)
    return _Read(file.stem, len(names[kept]), columns, is_chain)


def _origin(files: list[_Read], is_thinned: bool) -> Origin:
    def joined(title: str) -> NDArray[np.object_]:
        parts = (file.columns.get(title, [""] * file.n_trees) for file in files)
        return np.array([cell for part in parts for cell in part], object)

    titles = dict.fromkeys(title for file in files for title in file.columns)
    stems = np.array([file.stem for file in files], object).repeat([f.n_trees for f in files])
    is_chain = all(file.is_chain for file in files)
    return Origin(
        {t: joined(t) for t in titles}, stems if files[1:] else None, is_chain, is_thinned
    )


def _scanner(chunks: Chunks) -> NexusScanner | RowScanner:
    """The scanner for the format that this file starts in."""
    text = chunks.first.decoded(0, len(chunks.first.text))
    for kind, start in _OTHER_FORMATS.items():
        if start.match(text):
            raise InputError(f"{chunks.source} is {kind}, not Newick or NEXUS trees")
    return NexusScanner(chunks) if is_nexus(text) else RowScanner(chunks)


def _drop_second_copy(blocks: list[Block]) -> list[str]:
    """MrBayes's simple format has the consensus with its supports, and again without."""
    names = [name for block in blocks for name in block.names]
    if len(names) != 2 or names[0] != names[1] or not names[0].startswith("con_"):
        return []
    last = next(block for block in reversed(blocks) if block.names)
    del last.starts[-1], last.stops[-1], last.names[-1]
    return ["of the two copies of a MrBayes consensus, only the first was read"]


def _check(given: list[str], skip: int, chunks: Chunks, scanner: NexusScanner | RowScanner) -> None:
    source = chunks.source
    if not given:
        kind = "text without Newick or NEXUS trees" if chunks.first.text.strip() else "empty"
        if isinstance(scanner, NexusScanner):
            kind = f"a NEXUS {'alignment' if scanner.of_matrix else 'file'} without a whole tree"
        raise InputError(f"{source} is {kind}")
    if skip >= len(given):
        raise InputError(f"{source}: a burn-in of {skip:,} leaves none of its {len(given):,} trees")
    if not is_text("".join(given)):
        number = next(i for i, name in enumerate(given, 1) if not is_text(name))
        raise InputError(f"{source}, tree {number}: its name {NOT_UTF8}")


def _names(given: list[str], stem: str, names_are_loci: bool) -> list[str]:
    """A name for each tree of a file. Those of samples, such as `gen.0`, recur in every file."""
    if not stem:
        return [name or str(number) for number, name in enumerate(given, 1)]
    return [
        name if name and names_are_loci else f"{stem}:{name or number}" if given[1:] else stem
        for number, name in enumerate(given, 1)
    ]


@contextmanager
def _opened(path: Path) -> Iterator[Chunks]:
    is_piped = path == STANDARD_INPUT
    source = "standard input" if is_piped else str(path)
    if is_workbook(path):
        yield Chunks(io.StringIO(workbook_text(path)), source)
        return
    with open_text(sys.stdin.buffer if is_piped else path, source) as text:
        yield Chunks(text, source)
