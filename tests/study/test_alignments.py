import random
import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest

from splitweight import InputError, InputWarning, read_trees
from splitweight.study.alignments import estimate_gene_trees, find_alignments
from splitweight.study.experiments._baobabs import SPECIES
from splitweight.trees.splits import find_splits

needs_iqtree = pytest.mark.usefixtures("iqtree")


@pytest.fixture
def folder(tmp_path):
    """Two loci with a spare accession; the first two are alike, and locus 10 lacks the third."""
    rng = random.Random(1)

    def changed(sequence, rate):
        return "".join(rng.choice("ACGT") if rng.random() < rate else base for base in sequence)

    folder = tmp_path / "served/data/loci"
    folder.mkdir(parents=True)
    root = changed("A" * 200, 1)
    ancestors = 2 * [changed(root, 0.3)] + 8 * [root]
    for locus in ("10", "2"):
        sequences = {
            n: changed(a, 0.1) for n, a in zip([*SPECIES, "Spare"], ancestors, strict=True)
        }
        if locus == "10":
            sequences["Age001"] = "-" * 200
        (folder / f"{locus}.fasta").write_text(
            "".join(f">{n}\n{s}\n" for n, s in sequences.items())
        )
    return folder


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_a_folder_an_archive_and_a_url_give_the_same_loci(folder, tmp_path, server, kind):
    archive = Path(shutil.make_archive(tmp_path / "loci", kind, tmp_path / "served"))
    expected = [(folder / name).read_text() for name in ("2.fasta", "10.fasta")]
    for number, source in enumerate([folder, archive, f"{server}/{archive.name}"]):
        scratch = tmp_path / str(number)
        scratch.mkdir()
        assert [path.read_text() for path in find_alignments(source, scratch)] == expected


def test_faulty_sources(tmp_path, server):
    (tmp_path / "page.html").write_text("<html></html>")
    for source, message in [
        (f"{server}/absent.zip", "cannot download the alignments .*404"),
        (f"{server}/page.html", "is not a sound tar or zip archive"),
        (tmp_path / "absent", "no such folder or archive"),
        (tmp_path, "has no FASTA files"),
    ]:
        with pytest.raises(InputError, match=message):
            find_alignments(source, tmp_path)


@needs_iqtree
def test_estimation(folder, tmp_path):
    estimate_gene_trees(folder, tmp_path / "trees.tsv", taxa=list(SPECIES), threads=2)
    trees = read_trees(tmp_path / "trees.tsv")
    assert (trees.names, trees.taxa) == (("2", "10"), tuple(SPECIES))
    assert trees.presence().sum(axis=1).tolist() == [9, 8]
    splits = find_splits(trees)
    assert splits.weights.toarray()[:, splits.labels().index("Adi001,Aga001")].min() > 0.1
    estimate_gene_trees(folder, tmp_path / "all.tsv", threads=2)
    assert read_trees(tmp_path / "all.tsv").taxa == (*SPECIES, "Spare")


@needs_iqtree
def test_a_locus_of_too_few_taxa_is_a_failed_row_and_names_keep_their_spelling(folder, tmp_path):
    (folder / "3.fasta").write_text(">x\nACGT\n>y\nACGT\n")
    (folder / "2.fasta").write_text((folder / "2.fasta").read_text().replace("Spare", "O'Neil(t1)"))
    with pytest.warns(InputWarning, match=r"no tree is estimated for 3\.fasta"):
        estimate_gene_trees(folder, tmp_path / "trees.tsv", model="JC")
    trees = read_trees(tmp_path / "trees.tsv")
    assert trees.presence().sum(axis=1).tolist() == [10, 0, 9] and "O'Neil(t1)" in trees.taxa


def test_iqtree_absent_or_failing(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="IQ-TREE is not installed"):
        estimate_gene_trees(folder, tmp_path / "trees.tsv")
    (tmp_path / "iqtree").write_text("#!/bin/sh\necho out of memory >&2; exit 2\n")
    (tmp_path / "iqtree").chmod(0o755)
    with pytest.raises(InputError, match=r"2\.fasta: IQ-TREE failed: out of memory"):
        estimate_gene_trees(folder, tmp_path / "trees.tsv")
    assert not (tmp_path / "trees.tsv").exists()
