from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitweight.partition.counting import count_subsets, laid_out
from splitweight.partition.inputs.alignment import Alignment
from splitweight.partition.logdet import (
    columns_of,
    count_tables,
    cut_scores,
    encode,
    logdet,
    pair_tables,
)
from splitweight.simulate.sequences import simulate_sequences
from splitweight.study.experiments.partition import scenarios, simulate_bases


def test_logdet_agrees_with_cogent3():
    import cogent3
    from cogent3.evolve import fast_distance

    rng = np.random.default_rng(1)
    tree, model = scenarios(9, rng)["other_model"]
    characters = simulate_sequences(tree, 2000, model=model, seed=rng)
    characters[rng.random(characters.shape) < 0.1] = ord("-")
    characters[rng.random(characters.shape) < 0.02] = ord("R")
    aligned = cogent3.make_aligned_seqs(Alignment(tree.taxa, characters).sequences(), moltype="dna")
    calculator = fast_distance.ParalinearPair(alignment=aligned)  # needs no long compilation
    calculator.run(show_progress=False)
    theirs = calculator.get_pairwise_distances()
    expected = [theirs[pair] for pair in combinations(tree.taxa, 2)]
    assert logdet(pair_tables(encode(characters))) == pytest.approx(expected, rel=1e-9)


@given(st.integers(2, 18), st.lists(st.sampled_from([0, 1, 63, 64, 513, 8704, 9000]), max_size=3))
def test_counts_follow_the_definition(n_taxa, sizes):
    rng = np.random.default_rng(n_taxa)
    bases = rng.choice(np.array([0, 1, 2, 4, 8], np.uint8), (200, n_taxa))
    bases[:, :2] = 8  # the largest count that a cell can reach
    sites, offsets = rng.integers(200, size=sum(sizes)), np.cumsum([0, *sizes])
    i, j = np.triu_indices(n_taxa, 1)
    for run, tables in enumerate(count_tables(columns_of(bases), sites, offsets)):
        one_hot = 1.0 * (bases[sites[offsets[run] : offsets[run + 1]], :, None] == [1, 2, 4, 8])
        expected = np.tensordot(one_hot, one_hot, (0, 0))[i, :, j]
        assert np.array_equal(tables, expected.reshape(-1, 16))


def test_saturated_empty_and_incomplete_pairs_have_no_logdet():
    tables = np.array([np.eye(4)[[1, 0, 2, 3]], np.zeros((4, 4)), np.diag([5, 5, 5, 0]), np.eye(4)])
    assert logdet(tables.reshape(4, 16)) == pytest.approx([np.nan] * 3 + [0], nan_ok=True)


def test_cut_scores_follow_the_definition():
    rng = np.random.default_rng(2)
    bases = simulate_bases(scenarios(5, rng)["same"], 600, rng)
    bases[:150, 0] = 0
    cuts, weights, expected = np.array([100, 333]), rng.random(10), []
    for cut in cuts:
        tables = np.array([pair_tables(bases[:cut]), pair_tables(bases[cut:])])
        error = np.sqrt((1 / np.maximum(tables.sum(axis=2), 1)).sum(axis=0))
        expected.append(np.nansum(weights * np.abs(np.subtract(*logdet(tables))) / error))
    total = pair_tables(bases)
    scores, undefined = cut_scores(columns_of(bases), np.arange(600), cuts, total, weights)
    assert scores == pytest.approx(expected)
    assert undefined == 4 / 20


def test_masked_and_gathered_sites_give_the_same_tables():
    rng = np.random.default_rng(0)
    # Runs of one, two and four bases, with gaps.
    pairs = rng.choice(np.uint8([1, 2, 4, 8]), (30_000, 2), p=[0.7, 0.1, 0.1, 0.1])
    bases = np.take_along_axis(pairs, rng.integers(2, size=(30_000, 9)), axis=1)
    bases *= rng.random(bases.shape) > 0.2
    subsets = np.array([rng.choice(30_000, 9000, replace=False) for _ in range(2)])
    found = count_subsets(laid_out(columns_of(bases)), subsets)
    for sites, tables in zip(subsets, found, strict=True):
        assert (tables == pair_tables(bases[sites])).all()
        one, other = (bases[sites, taxon, None] == [1, 2, 4, 8] for taxon in (7, 8))
        assert tables[-1].tolist() == (one.T.astype(int) @ other).ravel().tolist()
