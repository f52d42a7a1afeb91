"""Estimating the baobabs' gene trees from their alignments, with IQ-TREE."""

import shutil
import subprocess
import tarfile
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import urlopen

from tqdm import tqdm

from splitweight.errors import InputError
from splitweight.io.filenames import is_alignment_name, locus_name, natural_order
from splitweight.io.output import write_lines
from splitweight.io.text import PathLike
from splitweight.partition.inputs.alignment import read_alignment

# One accession of each species, as in the paper.
SPECIES = {
    "Adi001": "A. digitata",
    "Aga001": "A. grandidieri",
    "Age001": "A. gregorii",
    "Ama006": "A. madagascariensis",
    "Ape001": "A. perrieri",
    "Aru001": "A. rubrostipa",
    "Asu001": "A. suarezensis",
    "Aza037": "A. za",
    "Smi165": "S. micranthum",
}
OUTGROUP = "Smi165"

_PROGRAMS = ("iqtree2", "iqtree3", "iqtree")


def estimate_gene_trees(
    alignments: PathLike, output: PathLike, *, all_accessions: bool = False, threads: int = 1
) -> None:
    """Write a row for each locus: its name, a tab and its maximum-likelihood tree.

    IQ-TREE runs with its defaults (the model chosen by BIC) and seed 1, on one thread a locus,
    so the trees do not depend on `threads`.

    Parameters
    ----------
    alignments : a folder of FASTA files, an archive of them, or an archive's URL
    all_accessions : use all 16, and not only the paper's nine
    """
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        raise InputError("IQ-TREE is not installed; install `iqtree`, or set baobab.estimate false")
    with TemporaryDirectory() as scratch:
        loci = find_alignments(alignments, Path(scratch))
        inputs = [
            _chosen(locus, Path(scratch, str(i)), all_accessions) for i, locus in enumerate(loci)
        ]
        with ThreadPoolExecutor(threads) as pool:
            trees = pool.map(lambda path: _estimate(program, path), inputs)
            trees = tqdm(trees, desc="IQ-TREE", total=len(loci), unit=" loci", mininterval=5)
            rows = [
                f"{locus_name(locus.name)}\t{tree}" for locus, tree in zip(loci, trees, strict=True)
            ]
    write_lines(rows, output)


def _is_url(source: PathLike) -> bool:
    return urlsplit(str(source)).scheme in ("http", "https")


def find_alignments(source: PathLike, scratch: Path) -> list[Path]:
    """The FASTA files of a source, fetched and unpacked into `scratch` if need be."""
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


def _chosen(locus: Path, folder: Path, all_accessions: bool) -> Path:
    """A copy of the alignment with these accessions, less any that is all gaps."""
    sequences = read_alignment(locus).sequences()
    wanted = sorted(sequences) if all_accessions else SPECIES
    kept = [name for name in wanted if sequences.get(name, "").strip("-?NX")]
    if len(kept) < 4:
        raise InputError(f"{locus.name} has fewer than four of {', '.join(wanted)}")
    folder.mkdir()
    path = folder / f"{locus_name(locus.name)}.fasta"
    path.write_text("".join(f">{name}\n{sequences[name]}\n" for name in kept), encoding="ascii")
    return path


def _estimate(program: str, alignment: Path) -> str:
    command = [program, "-s", alignment, "-seed", "1", "-nt", "1", "-quiet"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)  # type: ignore[arg-type]
    if run.returncode:
        raise InputError(f"IQ-TREE failed on {alignment.name}: {(run.stderr or run.stdout)[-500:]}")
    return Path(f"{alignment}.treefile").read_text(encoding="ascii").strip()
