import csv
from dataclasses import replace

import dendropy
import numpy as np
import pytest

from splitweight import cluster_trees, simulate_gene_trees, write_results
from splitweight.report.network import extended_newick, rooted_history
from splitweight.report.wording import on_moves

NETWORK = "((((b:1,(a:0.3)#H1:0.7::0.8):1,c:2):1,(((d:0.3,#H1:0::0.2):0.7,e:1):1,f:2):1):2,o:5);"


@pytest.fixture(scope="module")
def result():
    return cluster_trees(simulate_gene_trees(NETWORK, 1000, seed=1), outgroup="o")


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    write_results(result, folder := tmp_path_factory.mktemp("moves"))
    return folder


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_the_tables_have_the_move_and_its_loci(result, folder):
    (row,), (move,) = table(folder / "moves.tsv"), result.moves
    assert (
        " ".join(row)
        == "move cluster taxa towards directed share share_low share_high p_value tree"
    )
    assert (row["taxa"], row["towards"], row["directed"], row["tree"]) == ("a", "d", "1", move.tree)
    assert float(row["share_low"]) < 0.2 < float(row["share_high"])
    loci = [row["move_1"] for row in table(folder / "clusters.tsv") if row["cluster"] != "0"]
    assert np.array(loci, float) == pytest.approx(
        result.move_probabilities[result.labels > 0, 0], abs=1e-4
    )
    taxa = table(folder / "taxa.tsv")
    assert [(t["taxon"], t["n_trees"], t["rogue"]) for t in taxa] == [
        (n, "1000", "0") for n in "abcdefo"
    ]
    assert on_moves(result)[0].endswith("a groups with d (p < 0.001; in this direction).")


def test_species_trees_are_rooted_on_the_outgroup(result, folder):
    trees = dendropy.TreeList.get(path=folder / "species_trees.nwk", schema="newick")
    assert len(trees) == result.k
    for tree in trees:
        assert "o" in [child.taxon and child.taxon.label for child in tree.seed_node.child_nodes()]


@pytest.mark.filterwarnings("ignore:the species tree lacks lengths")
def test_gene_trees_of_the_written_network_give_the_move_again(folder):
    trees = simulate_gene_trees((folder / "network.nwk").read_text(), 1000, seed=2)
    (move,) = cluster_trees(trees).moves
    assert (move.taxa, move.towards, move.directed) == (("a",), ("d",), True)
    assert move.share == pytest.approx(0.2, abs=0.05)


def test_a_move_that_would_run_back_in_time_is_left_out(result):
    root_moves = replace(result.moves[0], taxa=("d", "e", "f", "o"), towards=("a",))
    network, left_out = extended_newick(rooted_history(replace(result, moves=(root_moves,)), ["o"]))
    assert left_out == [root_moves] and "#" not in network
    assert extended_newick(rooted_history(replace(result, moves=(root_moves,)), []))[1] == []
