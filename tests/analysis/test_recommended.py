import numpy as np
import pytest
from scipy.sparse import csr_array, hstack, identity
from sklearn.cluster import KMeans

from splitweight.analysis.recommended import recommended

LENGTHS = np.random.default_rng(1).exponential(size=(60, 6)) * np.repeat(
    [[1, 1, 1, 1, 0, 0], [1, 1, 0, 0, 1, 1]], 30, axis=0
)


@pytest.mark.parametrize(("more_edges", "power"), [(1, 0.5), (2, 0.25)])
def test_it_is_k_means_on_roots_of_shares(more_edges, power):
    lengths = np.hstack([LENGTHS, np.ones((60, more_edges))])
    starts = recommended(csr_array(lengths), 2, rng=np.random.default_rng(1))
    roots = (lengths / lengths.sum(axis=1, keepdims=True)) ** power
    assert np.isclose(starts.cost.min(), KMeans(2, n_init=10, random_state=1).fit(roots).inertia_)


def test_splits_of_one_tree_are_left_out():
    weights = csr_array(hstack([csr_array(LENGTHS), 50 * identity(60)]))
    starts = recommended(weights, 2, rng=np.random.default_rng(1))
    labels = starts.labels[starts.best]
    assert starts.centers.shape[-1] == 6
    assert (labels == labels[0]).tolist() == [True] * 30 + [False] * 30
