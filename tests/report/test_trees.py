import io

import numpy as np
import pytest
from matplotlib.figure import Figure

from splitweight.report import tree_layout as layout
from splitweight.report.trees import draw_cloud, draw_consensus
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.consensus import consensus
from splitweight.trees.read import parse_trees

TREES = "((a:1,b:1):2,c:1,('$\\x$':1,o:4):1);" * 3 + "((a:1,c:1):2,b:1,('$\\x$':1,o:4):1);"


def test_consensus_shows_names_supports_and_marks():
    summary = consensus(parse_trees(TREES)).rooted("o")
    ax = Figure().subplots()
    draw_consensus(ax, summary, marked=summary.support < 1)
    ax.figure.savefig(io.BytesIO())  # would fail if the name were taken for a formula
    places = {text.get_text().strip(): text.get_position() for text in ax.texts}
    assert set(places) == {"a", "b", "c", "o", "$\\x$", "75", "100"}
    assert places["o"] == (1, 0)
    assert places["a"][0] == 1
    ((start, end),) = ax.collections[1].get_segments()
    assert end - start == pytest.approx([0.25, 0])


def test_cloud_has_every_edge_of_every_tree_rooted_on_the_outgroup():
    trees = parse_trees(TREES + "((a,b),(c,o));")
    ax = Figure().subplots()
    draw_cloud(ax, trees, consensus(trees).rooted("o"))
    edges = np.concatenate(ax.collections[0].get_segments()).reshape(-1, 2, 2)
    assert len(edges) == 4 * 8 + 6
    to_outgroup = edges[(edges[:, 1, 0] > 0.9) & (edges[:, 1, 1] < 0.5)]
    assert to_outgroup[:, 0, 0] == pytest.approx([0] * 5, abs=0.02)


def test_rows_follow_a_guide_as_far_as_the_tree_allows():
    tree = parse_trees("((a,b),(c,(d,e)));")
    assert layout.taxon_rows(tree, np.array([4.0, 3, 2, 1, 0])).tolist() == [4, 3, 2, 1, 0]
    assert layout.taxon_rows(tree, np.array([0.0, 2, 1, 3, 4])).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("seed", range(10))
def test_the_slanted_edges_of_a_consensus_do_not_cross(seed):
    tree = random_species_tree(40, np.random.default_rng(seed))
    start, end = layout.slanted_edges(tree, layout.taxon_rows(tree)).transpose(1, 0, 2) @ [1, 1j]
    sides = [
        np.imag(np.conj(end - start)[:, None] * (point - start[:, None])) for point in (start, end)
    ]
    parts = sides[0] * sides[1] < -1e-12
    assert not (parts & parts.T).any()
