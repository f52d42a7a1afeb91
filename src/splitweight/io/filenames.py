"""What the name of a file says: its locus, and whether it holds trees or an alignment."""

import re
from enum import Enum
from pathlib import Path
from typing import NamedTuple


class Holds(Enum):
    TREES = "a locus's tree, or the trees of many loci"
    CONSENSUS = "MrBayes's summary of a locus, which it may write twice"
    CHAIN = "MCMC samples of one locus or, with so general a suffix, the trees of many loci"
    REPLICATES = "the bootstrap trees of one locus"


class TreeFileName(NamedTuple):
    rank: int  # of the files of one locus, the lowest is preferred
    holds: Holds
    stem: str
    locus: str


_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")
_ALIGNMENT = re.compile(
    r"(?i)(?<=.)(\.(fa|fas|fasta|fna|faa|fst|afa|aln|phy|phylip|nex|nexus|nxs))+$"
)
_RUN = re.compile(r"(?i)(^|[._-])(run|chain)_?\d+$")
_BY_PRODUCT = re.compile(
    r"(?i).*\.(log|iqtree|ckp~?|model|mldist|bionj|splits\.nex|md|pdf|png"
    r"|p|mcmc|parts|[lptv]stat|trprobs|ops|state)|.*_phyml_(boot_)?stats(\.txt)?"
)
_TREE_FILES = [
    (re.compile(pattern, re.IGNORECASE), holds)
    for pattern, holds in (
        (r"(.+)\.treefile", Holds.TREES),
        (r"(.+)\.raxml\.support(?:FBP)?", Holds.TREES),
        (r"(.+)\.raxml\.support\w+", Holds.TREES),
        (r"(.+)\.raxml\.bestTree", Holds.TREES),
        (r"RAxML_bipartitions\.(.+)", Holds.TREES),
        (r"RAxML_bestTree\.(.+)", Holds.TREES),
        (r"(.+)_phyml_tree(?:\.txt)?", Holds.TREES),
        (r"(.+)\.con(?:\.tre)?", Holds.CONSENSUS),
        (r"(.+)[._](?:mcc|map)\.(?:tre|tree|nwk)", Holds.TREES),
        (r"(?!RAxML_)(.+)\.(?:nwk|newick|nw|new|nhx|tre|tree|phb|ph|dnd)", Holds.TREES),
        (r"(.+)\.contree", Holds.TREES),
        (r"(?!RAxML_)(.+)\.(?:t|trees|treelist)", Holds.CHAIN),
        (r"(.+)(?:\.ufboot|\.boottrees|\.raxml\.bootstraps|_phyml_boot_trees.*)", Holds.REPLICATES),
        (r"RAxML_bootstrap\.(.+)", Holds.REPLICATES),
    )
]


def locus_name(name: str) -> str:
    """A file's name without its folder and the suffixes of alignments.

    >>> locus_name("loci/adh.1.fasta.gz")
    'adh.1'
    """
    return _ALIGNMENT.sub("", _COMPRESSED.sub("", re.split(r"[/\\]", name)[-1]))


def is_alignment_name(name: str) -> bool:
    return bool(_ALIGNMENT.search(_COMPRESSED.sub("", name))) and not name.startswith(".")


def is_by_product(name: str) -> bool:
    """Whether tree programs write such a file beside their trees."""
    return bool(_BY_PRODUCT.fullmatch(_COMPRESSED.sub("", name)))


def tree_file_name(name: str) -> TreeFileName:
    """What a file of this name holds. One that is not named like trees ranks `UNKNOWN`.

    >>> tree_file_name("adh.nex.run2.t.gz")[2:]
    ('adh.nex.run2', 'adh')
    """
    name = _COMPRESSED.sub("", name)
    for rank, (pattern, holds) in enumerate(_TREE_FILES):
        if found := pattern.fullmatch(name):
            locus = _RUN.sub("", found[1]) if holds is Holds.CHAIN else found[1]
            return TreeFileName(rank, holds, locus_name(found[1]), locus_name(locus))
    stem = locus_name(Path(name).stem)
    return TreeFileName(UNKNOWN, Holds.TREES, stem, name)


UNKNOWN = len(_TREE_FILES)


def natural_order(path: Path) -> tuple[list[int | str], str]:
    """Puts window2 before window10."""
    parts = re.split(r"([0-9]+)", path.name)
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], path.name
