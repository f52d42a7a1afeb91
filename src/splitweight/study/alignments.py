"""From a folder of alignments to a table of gene trees."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import urlopen

from tqdm import tqdm

from splitweight.errors import InputError, errors_at, note
from splitweight.io.filenames import is_alignment_name, locus_name, natural_order
from splitweight.io.names import taxon_name
from splitweight.io.output import write_lines
from splitweight.io.text import PathLike
from splitweight.io.words import listed
from splitweight.partition.inputs.alignment import read_alignment
from splitweight.simulate.iqtree import iqtree, iqtree_program


def estimate_gene_trees(
    alignments: PathLike,
    output: PathLike,
    *,
    taxa: Sequence[str] | None = None,
    model: str | None = None,
    threads: int = 1,
) -> None:
    """Write a row for each locus: its name, a tab and its tree; `NA` if it has under four taxa.

    Parameters
    ----------
    alignments : a folder of DNA alignments, an archive of them, or an archive's URL
    taxa : use these alone
    """
    iqtree_program()
    with TemporaryDirectory() as scratch:
        loci = find_alignments(alignments, Path(scratch))
        # A faulty file is told now, and not after hours.
        if few := [locus.name for locus in loci if len(_sequences(locus, taxa)) < 4]:
            if len(few) == len(loci):
                raise InputError(f"no alignment of {alignments} has four taxa with data")
            note(f"no tree is estimated for {listed(few, 5)}, with under four taxa")

        def row(locus: Path) -> str:
            sequences = _sequences(locus, taxa)
            with errors_at(locus.name):
                tree = iqtree(sequences, model) if len(sequences) >= 4 else "NA"
            return f"{locus_name(locus.name)}\t{tree}"

        with ThreadPoolExecutor(threads) as pool:
            rows = list(
                tqdm(pool.map(row, loci), "IQ-TREE", len(loci), unit=" loci", mininterval=5)
            )
    write_lines(rows, output)


def _is_url(source: PathLike) -> bool:
    return urlsplit(str(source)).scheme in ("http", "https")


def find_alignments(source: PathLike, scratch: Path) -> list[Path]:
    """The alignments of a source, fetched and unpacked into `scratch` if need be."""
    path = _downloaded(str(source), scratch) if _is_url(source) else Path(source)
    if not path.exists():
        raise InputError(f"{source}: no such folder or archive of alignments")
    if not path.is_dir():
        path = _unpacked(path, scratch / "unpacked", source)
    found = [f for f in path.rglob("*") if is_alignment_name(f.name) and f.is_file()]
    if not found:
        raise InputError(f"{source} has no FASTA files, nor other alignments")
    return sorted(found, key=natural_order)


def _downloaded(url: str, scratch: Path) -> Path:
    path = scratch / "download"
    try:
        with urlopen(url, timeout=60) as response, path.open("wb") as file:
            shutil.copyfileobj(response, file)
    except (OSError, HTTPException) as error:
        raise InputError(
            f"{url}: cannot download the alignments ({error}); give a folder or archive instead"
        ) from error
    return path


def _unpacked(archive: Path, folder: Path, source: PathLike) -> Path:
    try:
        if zipfile.is_zipfile(archive):
            shutil.unpack_archive(archive, folder, "zip")
        else:
            with tarfile.open(archive) as tar:
                # Only plain files, each in a folder of its own, so none can land elsewhere.
                for number, member in enumerate(filter(tarfile.TarInfo.isfile, tar)):
                    if content := tar.extractfile(member):
                        (place := folder / str(number)).mkdir(parents=True)
                        (place / Path(member.name).name).write_bytes(content.read())
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error) as error:
        raise InputError(f"{source} is not a sound tar or zip archive") from error
    return folder


def _sequences(locus: Path, taxa: Sequence[str] | None) -> dict[str, str]:
    """Those of these taxa, less any that is all gaps."""
    sequences = {taxon_name(name): row for name, row in read_alignment(locus).sequences().items()}
    wanted = taxa or sorted(sequences)
    return {name: sequences[name] for name in wanted if sequences.get(name, "").strip("-?NX")}
