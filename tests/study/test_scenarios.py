import numpy as np
import pytest
from scipy.stats import expon
from study_runs import samples, scores

from splitweight import parse_trees, simulate_gene_trees, tree_distances
from splitweight.simulate.estimation import estimated
from splitweight.study.experiments.pairs.ceiling import (
    _paths,
    ceilings,
    log_likelihoods,
    topology_shares,
)
from splitweight.trees.quartets import resolve, state_counts
from splitweight.trees.treeset import concatenate

NETWORK = "((a:2,(b:1)#H1:1::0.88):1,((#H1:0.5::0.12,c:1.5):0.5,d:2):1);"
QUARTET = np.array([[0, 1, 2, 3]], np.int32)


def test_a_networks_loci_are_dealt_to_its_trees():
    ((plan, trees),) = samples("x", [1], network=NETWORK, sample_sizes=[5000])
    (group,) = plan.groups
    assert (plan.size_a, plan.size_b, group.trees) == (4400, 600, ("1", "2"))
    major, minor = (state_counts(resolve(trees[s], QUARTET))[0] / len(s) for s in group.spans)
    assert major[0] == pytest.approx(1 - 2 / 3 * np.exp(-2), abs=0.02)
    assert minor[2] == pytest.approx(1 - 2 / 3 * np.exp(-0.5), abs=0.06)


def test_three_trees_are_clustered_in_three():
    rows = scores("taxa8", [1], groups=[[1, 2, 3]], sample_sizes=[60])
    assert set(rows.tree_b) == {"2,3"} and rows.k_right.isna().all()
    assert rows.query("method == 'recommended'").accuracy.min() > 0.9


def test_individuals_noise_and_missing_tips():
    changes = {"individuals": 3, "missing": 0.25, "sample_sizes": [400], "pairs": [[1, 2]]}
    ((_, trees),) = samples("taxa8", [1], **changes)
    assert len(trees.taxa) == 24 and trees.presence().mean() == pytest.approx(0.75, abs=0.02)
    ((_, few),) = samples("distances4", [1], missing=0.99)
    assert few.presence().sum(axis=1).min() == 3
    (_, plain), (_, noisy) = (
        samples("distances4", [1], **more)[0] for more in ({}, {"noise": {"rate_sigma": 0.7}})
    )
    rates = np.log(noisy.length / plain.length).reshape(2000, -1)[:, :-1]
    assert rates.std(axis=1).max() < 1e-9 and rates.std() == pytest.approx(0.7, abs=0.04)


def test_neighbour_joining_recovers_the_tree_and_its_lengths_from_many_sites():
    true = parse_trees("((a:1,d:2):1,(c:1,(b:3,e:1):0.5):1);")
    found = estimated(true, 1_000_000, 0.1, np.random.default_rng(0))
    assert _paths(found) == pytest.approx(0.1 * _paths(true), rel=0.02)


def test_without_signal_the_estimate_does_not_know_the_true_tree():
    true = simulate_gene_trees("((a:1,b:1):1,(c:1,d:1):1);", 300, seed=1)
    found = estimated(true, 10, 1e-12, np.random.default_rng(0))
    assert len(np.unique(resolve(found, QUARTET))) == 1


@pytest.mark.usefixtures("iqtree")
def test_iqtree_estimates_where_asked():
    changes = {"sample_sizes": [3], "missing": 0.1}
    estimate = {"sites": 20_000, "rate": 0.02, "tool": "iqtree"}
    ((_, true),), ((_, found),) = (
        samples("distances4", [1], **changes, **more) for more in ({}, {"estimate": estimate})
    )
    assert (found.presence() == true.presence()).all()
    assert _paths(found) == pytest.approx(0.02 * _paths(true), rel=0.2)
    assert tree_distances(concatenate([true, found])).diagonal(6).sum() <= 2


def test_the_likelihood_is_the_coalescents_density():
    species = parse_trees("((a:1,b:2):1,c:3);")
    # a and b meet 0.3 into their edge, and then c 0.4 above the root; or all meet above it.
    genes = parse_trees("((a:1.3,b:2.3):1.1,c:3.4);((a:2.2,c:3.2):0.5,b:3.7);((a:1,b:1):1,c:3);")
    first = expon.pdf(0.3) * expon.pdf(0.4)
    second = expon.sf(1) * expon.pdf(0.2, scale=1 / 3) / 3 * expon.pdf(0.5)
    assert np.exp(log_likelihoods(species, _paths(genes))) == pytest.approx([first, second, 0])


def test_the_ceilings():
    species = "((a:1,b:1):0.5,(c:1,d:1):0.5);((a:1,c:1):0.5,(b:1,d:1):0.5);"
    trees = parse_trees(species + "(((a:1,b:1):1,c:1):1,d:1);" * 2)
    assert topology_shares(trees[1]) == pytest.approx(
        np.exp(-1) / 3 + np.array([0, 1, 0]) * 0.6321, abs=1e-4
    )
    rows = np.array([row[3:] for row in ceilings("x", {}, trees, 20, 1)]).reshape(20, 6, 2).mean(0)
    # Only a gene tree with no coalescence below the root could have either of the first two.
    assert rows[0] == pytest.approx([1 - np.exp(-1) / 2] * 2, abs=0.02)
    assert rows[1] == pytest.approx([1, 0.5]) and rows[5] == pytest.approx([0.5, 0.5])
