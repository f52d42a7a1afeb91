from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from splitweight.analysis import place
from splitweight.analysis.pipeline import cluster_trees, default_labels
from splitweight.clusterers.methods import METHODS
from splitweight.errors import InputError
from splitweight.simulate.gene_trees import simulate_gene_trees
from splitweight.simulate.noise import add_noise
from splitweight.simulate.species_trees import birth_death_topology, with_uniform_lengths
from splitweight.trees.edit import drop_tips
from splitweight.trees.read import parse_trees, read_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import concatenate

ONE = "((a:1,b:1):1,c:1,(d:1,(e:1,f:1):1):1);"
OTHER = "((a:1,f:1):1,d:1,(b:1,(e:1,c:1):1):1);"


def mixture(sizes, n_taxa=16, seed=0):
    rng = np.random.default_rng(seed)
    parts = []
    for size in sizes:
        topology = parse_trees(birth_death_topology(n_taxa, rng))
        parts.append(
            simulate_gene_trees(with_uniform_lengths(topology, 0.5, 2, rng), size, seed=rng)
        )
    return concatenate(parts), np.repeat(np.arange(len(sizes)), sizes)


def without(trees, which_trees, taxa):
    return drop_tips(trees, which_trees[trees.tree_of_node()] & np.isin(trees.taxon, taxa))


def ari(truth, result):
    return adjusted_rand_score(truth, result.labels)


@pytest.mark.parametrize("sizes", [[150], [100, 60], [80, 70, 60, 50, 40], [264, 36]])
def test_finds_the_species_trees_in_noisy_gene_trees(sizes):
    trees, truth = mixture(sizes)
    result = cluster_trees(add_noise(trees, np.random.default_rng(1)))
    inside = result.labels > 0
    assert result.k == result.evidence.supported_k == len(sizes)
    assert inside.mean() > 0.96
    assert np.array_equal(result.labels[inside], truth[inside] + 1)


def test_two_quartets_are_two_clusters_and_the_third_resolution_is_none():
    species = ["((a:1,b:1):1,(c:1,d:1):1);", "((a:1,c:1):1,(b:1,d:1):1);"]
    trees = concatenate([simulate_gene_trees(one, 150, seed=i) for i, one in enumerate(species)])
    assert cluster_trees(trees).k == 2


def test_many_random_trees_are_not_a_second_history():
    result = cluster_trees(mixture([140, *[1] * 60])[0])
    assert result.k == 1
    assert not any(test.divides for test in result.evidence.tests)


def test_describes_each_cluster():
    result = cluster_trees(parse_trees(OTHER * 20 + ONE * 30))
    first, second = result.clusters
    assert first.members.tolist() == list(range(20, 50))
    assert first.medoid in first.members and second.medoid in second.members
    assert {(s.taxa, s.inside, s.outside) for s in second.distinguishing} == {
        (("a", "f"), 1, 0),
        (("c", "e"), 1, 0),
        (("a", "d", "f"), 1, 0),
    }
    assert first.stability == second.stability == 1
    assert (result.firmness == 1).all()
    assert result.map.explained[0] == pytest.approx(1)
    assert result.map.faithfulness == pytest.approx(1)


def test_the_map_is_the_pca_of_the_scaled_weights():
    from sklearn.decomposition import PCA

    from splitweight.embed.scaling import scale
    from splitweight.trees.splits import find_splits

    trees, _ = mixture([50, 40, 30])
    pca = PCA(2, svd_solver="full")
    expected = pca.fit_transform(scale(find_splits(trees).weights, "relative").toarray())
    found = cluster_trees(trees, keep_outliers=True).map
    assert np.allclose(np.abs(found.coordinates), np.abs(expected), atol=1e-4)
    assert np.allclose(found.explained, pca.explained_variance_ratio_)


def test_clusters_forced_on_one_history_are_unstable():
    result = cluster_trees(mixture([150], n_taxa=50)[0], k=3)
    assert (result.k, result.evidence.supported_k) == (3, 1)
    assert max(cluster.stability for cluster in result.clusters) < 0.7
    assert np.nanmean(result.firmness) < 0.8


def test_the_search_for_k_says_when_it_stops_early():
    result = cluster_trees(mixture([40, 40, 40])[0], max_k=2)
    assert result.k == 2
    assert "there may be more" in result.evidence.summary


def test_the_same_seed_gives_the_same_result():
    trees, _ = mixture([40, 30], n_taxa=8)
    one, other = cluster_trees(trees, seed=5), cluster_trees(trees, seed=5)
    assert np.array_equal(one.labels, default_labels(trees, 5))
    assert np.array_equal(one.firmness, other.firmness, equal_nan=True)
    assert np.array_equal(one.map.coordinates, other.map.coordinates)
    assert one.evidence.tests[0].p_value == other.evidence.tests[0].p_value


def test_locus_rates_change_nothing():
    trees, _ = mixture([60, 50], n_taxa=8)
    rated = add_noise(trees, np.random.default_rng(1), rate_sigma=1.5, long_edge_share=0)
    assert np.array_equal(cluster_trees(rated, k=4).labels, cluster_trees(trees, k=4).labels)


@pytest.mark.parametrize("share", [0.002, 0.2])
def test_trees_with_tips_deleted_are_clustered(share):
    trees, truth = mixture([100, 100])
    result = cluster_trees(
        drop_tips(trees, np.random.default_rng(1).random(len(trees.taxon)) < share)
    )
    assert ari(truth, result) > 0.98
    assert any("Taxa are missing" in note for note in result.notes)


def test_shared_gaps_make_no_cluster():
    trees, _ = mixture([300])
    lacking = np.arange(300) % 2 == 0
    trees = without(trees, lacking, [0, 1, 2, 3])
    assert cluster_trees(trees).k == 1
    assert ari(lacking, cluster_trees(trees, k=2)) < 0.05


def test_histories_are_found_across_patterns_of_gaps():
    trees, truth = mixture([90, 90, 90])
    for pattern, taxa in enumerate([range(6), range(6, 12), range(11, 16)]):
        trees = without(trees, np.arange(270) % 3 == pattern, list(taxa))
    result = cluster_trees(trees)
    assert result.k == 3 and ari(truth, result) > 0.95


def test_trees_with_no_taxon_in_common_are_refused():
    trees, _ = mixture([200])
    first = np.arange(200) < 100
    with pytest.raises(InputError, match=r"share too few taxa .* 100 of 200 trees"):
        cluster_trees(without(without(trees, first, range(8)), ~first, range(8, 16)))


def test_a_few_trees_of_other_taxa_are_set_aside():
    result = cluster_trees(parse_trees(ONE * 40 + "((a,x),y,(z,b));"))
    assert result.reasons[-1] == "it shares too few taxa with the other trees"


@pytest.mark.parametrize("k", [None, 2])
def test_unlike_trees_are_set_aside(k):
    trees, _ = mixture([200, 3, *[1] * 10], n_taxa=30)
    result = cluster_trees(trees, k=k)
    assert result.k == (k or 1)
    assert np.flatnonzero(result.labels == 0).tolist() == list(range(200, 213))
    assert all("unlike" in reason for reason in result.reasons[200:])
    assert np.isnan(result.firmness[200:]).all() and np.isfinite(result.map.coordinates).all()


def test_a_long_edge_is_named_and_only_the_papers_recipe_isolates_it():
    trees, _ = mixture([100], n_taxa=8)
    length = trees.length.copy()
    length[np.flatnonzero(trees.taxon == 2)[7]] = 1000
    trees = replace(trees, length=length)
    assert f"the edge to {trees.taxa[2]} is 9" in cluster_trees(trees).reasons[7]
    kept = cluster_trees(trees, k=2, scaling="raw", keep_outliers=True)
    assert kept.clusters[1].members.tolist() == [7]
    assert (cluster_trees(trees, k=2, method="paper").labels > 0).all()


def test_a_cluster_of_a_few_trees_is_set_aside_and_the_rest_clustered_again():
    far = ONE.replace(":1", ":500")
    result = cluster_trees(parse_trees(ONE * 30 + OTHER * 20 + far * 2), k=2, scaling="raw")
    assert result.labels.tolist() == [1] * 30 + [2] * 20 + [0] * 2
    assert "in a group of only 2" in result.reasons[-1]


def test_trees_that_say_nothing_are_set_aside():
    floor = "((a:1,b:1):1e-6,c:1,(d:1,(e:1,f:1):0):1.02e-6);"
    trees = parse_trees(ONE * 3 + "(a:1,b:1,c:1);" + floor)
    result = cluster_trees(drop_tips(trees, trees.tree_of_node() == 0))
    assert result.labels.tolist() == [0, 1, 1, 0, 0]
    assert [reason[:10] for reason in result.reasons] == [
        "no tree",
        "",
        "",
        "fewer than",
        "unresolved",
    ]
    assert np.isnan(result.map.coordinates[[0, 3, 4]]).all()


def test_edges_of_least_length_are_no_evidence():
    text = "(((a:1,{}:1):1e-6,{}:1):1,d:1,(e:1,f:1):1);"
    result = cluster_trees(parse_trees(text.format("b", "c") * 50 + text.format("c", "b") * 50))
    assert result.k == 1
    assert "collapsed in 100 trees" in result.notes[0]


@pytest.mark.parametrize("unit", [":1e-9", ":0", ""])
def test_tiny_zero_or_absent_lengths_keep_the_topology(unit):
    result = cluster_trees(parse_trees((ONE * 30 + OTHER * 20).replace(":1", unit)))
    assert result.labels.tolist() == [1] * 30 + [2] * 20
    assert any("topology only" in note for note in result.notes) == (unit != ":1e-9")


def test_one_tree_without_lengths_means_topology_only():
    trees = parse_trees(ONE * 30 + OTHER * 20 + ONE.replace("a:1", "a"))
    result = cluster_trees(trees)
    assert result.labels[-1] == 1
    assert "missing from 1 of 51 trees" in result.notes[0]
    with pytest.raises(InputError, match="needs edge lengths"):
        cluster_trees(trees, scaling="raw")


@pytest.mark.parametrize("method", ["recommended", "paper", "gmm", "ward", "average"])
@pytest.mark.parametrize("text", [ONE, ONE + OTHER, ONE * 40, "((a,b),(c,d));" * 12])
def test_few_or_identical_trees_are_one_cluster(text, method):
    if method == "paper" and ":" not in text:
        method = "kmeans"
    result = cluster_trees(parse_trees(text), method=method)
    assert (result.labels == 1).all()
    assert np.isfinite(result.map.coordinates).all()


@pytest.mark.parametrize("method", [name for name in METHODS if not METHODS[name].finds_k])
def test_k_can_be_as_large_as_the_number_of_different_trees(method):
    assert cluster_trees(parse_trees(ONE * 2 + OTHER), k=2, method=method).labels.tolist() == [
        1,
        1,
        2,
    ]
    result = cluster_trees(parse_trees(ONE * 30), k=2, method=method)
    assert result.k == 1 and "only into 1" in result.notes[-1]


@pytest.mark.parametrize("deleted", [0, 0.1])
@pytest.mark.parametrize(
    "options",
    [{"method": method} for method in METHODS if method != "paper"]
    + [{"scaling": "topology"}, {"method": "ward", "pca": 5}],
    ids=str,
)
def test_every_method_finds_clear_clusters(options, deleted):
    trees, truth = mixture([40, 30], n_taxa=24)
    trees = drop_tips(trees, np.random.default_rng(1).random(len(trees.taxon)) < deleted)
    result = cluster_trees(trees, **options)
    inside = result.labels > 0
    assert inside.mean() > 0.85
    assert adjusted_rand_score(truth[inside], result.labels[inside]) > 0.9


@pytest.mark.parametrize("scaling", [None, "zscore"])
def test_trees_beyond_the_sample_join_the_nearest_cluster(monkeypatch, scaling):
    monkeypatch.setattr(place, "MAX_CORE_TREES", 200)
    result = cluster_trees(parse_trees(ONE * 2100 + OTHER * 900), scaling=scaling)
    assert result.labels.tolist() == [1] * 2100 + [2] * 900
    assert "random sample" in result.notes[0]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (ONE, {"method": "wart"}, "did you mean 'ward'"),
        (ONE, {"scaling": "log"}, "unknown scaling"),
        (ONE, {"k": 0}, "k must be a whole number"),
        (ONE, {"k": 1.5}, "k must be a whole number"),
        (ONE, {"seed": -1}, "seed must be"),
        (ONE, {"k": 2}, "cannot make 2 clusters of 1 tree"),
        (ONE, {"k": 2, "method": "dbscan"}, "leave out k"),
        (ONE, {"method": "paper", "scaling": "raw"}, "uses z-scores"),
        (ONE + OTHER, {"method": "dbscan", "params": {"epsilon": 1}}, "unknown parameter"),
        (ONE + OTHER, {"method": "dbscan", "params": {"eps": 0.01}}, "found no cluster"),
        (ONE * 10_001, {"method": "average"}, "at most 10,000, not 10,001"),
        ("(a,b,c);(a,b,c,d);", {}, "nothing to cluster"),
        (ONE + ONE.replace("a", "x"), {"method": "paper"}, "needs half of the trees"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_refusals(text, options, message):
    with pytest.raises(InputError, match=message):
        cluster_trees(parse_trees(text), **options)


def test_a_path_is_not_a_tree_set():
    with pytest.raises(TypeError, match="read_trees"):
        cluster_trees("genes.nwk")


def test_bootstraps_give_their_four_genes(shared_data):
    result = cluster_trees(read_trees(shared_data / "real/bootstraps_4_genes.nwk.gz"))
    assert ari(np.repeat(range(4), 100), result) >= 0.95


@pytest.mark.parametrize("name", ["mammals", "plants_1kp", "papionini"])
def test_published_gene_trees_have_one_history(shared_data, name):
    assert cluster_trees(read_trees(shared_data / f"real/{name}.nwk.gz")).k == 1


@pytest.mark.parametrize("has_lengths", [True, False])
def test_the_mean_tree_and_variance_are_those_of_the_embedding(has_lengths):
    trees = simulate_gene_trees("(((a:1,b:1):1,c:2):1,(d:1,e:1):1);", 200, seed=1)
    splits = find_splits(trees)
    rows = splits.weights.toarray() if has_lengths else splits.weights.toarray() > 0
    given = trees if has_lengths else replace(trees, length=trees.length * np.nan)
    (cluster,) = cluster_trees(given, k=1, keep_outliers=True).clusters
    own, mean = find_splits(cluster.mean_tree), np.zeros(rows.shape[1])
    columns = [splits.labels().index(label) for label in own.labels()]
    mean[columns] = own.weights.toarray()[0]
    assert mean[columns] == pytest.approx(rows.mean(axis=0)[columns])
    assert cluster.variance == pytest.approx(((rows - mean) ** 2).sum(axis=1).mean())


def test_a_missing_taxon_adds_no_variance():
    trees = parse_trees("((a:1,b:2):3,c:4,(d:5,e:6):7);" * 9 + "((a:1,b:2):3,c:4,d:12);")
    assert cluster_trees(trees, k=1).clusters[0].variance == pytest.approx(0)
