from dataclasses import replace
from itertools import permutations

import dendropy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitweight.simulate.species_trees import birth_death_topology, with_uniform_lengths
from splitweight.trees.edit import collapse_edges, drop_tips
from splitweight.trees.quartet_sampling import quartets_around, sample_quartets
from splitweight.trees.quartets import deviations, resolve, resolve_each, resolve_with_paths
from splitweight.trees.read import parse_trees
from splitweight.trees.write import newick


def ragged_trees(seed, n=3, n_taxa=9):
    """Random trees with polytomies and missing taxa."""
    rng = np.random.default_rng(seed)
    trees = parse_trees("".join(birth_death_topology(n_taxa, rng) for _ in range(n)))
    trees = collapse_edges(with_uniform_lengths(trees, 0, 1, rng), min_length=0.2)
    return drop_tips(trees, (trees.taxon < 3) & (rng.random(len(trees.taxon)) < 0.4)), rng


def by_definition(text, quartets):
    """The pairing of each quartet that some edge separates."""
    tree = dendropy.Tree.get(data=text, schema="newick")
    clades = [{tip.taxon.label for tip in node.leaf_iter()} for node in tree]
    for a, *rest in quartets:
        state = 0
        for number, partner in enumerate(rest, 1):
            pair, other = {a, partner}, set(rest) - {partner}
            if pair | other <= clades[0] and any(
                (pair | other) & c in (pair, other) for c in clades
            ):
                state = number
        yield state


@given(st.integers(0, 10**6))
def test_resolve_follows_the_definition(seed):
    trees, rng = ragged_trees(seed)
    quartets = np.array([rng.choice(9, 4, replace=False) for _ in range(60)], dtype=np.int32)
    named = np.array(trees.taxa)[quartets].tolist()
    expected = [list(by_definition(text, named)) for text in newick(trees)]
    assert resolve(trees, quartets).tolist() == expected
    which = rng.integers(len(trees), size=60)
    assert (
        resolve_each(trees, which, quartets).tolist()
        == np.array(expected)[which, range(60)].tolist()
    )


@given(st.integers(0, 10**6))
def test_the_middle_path_follows_the_four_point_formula(seed):
    rng = np.random.default_rng(seed)
    trees = with_uniform_lengths(parse_trees(birth_death_topology(7, rng)), 0.1, 1, rng)
    tree = dendropy.Tree.get(data=next(newick(trees)), schema="newick")
    apart, quartet = tree.phylogenetic_distance_matrix(), rng.choice(7, 4, replace=False)
    a, b, c, d = (tree.taxon_namespace.get_taxon(trees.taxa[i]) for i in quartet)
    sums = [apart(a, b) + apart(c, d), apart(a, c) + apart(b, d), apart(a, d) + apart(b, c)]
    path = resolve_with_paths(trees, quartet[None].astype(np.int32))[1].item()
    assert path * trees.length[:-1].mean() == pytest.approx(np.ptp(sums) / 2, rel=1e-4)


@given(st.integers(0, 10**6))
def test_a_quartet_around_an_edge_spans_that_edge_alone(seed):
    trees, rng = ragged_trees(seed, n=1)
    nodes = np.flatnonzero(trees.taxon < 0)[:-1]
    for node, quartet in zip(nodes, quartets_around(trees, nodes, rng), strict=True):
        if quartet[0] >= 0:
            assert resolve(trees, quartet[None]).item() == 1
            length = np.ones(len(trees.length))
            at_binary_root = (trees.parent == len(length) - 1).sum() == 2
            same_edge = at_binary_root and trees.parent[node] == len(length) - 1
            length[trees.parent == trees.parent[node] if same_edge else node] = 0
            contracted = collapse_edges(replace(trees, length=length), min_length=0)
            assert resolve(contracted, quartet[None]).item() == 0


@pytest.mark.parametrize(
    "text", ["((a,b),(c,d));", "(a,b,(c,d));", "(a,(b,((c,d))));", "(((a,b),c,d));"]
)
def test_rooting_and_unary_nodes_do_not_matter(text):
    trees = parse_trees(text)
    quartets = sample_quartets(trees, np.random.default_rng(1))
    assert len(quartets) and (resolve(trees, quartets) == 1).all()
    orders = np.array(list(permutations(range(4))), dtype=np.int32)
    assert resolve(trees, orders)[0].tolist() == [row.index(row[0] ^ 1) for row in orders.tolist()]


def test_an_unknown_quartet_lies_at_the_mean():
    centered = deviations(np.array([[1], [1], [2], [0]], dtype=np.int8))
    assert np.allclose(centered.sum(axis=0), 0, atol=1e-6)
    assert (centered[3] == 0).all()
