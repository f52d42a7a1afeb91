import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score
from study_runs import samples, scores

from splitweight import InputError
from splitweight.study.experiments.pairs.distance_cost import compare_routes
from splitweight.study.experiments.pairs.samples import embedded
from splitweight.study.experiments.pairs.species import species_trees
from splitweight.study.experiments.pairs.summary import CELL


def test_wards_score_is_that_of_the_papers_dense_centred_recipe():
    changes = {"sample_sizes": [[30, 70]], "pairs": [[2, 5], [5, 9]]}
    ((plan, weights),) = embedded(samples("taxa8", [3], **changes))
    ward = scores("taxa8", [3], **changes).query("method == 'ward'")
    for pair, row in zip(plan.groups, ward.itertuples(), strict=True):
        dense = weights.toarray()[pair.rows()]
        labels = hierarchy.fcluster(hierarchy.ward(zscore(dense[:, dense.any(0)])), 2, "maxclust")
        agree = np.mean(labels == np.repeat([1, 2], [30, 70]))
        assert row.accuracy == pytest.approx(max(agree, 1 - agree))
        assert row.ari == pytest.approx(adjusted_rand_score(pair.truth(), labels))


def test_a_cell_does_not_depend_on_what_else_is_run():
    alone = scores("taxa8", [2], sample_sizes=[20], pairs=[[3, 4]])
    among = scores("taxa8", [1, 2], sample_sizes=[10, 20], pairs=[[1, 3], [3, 4]])
    same = among.query("replicate == 2 and size_a == 20 and tree_b == '4'")
    same = same.reset_index(drop=True).assign(seconds=alone.seconds)
    pd.testing.assert_frame_equal(alone, same)


def test_labels_pick_among_the_same_starts():
    table = scores("weights_a", [1], sample_sizes=[30]).set_index(CELL).accuracy.unstack()
    assert table.labels.isna().groupby("method").all().to_dict() == {
        "gmm": False,
        "kmeans": False,
        "recommended": False,
        "ward": True,
    }
    assert (table.labels - table.objective).min() == 0
    assert (table.labels - table.objective).max() > 0


def test_both_routes_are_measured():
    weights, distances = compare_routes(samples("distances8", [1], sample_sizes=[300]))
    assert (weights[4], distances[4]) == ("split weights", "Robinson-Foulds")
    assert min(weights[5], distances[5]) > 0.9
    assert distances[7] > 600 * 599 / 2 * 8 / 2**20 > weights[7] > 0


@pytest.mark.parametrize(
    ("newick", "message"),
    [
        (["((a:1,b:1):1,c:1);", "((a:1,b:1):1,d:1);"], "tree 1 lacks d"),
        (["((a:1,b:1):1,c:1);" * 2], "one tree in each entry"),
        (["((a:1,b:1):1,c:1);", "((a,c),b);"], "tree 2 lacks lengths"),
        (["((a:1,b:1):1,c:1);", "((a:1,c:1,b:1);"], "experiments.x.species_trees"),
    ],
)
def test_unusable_species_trees(newick, message):
    with pytest.raises(InputError, match=message):
        species_trees("x", {"species_trees": {"newick": newick}}, 1)
