import csv
import gzip
import io

import pytest
from click.testing import CliRunner
from random_trees import TREE_FILES

from splitweight.cli.main import main
from splitweight.io import matrices

PLAIN = TREE_FILES / "same-trees/plain.nwk"
EXPECTED = (TREE_FILES / "same-trees/expected.tsv").read_text()


def embed(*arguments, stdin=None):
    return CliRunner().invoke(main, ["embed", *map(str, arguments)], stdin, catch_exceptions=False)


def rows(result):
    return list(csv.reader(io.StringIO(result.stdout), delimiter="\t"))


def test_the_table_is_the_expected_one(monkeypatch):
    monkeypatch.setattr(matrices, "_CELLS_AT_ONCE", 5)
    assert embed(PLAIN).stdout == EXPECTED


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(pack):
    assert embed("-", stdin=pack(PLAIN.read_bytes())).stdout == EXPECTED
    result = embed("-", "--burnin", 0.7, stdin=pack(PLAIN.read_bytes()))
    assert {row[0] for row in rows(result)} == {"tree", "3"}


def test_dense():
    result = embed("-", "--dense", stdin="NA\n(((1:2.06,2:2.06):0.39,3:2.46):1.79,4:4.25);")
    assert rows(result) == [
        ["tree", "1", "2", "3", "4", "1,2", "1,3", "1,4"],
        ["2", "2.06", "2.06", "2.46", "6.04", "0.39", "0", "0"],
    ]
    assert "Note: set aside 1 row (1)" in result.stderr


def test_topology_only_is_said_unless_asked_for():
    forced = embed(TREE_FILES / "faulty/no_lengths.nwk")
    asked = embed(PLAIN, "--topology-only")
    assert forced.stdout == asked.stdout
    assert {row[2] for row in rows(forced)} == {"weight", "1"}
    assert "topology only" in forced.stderr
    assert "topology only" not in asked.stderr


def test_taxa_from_a_list_or_a_file(tmp_path):
    (tmp_path / "taxa").write_bytes(b"\xef\xbb\xbfHomo sapiens\r\n\r\nPan_troglodytes\r\n")
    listed = embed(PLAIN, "--taxa", "Homo_sapiens, Pan_troglodytes")
    assert rows(listed)[1] == ["1", "Homo_sapiens", "0.024"]
    assert embed(PLAIN, "--taxa", tmp_path / "taxa").stdout == listed.stdout
    (tmp_path / "taxa").write_bytes("Müller".encode("latin-1"))
    assert "is not UTF-8" in embed(PLAIN, "--taxa", tmp_path / "taxa").stderr


def test_collapsing():
    path = TREE_FILES / "same-trees/iqtree_alrt_ufboot.treefile"
    assert len(rows(embed(path, "--min-support", 70))) == 28 - 2
    assert len(rows(embed(path, "--min-length", 0.0009))) == 28 - 3


def test_names_stay_text_in_a_spreadsheet():
    text = "#NEXUS\nbegin trees; tree '=1+1' = (@a:1,b:1,c:1); tree 'x\t\"y' = (@a:1,b:1,c:1);"
    table = rows(embed("-", stdin=text))
    assert [table[1], table[4]] == [["'=1+1", "'@a", "1"], ['x\t"y', "'@a", "1"]]


def test_a_file_appears_only_when_whole_and_never_over_an_input(tmp_path):
    output = tmp_path / "out.tsv.gz"
    assert embed(PLAIN, "-o", output).exit_code == 0
    failed = embed(TREE_FILES / "faulty/duplicate_label.nwk", "-o", output)
    assert (failed.exit_code, failed.stdout, failed.stderr.count("Error")) == (1, "", 1)
    assert "would overwrite the input" in embed(output, "-o", output).stderr
    assert gzip.decompress(output.read_bytes()).decode() == EXPECTED
    assert list(tmp_path.iterdir()) == [output]
