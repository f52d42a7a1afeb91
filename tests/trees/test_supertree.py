import io

import dendropy
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from splitweight import parse_trees, tree_distances
from splitweight.trees.supertree import join_neighbours, neighbour_joining
from splitweight.trees.treeset import concatenate


@pytest.mark.parametrize("seed", range(5))
def test_neighbour_joining_equals_dendropys(seed):
    distances, taxa = squareform(pdist(np.random.default_rng(seed).random((9, 20)))), "abcdefghi"
    rows = (",".join(map(str, [name, *row])) for name, row in zip(taxa, distances, strict=True))
    table = io.StringIO("\n".join([",".join([".", *taxa]), *rows]))
    theirs = dendropy.PhylogeneticDistanceMatrix.from_csv(table).nj_tree().as_string("newick")
    ours = neighbour_joining(distances, tuple(taxa), np.arange(9))
    assert tree_distances(concatenate([ours, parse_trees(theirs)]), metric="wrf")[0, 1] < 1e-9


@pytest.mark.parametrize("most", [3, 10**6])
def test_skipping_rows_never_misses_the_best_pair(most):
    distances = np.triu(np.random.default_rng(most).integers(1, most, (60, 60)), 1).astype(float)
    distances += distances.T
    parent, _ = join_neighbours(distances.copy())
    nodes = list(range(60))
    for joined in range(60, 117):
        totals = distances.sum(axis=1)
        scores = (len(nodes) - 2) * distances - totals - totals[:, None]
        np.fill_diagonal(scores, np.inf)
        a, b = (nodes.index(node) for node in np.flatnonzero(parent == joined))
        assert scores[a, b] == pytest.approx(scores.min(), rel=1e-9)
        distances[a] = distances[:, a] = (distances[a] + distances[b] - distances[a, b]) / 2
        distances, nodes[a] = np.delete(np.delete(distances, b, 0), b, 1), joined
        del nodes[b]
