"""Each file of tests/data/hard stands for a kind that is easy to misread."""

import csv
from pathlib import Path

import numpy as np
import pytest

from splitweight import (
    InputError,
    SplitWeightEmbedding,
    cluster_trees,
    partition_test,
    read_trees,
    to_newick,
)
from splitweight.partition.inputs.alignment import read_alignment

HARD = Path(__file__).parents[1] / "data/hard"
TREE = "((Zorba:1,Quillo:1):0.5,(Mervo:1,Tansk:1):0.25,Ulmo:1);"
OTHER = "((Zorba:1,Mervo:1):0.5,(Ulmo:1,Quillo:1):0.25,Tansk:1);"

pytestmark = pytest.mark.filterwarnings("ignore::splitweight.errors.InputWarning")


@pytest.mark.parametrize(
    ("name", "trees", "names", "note"),
    [
        ("hash_comment.nex", ["((a,b),(c,d));", "((a,c),(b,d));"], "t1 t2", "'# second run'"),
        ("notree_window.tsv", [TREE, "NA", OTHER], "c1_100 c1_200 c1_300", "1 row (c1_200)"),
        ("trace.trees", [TREE, TREE], "0 10", ""),
        ("zero_width.nwk", [TREE, TREE], "1 2", r"'\u200bQuillo' as Quillo"),
        ("lone_taxon.nwk", [TREE.replace("Ulmo:1", "(Ulmo:1):0")], "1", ""),
        ("empty_length.nwk", [TREE.replace("Zorba:1", "Zorba")], "1", ""),
        ("wrapped_quoted.nwk", [TREE.replace("Quillo", "Quillo_major")], "1", ""),
        ("latin1_comment.tre", [TREE], "gen.0", ""),
        ("resumed_run.t", [TREE] * 3, "gen.0 gen.100 gen.200", "line 4: left out an unfinished"),
    ],
)
def test_trees_that_are_read(name, trees, names, note):
    found = read_trees(HARD / name)
    assert (to_newick(found), " ".join(found.names)) == (trees, names)
    assert note in " ".join(found.notes) and bool(note) == bool(found.notes)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gene_id_tips.nwk", r"share too few taxa .* Mervo_g1, .* others have Mervo_g0"),
        ("two_histories_renamed.nwk.gz", r"share too few taxa .* t00_b, .* others have t00,"),
        ("two_tree_columns.trees", "line 2: this table has more than one column of trees"),
        ("lost_bracket.nwk", "tree 1, line 1: unbalanced brackets"),
    ],
)
def test_trees_that_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        cluster_trees(read_trees(HARD / name))


def test_three_supports_need_a_choice():
    path = HARD / "concordance_labels.nwk"
    with pytest.raises(InputError, match="3 supports, as in 100/82/45; say which"):
        read_trees(path, min_support=70)
    kept = [to_newick(read_trees(path, min_support=70, support_field=n))[0] for n in (2, 3)]
    assert [(":0.5" in tree, ":0.25" in tree) for tree in kept] == [(True, False), (False, True)]


def test_a_split_with_a_comma_in_a_name_can_be_parsed():
    embedding = SplitWeightEmbedding(topology_only=True).fit(read_trees(HARD / "comma.nwk"))
    sides = list(csv.reader(embedding.get_feature_names_out()))
    assert sides == [["a"], ["a,b"], ["b"], ["c"], ["d"], ["a,b", "c"], ["b", "d"]]


@pytest.mark.parametrize(
    ("alignment", "options"),
    [
        ("dna.fasta", {"partitions": HARD / "typed_charset.nex"}),
        ("dna.fasta", {"partitions": HARD / "last_partition_single.nex"}),
        ("mixed.nex", {"subsets": ["one", "two"]}),
        ("mixed.nex", {}),
    ],
)
def test_two_subsets_of_45_sites(alignment, options):
    rows = read_alignment(HARD / "dna.fasta").sequences()
    halves = ({name: row[start : start + 45] for name, row in rows.items()} for start in (0, 45))
    found = partition_test(HARD / alignment, **options)
    assert (found.strongest.subsets, found.strongest.n_sites) == (("one", "two"), (45, 45))
    assert found.statistic == partition_test(*halves).statistic


@pytest.mark.parametrize(("name", "site"), [("star.fasta", 9), ("gap_in_braces.nex", 0)])
def test_odd_symbols_are_missing_data(name, site):
    found, clean = (read_alignment(HARD / each).characters for each in (name, "dna.fasta"))
    assert np.argwhere(found != clean).tolist() == [[2, site]]
    assert chr(found[2, site]) in "?N"


@pytest.mark.parametrize(
    ("name", "message"),
    [("empty_missing.nex", "give MISSING one symbol"), ("many_loci.phy", "holds 2 alignments")],
)
def test_alignments_that_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        partition_test(HARD / name, HARD / "dna.fasta")
