"""From what a user gives to named subsets over one list of taxa."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import TypeGuard

import numpy as np
from tqdm import tqdm

from splitweight.errors import InputError, errors_at, note, unknown_name
from splitweight.io.filenames import is_alignment_name, locus_name
from splitweight.io.names import spelling_notes, taxon_name
from splitweight.io.text import PathLike
from splitweight.io.words import listed
from splitweight.partition.inputs.alignment import Alignment, alignment_of, read_alignment
from splitweight.partition.inputs.charsets import Definitions, read_definitions, subsets_of
from splitweight.partition.inputs.groups import read_groups
from splitweight.partition.logdet import Bases, encode

Source = PathLike | Alignment | Mapping[str, str]

MAX_TAXA = 2000


@dataclass(frozen=True, eq=False)
class Subsets:
    """The taxa, sorted, and the loci of each subset. Without groups a subset is one locus."""

    taxa: tuple[str, ...]
    loci: dict[str, list[Bases]]


def load_subsets(
    sources: Sequence[Source],
    *,
    partitions: PathLike | None = None,
    groups: PathLike | None = None,
    only: Sequence[str] = (),
    wanted: Sequence[str] | None = None,
    whole: bool = False,
    progress: bool = False,
) -> Subsets:
    """Read the alignments, cut one by `partitions`, and gather the loci by `groups`.

    A single NEXUS file is its own partition file, unless it is wanted `whole`. `wanted` are the
    taxa to keep.
    """
    sources = expand_folders(sources)
    if not sources:
        raise InputError("no alignment was given")
    names = _names(sources)
    reading = tqdm(sources, "Reading", unit=" files", delay=2, disable=not progress, leave=False)
    alignments = list(map(_alignment, reading, names))
    kinds = {each.is_protein: name for each, name in zip(alignments, names, strict=True)}
    if len(kinds) > 1:
        raise InputError(f"{kinds[True]} is protein and {kinds[False]} is DNA; give only one kind")
    own = alignments[0].definitions if len(sources) == 1 and not whole else ()
    definitions = read_definitions(partitions) if partitions else own
    not_dna = alignments[0].not_dna
    taxa, parts = _on_all_taxa(alignments)
    del alignments  # they are as large as their bases
    if wanted is not None:
        for name in sorted({*map(taxon_name, wanted)} - set(taxa)):
            raise unknown_name("taxon", name, taxa)
        kept = np.isin(taxa, [*map(taxon_name, wanted)])
        taxa, parts = tuple(compress(taxa, kept)), [bases.compress(kept, axis=1) for bases in parts]
    loci = dict(zip(names, parts, strict=True))
    if partitions or definitions:
        with errors_at(partitions or sources[0]):
            loci = _cut(loci, definitions, not_dna, () if groups else only)
    members = read_groups(groups, list(loci)) if groups else {name: [name] for name in loci}
    for name in only:
        if name not in members:
            raise unknown_name("subset", name, members)
    return Subsets(taxa, {name: [loci[m] for m in members[name]] for name in only or members})


def _cut(
    loci: dict[str, Bases], definitions: Definitions, not_dna: Sequence[int], only: Sequence[str]
) -> dict[str, Bases]:
    ends = np.cumsum([len(bases) for bases in loci.values()]).tolist()
    spans = {name: range(end - len(loci[name]), end) for name, end in zip(loci, ends, strict=True)}
    subsets = subsets_of(definitions, spans, only)
    if others := [name for name, sites in subsets.items() if np.isin(sites, not_dna).all()]:
        if only:
            raise InputError(f"subset {others[0]!r} is not DNA")
        note(f"left out, as they are not DNA: {listed(others)}")
    bases = np.concatenate(list(loci.values())) if len(loci) > 1 else next(iter(loci.values()))
    return {name: bases[sites] for name, sites in subsets.items() if name not in others}


def expand_folders(sources: Sequence[Source]) -> list[Source]:
    """The sources, with each folder replaced by the alignment files in it."""
    expanded: list[Source] = []
    for source in sources:
        if _is_path(source) and Path(source).is_dir():
            files = [
                path for path in sorted(Path(source).iterdir()) if is_alignment_name(path.name)
            ]
            files = [path for path in files if path.is_file()]
            if not files:
                raise InputError(f"{source}: this folder has no .fasta, .phy or .nex files")
            expanded += files
        else:
            expanded.append(source)
    return expanded


def _is_path(source: Source) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def _names(sources: Sequence[Source]) -> list[str]:
    """Files go by their locus name, or by their path where that is not enough."""
    given = [
        str(source) if _is_path(source) else f"alignment {i}" for i, source in enumerate(sources, 1)
    ]
    short = [locus_name(name) for name in given]
    uses, paths = Counter(short), Counter(given)
    return [
        name if uses[name] == 1 else path if paths[path] == 1 else f"{path} ({i})"
        for i, (name, path) in enumerate(zip(short, given, strict=True), 1)
    ]


def _alignment(source: Source, name: str) -> Alignment:
    if isinstance(source, Alignment):
        return source
    if isinstance(source, Mapping):
        return alignment_of(((str(taxon), str(row)) for taxon, row in source.items()), name)
    return read_alignment(source)


def _on_all_taxa(alignments: list[Alignment]) -> tuple[tuple[str, ...], list[Bases]]:
    """Every alignment over the taxa of all, with gaps for those that it lacks."""
    key = _naming(alignments)
    labels = {name for alignment in alignments for name in alignment.taxa}
    taxa = sorted(set(map(key, labels)))
    if len(taxa) > MAX_TAXA:
        raise InputError(f"there are {len(taxa):,} taxon names, and the limit is {MAX_TAXA:,}")
    for message in spelling_notes(labels, taxa):
        note(message)
    column = {name: i for i, name in enumerate(taxa)}
    parts = []
    for alignment in alignments:
        bases = np.zeros((alignment.n_sites, len(taxa)), np.uint8)
        bases[:, [column[key(name)] for name in alignment.taxa]] = encode(
            alignment.characters, alignment.is_protein
        )
        parts.append(bases)
    return tuple(taxa), parts


def _naming(alignments: list[Alignment]) -> Callable[[str], str]:
    """Whole names, unless first words match better, as with `>name description` in FASTA."""

    def first_word(name: str) -> str:
        return taxon_name(name.split()[0])

    def n_names(key: Callable[[str], str], among: list[Alignment]) -> int:
        return len({key(name) for alignment in among for name in alignment.taxa})

    if n_names(first_word, alignments) < n_names(taxon_name, alignments) and all(
        n_names(first_word, [alignment]) == len(alignment.taxa) for alignment in alignments
    ):
        note("taxa were matched by the first word of their names")
        return first_word
    return taxon_name
