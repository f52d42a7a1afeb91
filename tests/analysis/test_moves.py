from dataclasses import replace
from itertools import combinations

import dendropy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from splitweight import cluster_trees, parse_trees, read_trees, simulate_gene_trees, to_newick
from splitweight.analysis.moves.attraction import attraction, beyond_attraction
from splitweight.analysis.moves.history import Regraft
from splitweight.analysis.moves.species_tree import estimate_history
from splitweight.simulate.blemishes import linked_windows, with_rogue
from splitweight.simulate.gene_trees import gene_trees_of
from splitweight.simulate.pulses import Pulse, with_pulses
from splitweight.simulate.species_trees import birth_death_topology, random_species_tree
from splitweight.trees.edit import collapse_edges, drop_tips
from splitweight.trees.quartets import resolve
from splitweight.trees.rooting import clades_of
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import concatenate

MAIN = "((((a:1,b:1):1,c:2):1,((d:1,e:1):1,f:2):1):2,o:5);"
FAR = "(((b:2,c:2):1,(((d:0.3,a:0.3):0.7,e:1):1,f:2):1):2,o:5);"
NEAR = "(((a:2,(b:0.5,c:0.5):1.5):1,((d:1,e:1):1,f:2):1):2,o:5);"


def mixed(other, n=120, seed=0):
    rng = np.random.default_rng(seed)
    parts = [simulate_gene_trees(MAIN, 1000 - n, seed=rng), simulate_gene_trees(other, n, seed=rng)]
    order = rng.permutation(1000)
    return concatenate(parts)[order], order >= 1000 - n


def same_topology(one, other):
    return set(find_splits(parse_trees(one)).labels()) == set(
        find_splits(parse_trees(other)).labels()
    )


@pytest.mark.parametrize(
    ("other", "ends", "directed", "auc"), [(FAR, "ad", True, 0.97), (NEAR, "bc", False, 0.85)]
)
def test_a_second_history_is_named_and_its_loci_found(other, ends, directed, auc):
    trees, follows = mixed(other)
    result = cluster_trees(trees, outgroup="o")
    (move,) = result.moves
    assert (*move.taxa, *move.towards, move.directed) == (*ends, directed)
    assert move.share_low < 0.12 < move.share_high and move.p_value < 0.01
    assert same_topology(move.tree, other)
    assert same_topology(to_newick(result.main_history)[0], MAIN)
    probabilities, kept = result.move_probabilities[:, 0], result.labels > 0
    assert roc_auc_score(follows[kept], probabilities[kept]) > auc
    assert probabilities[kept].mean() == pytest.approx(move.share, abs=0.01)
    assert np.isnan(probabilities[~kept]).all()


@pytest.mark.parametrize(
    "blemish",
    [
        lambda trees, rng: drop_tips(trees, rng.random(len(trees.taxon)) < 0.15),
        lambda trees, rng: collapse_edges(trees, min_length=0.3),
        lambda trees, rng: replace(trees, length=trees.length * np.nan),
        with_rogue,
    ],
    ids=["missing taxa", "polytomies", "no lengths", "rogue"],
)
def test_blemishes_leave_the_move(blemish):
    result = cluster_trees(blemish(mixed(FAR)[0], np.random.default_rng(1)))
    assert [(move.taxa, move.towards) for move in result.moves] == [(("a",), ("d",))]


def test_the_moves_do_not_depend_on_the_clusters_asked_for():
    trees = mixed(FAR)[0]
    for options in {"k": 1}, {"k": 4}, {"method": "ward", "k": 3}:
        (move,) = cluster_trees(trees, **options).moves
        assert same_topology(move.tree, FAR)


def test_one_history_seldom_has_a_move_even_in_linked_windows():
    species, rng = parse_trees(MAIN), np.random.default_rng(0)
    results = [cluster_trees(linked_windows(species, 600, 10, rng)) for _ in range(20)]
    assert sum(bool(result.moves) for result in results) <= 3
    assert all(result.evidence.trees_per_locus > 2 for result in results)


def test_attraction_is_the_product_of_the_pairs_differences():
    tree = parse_trees("((a:3,b:1):1,c:5,d:1);")
    quartets = np.array([[0, 1, 2, 3], [0, 1, 3, 2]], np.int32)
    assert attraction(tree, quartets) == pytest.approx(np.array([1, -1]) * 2 * 4 / (4 * 6))
    assert not attraction(replace(tree, length=tree.length * np.nan), quartets).any()


def test_attraction_is_learnt_from_other_edges_alone():
    rng = np.random.default_rng(0)
    pull = np.append(12, rng.normal(0, 2, 99))
    z = np.append(6, 0.5 * pull[1:] + rng.normal(size=99))
    assert abs(beyond_attraction(z, pull, 100)[0]) < 1
    assert beyond_attraction(z[:1], pull[:1], 1) == pytest.approx([6])


def test_a_pulse_just_under_a_node_is_given_its_own_edge():
    other = "(((b:2,c:2):1,(((d:0.8,a:0.8):0.2,e:1):1,f:2):1):2,o:5);"
    results = (cluster_trees(mixed(other, seed=seed)[0]) for seed in range(10))
    assert sum(same_topology(result.moves[0].tree, other) for result in results) >= 8


def test_a_pulse_whose_lineages_choose_singly_is_one_move_with_its_share():
    tree = parse_trees("(((((a:1,b:1):2,c:3):2,g:5):2,(((d:2,e:2):2,f:4):1.5,h:5.5):1.5):2,o:9);")
    clades, taxa = clades_of(tree), np.array(tree.taxa)
    pair, donor = (
        next(i for i, c in enumerate(clades) if "".join(taxa[c]) == n) for n in ("ab", "d")
    )
    network, joins = with_pulses(tree, [Pulse(pair, donor, 1.3)], 0.15)
    result = cluster_trees(gene_trees_of(network, 1500, np.random.default_rng(0), joins))
    (move,) = result.moves
    assert result.k > 2 and (move.taxa, move.towards) == (("a", "b"), ("d",))
    assert move.share_low < 0.15 < move.share_high


def test_the_species_tree_has_its_coalescent_lengths():
    result = cluster_trees(simulate_gene_trees(MAIN, 5000, seed=1))
    inner = result.species_trees.length[result.species_trees.taxon < 0][:-1]
    assert inner == pytest.approx([1] * 4, abs=0.1)
    assert result.move_probabilities.shape == (5000, 0)
    assert 0.01 < result.visible_share < 0.06


def test_unrelated_clusters_are_not_told_as_moves():
    rng = np.random.default_rng(1)
    trees = [simulate_gene_trees(random_species_tree(16, rng), 100, seed=rng) for _ in range(2)]
    result = cluster_trees(concatenate(trees))
    assert (result.k, len(result.species_trees), result.moves) == (2, 2, ())
    assert "Too many moves" in result.notes[-1]


def regrafted(tree, mover, target):
    """By DendroPy: the clade is cut off, and put on the edge that leads to the target."""
    tree = dendropy.Tree.get(data=to_newick(tree)[0], schema="newick", rooting="force-rooted")
    outside = next(tip for tip in tree.leaf_nodes() if tip.taxon.label not in mover | target)
    tree.reroot_at_edge(outside.edge)
    clade, host = (
        tree.mrca(taxon_labels=side, is_bipartitions_updated=False) for side in (mover, target)
    )
    clade.parent_node.remove_child(clade)
    above = host.parent_node
    above.new_child().set_child_nodes([above.remove_child(host), clade])
    return parse_trees(tree.as_string("newick", suppress_edge_lengths=True))


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_a_move_changes_the_quartets_that_regrafting_does(seed):
    rng = np.random.default_rng(seed)
    history = estimate_history(parse_trees(birth_death_topology(8, rng)), rng)
    first, _, third, _ = history.around_edges()[rng.integers(5)]
    moves = list(history.moves_near(Regraft(first, third)))
    move = moves[rng.integers(len(moves))]
    names = np.array(history.tree.taxa)
    expected = regrafted(history.tree, *(set(names[history.members[side]]) for side in move))
    quartets = np.array([*combinations(range(8), 4)], np.int32)
    before, after = (resolve(tree, quartets)[0] for tree in (history.tree, expected))
    assert np.array_equal(resolve(history.after(move), quartets)[0], after)
    assert np.array_equal(history.change(move, quartets).state, after * (after != before))


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("lynx_windows.tsv.gz", {"LCA", "LLY"}),
        ("papionini.nwk.gz", {"Mandrillus_leucophaeus", "Theropithecus_gelada"}),
        ("yeast.nwk", {"Sbay", "Skud"}),
    ],
)
@pytest.mark.filterwarnings("ignore::splitweight.InputWarning")
def test_published_reticulations(shared_data, name, pair):
    first = cluster_trees(read_trees(shared_data / "real" / name)).moves[0]
    assert {*first.taxa, *first.towards} == pair


def test_the_bootstraps_of_a_gene_are_no_loci_with_moves(shared_data):
    assert cluster_trees(read_trees(shared_data / "real/bootstraps_4_genes.nwk.gz")).moves == ()
