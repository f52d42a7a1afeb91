import io

import dendropy
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from splitweight import parse_trees, tree_distances
from splitweight.trees.supertree import neighbour_joining
from splitweight.trees.treeset import concatenate


@pytest.mark.parametrize("seed", range(5))
def test_neighbour_joining_equals_dendropys(seed):
    distances, taxa = squareform(pdist(np.random.default_rng(seed).random((9, 20)))), "abcdefghi"
    rows = (",".join(map(str, [name, *row])) for name, row in zip(taxa, distances, strict=True))
    table = io.StringIO("\n".join([",".join([".", *taxa]), *rows]))
    theirs = dendropy.PhylogeneticDistanceMatrix.from_csv(table).nj_tree().as_string("newick")
    ours = neighbour_joining(distances, tuple(taxa), np.arange(9))
    assert tree_distances(concatenate([ours, parse_trees(theirs)]), metric="wrf")[0, 1] < 1e-9
