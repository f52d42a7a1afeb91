from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from splitweight.clusterers.scores import accuracy, adjusted_rand_index, contingency

labellings = st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 3)), min_size=1, max_size=40)


@given(labellings)
def test_accuracy_is_that_of_the_best_renaming(rows):
    truth, labels = np.array(rows, dtype=np.int32).T.copy()
    best = max((np.array([*names, -1])[labels] == truth).mean() for names in permutations(range(4)))
    assert accuracy(contingency(truth, labels)) == pytest.approx(best)


@given(labellings)
def test_ari_is_sklearns(rows):
    truth, labels = np.array(rows, dtype=np.int32).T.copy()
    expected = adjusted_rand_score(truth, labels)
    assert adjusted_rand_index(contingency(truth, labels)) == pytest.approx(expected)
