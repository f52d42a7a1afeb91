"""Which files to read: from a folder, one for each locus."""

import os
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from splitweight.errors import InputError
from splitweight.io.filenames import (
    UNKNOWN,
    Holds,
    TreeFileName,
    is_by_product,
    natural_order,
    tree_file_name,
)
from splitweight.io.text import PathLike
from splitweight.io.words import listed
from splitweight.trees.options import ReadOptions, taxa_file

Sources = PathLike | Iterable[PathLike]

STANDARD_INPUT = Path("-")


class TreeFile(NamedTuple):
    path: Path
    stem: str = ""  # empty for a lone file, whose trees need no prefix
    holds: Holds = Holds.TREES
    in_folder: bool = False
    is_one_of_many_loci: bool = False  # so samples of one tree would pass for loci

    def samples_refused(self, n_trees: int) -> InputError:
        """The error for a file of a folder that turns out to hold samples."""
        pattern = f"{shlex.quote(str(self.path.parent))}/*{self.path.suffix}"
        return InputError(
            f"{self.path} has {n_trees:,} samples of one locus's tree, which would each count as a "
            f"locus. Put one summary tree for each locus in the folder or, to compare the samples "
            f"themselves, pass the files: {pattern}"
        )


def input_files(sources: Sources, options: ReadOptions) -> list[Path]:
    """Every file that is opened for these trees, in order; standard input is `-`."""
    taxa = taxa_file(options.taxa)
    return [file.path for file in find_files(sources, options)[0]] + ([taxa] if taxa else [])


def find_files(sources: Sources, options: ReadOptions) -> tuple[list[TreeFile], list[str]]:
    """The files to read, each with its own stem, and notes on them.

    With a burn-in or thinning, a folder gives its MCMC samples in place of their summaries.
    """
    paths = [Path(sources)] if isinstance(sources, str | os.PathLike) else [*map(Path, sources)]
    if not paths:
        raise InputError("no tree files were given")
    files: list[TreeFile] = []
    notes: list[str] = []
    for path in paths:
        if path == STANDARD_INPUT:
            files.append(TreeFile(path, "stdin"))
        elif path.is_dir():
            files += _in_folder(path, options.burnin > 0 or options.thin > 1, notes)
        else:
            name = tree_file_name(path.name)
            files.append(TreeFile(path, name.stem, name.holds))
    if len(files) == 1 and not files[0].in_folder:
        return [files[0]._replace(stem="")], notes
    uses = Counter((file.path.parent, file.stem) for file in files)
    if twice := [file.path.name for file in files if uses[file.path.parent, file.stem] > 1]:
        notes.append(f"each of these counts, though some seem to be one locus: {listed(twice)}")
    stems = Counter(file.stem for file in files)
    return [f._replace(stem=str(f.path)) if stems[f.stem] > 1 else f for f in files], notes


def _in_folder(folder: Path, chains: bool, notes: list[str]) -> list[TreeFile]:
    """The files named like trees or, if there are none, all but known by-products."""
    present = [path for path in folder.iterdir() if path.is_file() and path.name[0] != "."]
    names = {
        path: tree_file_name(path.name)
        for path in sorted(present, key=natural_order)
        if not is_by_product(path.name)
    }
    if not names:
        raise InputError(
            f"{folder} has no tree files; for files in its subfolders, give a pattern such as "
            f"{folder / '*' / '*.treefile'}"
        )
    loci: dict[str, dict[Path, TreeFileName]] = defaultdict(dict)
    for path in [path for path in names if names[path].rank != UNKNOWN] or names:
        loci[names[path].locus][path] = names[path]
    # The folder of a single analysis is given for its chains.
    chains = chains or len(loci) == 1
    chosen = {path for files in loci.values() for path in _of_locus(files, chains)}
    if passed := sorted(names.keys() - chosen):
        notes.append(
            f"{folder}: read {len(chosen):,} tree files and passed over {len(passed):,} other "
            f"files, such as {passed[0].name}"
        )
    return [
        TreeFile(path, name.stem, name.holds, True, not chains)
        for path, name in names.items()
        if path in chosen
    ]


def _of_locus(files: dict[Path, TreeFileName], chains: bool) -> Iterable[Path]:
    best = min(files, key=lambda path: files[path].rank)
    runs = {name.stem: path for path, name in files.items() if name.holds is Holds.CHAIN}
    return runs.values() if runs and (chains or files[best].holds is Holds.CHAIN) else [best]
