from pathlib import Path

import numpy as np
import pytest
from random_trees import dendropy_splits
from scipy.stats import zscore

from splitweight import InputError, SplitWeightEmbedding, read_trees
from splitweight.report.style import save_figure
from splitweight.study.experiments.baobab import analyse_baobabs
from splitweight.study.figures.baobab import space_figure, trees_figure
from splitweight.trees.read import parse_trees
from splitweight.trees.write import newick

TREES = Path(__file__).parents[2] / "workflow/resources/baobab_gene_trees.tsv"


@pytest.fixture(scope="module")
def trees():
    return read_trees(TREES)


@pytest.fixture(scope="module")
def result(trees):
    return analyse_baobabs(trees, starts=30, outliers=5, seed=1)


@pytest.fixture(scope="module")
def splits(trees):
    return dendropy_splits("".join(newick(trees)))


def test_the_paper_keeps_363_trees(result, splits):
    reasons = result.loci.set_aside
    assert result.loci.locus[reasons == "incomplete"].tolist() == ["125", "197", "241", "323"]
    longest = np.array([max(tree.values()) for tree in splits])
    assert longest[reasons == "long edge"].min() > longest[reasons == ""].max()
    assert (reasons == "").sum() == 363


def test_the_chosen_starts_are_the_best_and_the_most_even(trees, result):
    loci, starts = result.loci[result.loci.set_aside == ""], result.starts
    assert starts.starts.sum() == 30
    assert (loci.most_even == 2).sum() == starts.size_2.max()
    scores = zscore(SplitWeightEmbedding().fit_transform(trees[loci.index]).toarray(), ddof=1)
    clusters = [scores[loci.objective == cluster] for cluster in (1, 2)]
    inertia = sum(((rows - rows.mean(axis=0)) ** 2).sum() for rows in clusters)
    assert inertia == pytest.approx(starts.least_inertia.min())


def test_placements_are_counted_as_in_dendropy(result, splits):
    clade = "Ama006,Ape001,Aza037"
    needs = {
        "sister_to_gra_sua": {clade, "Aga001,Asu001", "Adi001,Age001,Aru001,Smi165"},
        "sister_to_rub": {clade, "Ama006,Ape001,Aru001,Aza037"},
    }
    for _, row in result.placements.iterrows():
        members = np.flatnonzero(result.loci[row.selection] == row.cluster)
        assert row.trees == len(members)
        for column, sides in needs.items():
            assert row[column] == sum(sides <= splits[i].keys() for i in members)


def test_figures_state_their_clusters(trees, result, tmp_path):
    figures = (
        trees_figure(trees, result.loci, result.starts),
        space_figure(trees, result.loci, result.starts),
    )
    for figure in figures:
        save_figure(figure, [tmp_path / "figure.svg"])
        words = f"Cluster 1: {(result.loci.objective == 1).sum()} trees"
        assert words in (tmp_path / "figure.svg").read_text() and "30 starts" in figure.get_label()


def test_refusals(trees):
    with pytest.raises(InputError, match="must have the accessions"):
        analyse_baobabs(parse_trees("(a,b,c);"), starts=1, outliers=0, seed=1)
    with pytest.raises(InputError, match="outliers = 400 leaves 0 trees"):
        analyse_baobabs(trees, starts=1, outliers=400, seed=1)
