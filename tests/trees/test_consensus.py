import subprocess
from dataclasses import replace

import dendropy
import numpy as np
import pytest

from splitweight.errors import InputError
from splitweight.simulate.gene_trees import gene_trees_of, simulate_gene_trees
from splitweight.simulate.species_trees import (
    birth_death_topology,
    with_uniform_lengths,
)
from splitweight.trees.consensus import consensus
from splitweight.trees.edit import drop_tips
from splitweight.trees.read import parse_trees, read_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import concatenate
from splitweight.trees.write import newick


def species_tree(n_taxa, seed, low=0.5, high=2.0):
    rng = np.random.default_rng(seed)
    return with_uniform_lengths(parse_trees(birth_death_topology(n_taxa, rng)), low, high, rng)


def side(names, taxa):
    return frozenset(names) if min(taxa) not in names else frozenset(taxa) - frozenset(names)


def edges(summary):
    """Each split's (support, length)."""
    taxa, clades = np.array(summary.tree.taxa), summary.clades()
    return {
        side(taxa[clade].tolist(), taxa[clades[-1]].tolist()): (support, length)
        for clade, support, length in zip(
            clades[:-1], summary.support, summary.tree.length, strict=False
        )
    }


def split_set(tree):
    return set(find_splits(tree).labels())


@pytest.mark.parametrize("n_taxa", [4, 9, 16, 70])
@pytest.mark.parametrize("min_support", [0, 0.5])
def test_equals_dendropy_on_complete_trees(n_taxa, min_support):
    trees = simulate_gene_trees(species_tree(n_taxa, n_taxa), 201, seed=1)
    theirs = dendropy.TreeList.get(
        data="".join(newick(trees)), schema="newick", rooting="force-unrooted"
    )
    expected = theirs.consensus(min_freq=min_support, set_edge_lengths="mean-length")
    found = edges(consensus(trees, min_support=min_support))
    nodes = [node for node in expected if node.parent_node]
    assert len(found) == len(nodes)
    for node in nodes:
        support, length = found[side([tip.taxon.label for tip in node.leaf_iter()], trees.taxa)]
        assert length == pytest.approx(node.edge.length)
        assert np.isnan(support) if node.is_leaf() else support == pytest.approx(node.support)


@pytest.mark.parametrize("seed", range(10))
def test_is_the_literal_greedy_consensus_of_discordant_trees(seed):
    trees = simulate_gene_trees(species_tree(12, seed, 0.01, 0.2), 6, seed=seed)
    splits = find_splits(trees)
    counts = np.bincount(splits.weights.indices)
    taken = []
    for column in np.argsort(-counts, kind="stable"):
        new = set(splits.labels([column])[0].split(","))
        if all(new <= old or old <= new or not new & old for old in taken):
            taken.append(new)
    assert split_set(consensus(trees).tree) == {",".join(sorted(names)) for names in taken}


@pytest.mark.parametrize("n_taxa", [16, 80])
def test_finds_the_species_tree_when_no_tree_is_complete(n_taxa):
    species = species_tree(n_taxa, 3, 1, 2)
    trees = simulate_gene_trees(species, 600, seed=2)
    dropped = np.random.default_rng(4).random(len(trees.taxon)) < 0.3
    trees = drop_tips(trees, dropped & (trees.taxon >= 0))
    trees = trees[~trees.presence().all(axis=1)]
    assert split_set(consensus(trees).tree) == split_set(species)


def test_recovers_a_tree_and_its_lengths_from_its_own_pieces():
    species = species_tree(20, 5)
    copies = concatenate([species] * 100)
    dropped = np.random.default_rng(1).random(len(copies.taxon)) < 0.3
    found = consensus(drop_tips(copies, dropped & (copies.taxon >= 0)))
    assert np.nanmin(found.support) == 1
    assert split_set(found.tree) == split_set(species)
    assert find_splits(found.tree).weights.data == pytest.approx(find_splits(species).weights.data)


def test_support_counts_only_trees_that_could_show_the_split():
    found = consensus(
        parse_trees("((a,b),c,(d,e));" * 3 + "((a,c),b,(d,e));" + "((b,c),(d,e));" * 6)
    )
    supports = {names: support for names, (support, _) in edges(found).items()}
    assert supports[frozenset("cde")] == 0.75
    assert supports[frozenset("de")] == 1
    assert sorted(found.informative[np.isfinite(found.support)]) == [4, 10]


@pytest.mark.usefixtures("iqtree")
def test_support_is_iqtrees_gene_concordance_factor(tmp_path):
    trees = simulate_gene_trees(species_tree(14, 6), 100, seed=1)
    dropped = np.random.default_rng(2).random(len(trees.taxon)) < 0.25
    trees = drop_tips(trees, dropped & (trees.taxon >= 0))
    found = consensus(trees)
    genes = dendropy.TreeList.get(data="".join(newick(trees)), schema="newick")
    for gene in genes:
        gene.deroot()  # IQ-TREE would take a root for a taxon
    genes.write(path=tmp_path / "genes", schema="newick", suppress_rooting=True)
    (tmp_path / "tree").write_text(next(newick(found.tree)))
    command = ["iqtree2", "-t", "tree", "--gcf", "genes", "--prefix", "out", "-T", "1", "-quiet"]
    subprocess.run(command, cwd=tmp_path, check=True)
    theirs = dendropy.Tree.get(path=tmp_path / "out.cf.tree", schema="newick")
    expected = {
        side([tip.taxon.label for tip in node.leaf_iter()], trees.taxa): float(node.label) / 100
        for node in theirs.internal_nodes(exclude_seed_node=True)
    }
    supports = {names: share for names, (share, _) in edges(found).items() if share > 0}
    assert supports == pytest.approx(expected, abs=0.001)


def test_a_rare_taxon_is_placed_by_the_trees_that_have_it():
    common = "((a,b),(c,d),(e,f));" * 200
    rare = "(((a,x),b),(c,d),(e,f));" * 4 + "((a,b),((c,d),x),(e,f));"
    found = edges(consensus(parse_trees(common + rare)))
    assert found[frozenset("bcdef")][0] == 0.8
    assert frozenset("cdx") not in found


@pytest.mark.parametrize("seed", range(30))
def test_patchy_discordant_trees_give_a_valid_tree(seed):
    rng = np.random.default_rng(seed)
    species = species_tree(int(rng.integers(5, 20)), seed, 0.01, 1)
    trees = gene_trees_of(species, int(rng.integers(3, 30)), rng)
    dropped = (rng.random(len(trees.taxon)) < rng.uniform(0, 0.5)) & (trees.taxon >= 0)
    trees = drop_tips(trees, dropped)
    found = consensus(trees)
    n_children = np.bincount(found.tree.parent[:-1])
    assert (n_children[found.tree.taxon < 0] >= 2).all()
    assert (found.tree.parent[:-1] > np.arange(len(n_children) - 1)).all()
    has = trees.presence()
    assert (found.tree.presence()[0] == has[has.sum(axis=1) > 2].any(axis=0)).all()


def test_taxa_that_never_meet_are_placed():
    found = consensus(parse_trees("((x,a),b,(c,(d,e)));((x,a),b,(c,(d,f)));"))
    assert {"a,x", "a,b,x", "d,e,f"} <= split_set(found.tree)


def test_no_edge_is_invented_between_groups_with_no_taxon_in_common():
    found = consensus(parse_trees("((a,b),(c,d));((e,f),(g,h));"))
    assert found.tree.presence().all()
    assert split_set(found.tree) <= {*"abcdefgh", "a,b", "c,d", "e,f", "g,h"}


def test_leaves_out_taxa_that_no_tree_has_and_ignores_tiny_trees():
    trees = parse_trees("((a,b),(c,d));(a,y);((a,z),(c,d));")[:2]
    assert next(newick(consensus(trees).tree)) == "(c,d,(a,b));"


def test_stars_stay_stars():
    assert split_set(consensus(parse_trees("(a,b,c,d,e);(a,b,c,d);")).tree) == set("abcde")
    assert split_set(consensus(parse_trees("(a,b,c);(a,b,d);")).tree) == set("abcd")


def test_refuses_trees_without_splits():
    with pytest.raises(InputError, match="at least three taxa"):
        consensus(parse_trees("(a,b);"))


def test_takes_rows_of_splits_found_earlier():
    trees = simulate_gene_trees(species_tree(8, 1), 40, seed=1)
    splits = find_splits(trees)
    part = consensus(replace(splits, weights=splits.weights[:15]))
    assert list(newick(part.tree)) == list(newick(consensus(trees[:15]).tree))


def test_a_deep_ladder_needs_no_recursion():
    ladder = parse_trees("(" * 1499 + "t0," + ",".join(f"t{i})" for i in range(1, 1500)) + ";")
    assert split_set(consensus(ladder).rooted("t0").tree) == split_set(ladder)


def test_rooting_keeps_each_support_on_its_split():
    found = consensus(simulate_gene_trees(species_tree(12, 2), 50, seed=1))
    before = edges(found)
    for taxon in found.tree.taxa:
        for names, (support, _) in edges(found.rooted(taxon)).items():
            assert support == pytest.approx(before[names][0], nan_ok=True)


def test_plants_with_no_complete_tree_give_known_clades(shared_data):
    found = consensus(read_trees(shared_data / "real" / "plants_1kp.nwk.gz"))
    assert found.tree.presence().all()
    grasses = "Brachypodium_distachyon,Oryza_sativa,Sorghum_bicolor,Zea_mays"
    assert grasses in split_set(found.tree)
