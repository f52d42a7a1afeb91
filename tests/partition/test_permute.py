from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, chisquare

from splitweight.partition import gaps, permute
from splitweight.partition.permute import permute_loci, permute_sites
from splitweight.partition.scan.distances import scan_sites
from splitweight.partition.strata import Permutations, draws
from splitweight.study.experiments.partition import scenarios, simulate_bases


def plan(count, seed=1):
    return Permutations(count, np.random.default_rng(seed))


def literal_statistic(one, other):
    def distance(x, y):
        table = 1.0 * (x[:, None] == [1, 2, 4, 8]).T @ (y[:, None] == [1, 2, 4, 8])
        determinant = round(np.linalg.det(table))
        if determinant <= 0:
            return np.nan
        return -np.log(determinant / np.sqrt(table.sum(0).prod() * table.sum(1).prod())) / 4

    pairs = combinations(range(one.shape[1]), 2)
    gaps = [abs(distance(*one.T[[*p]]) - distance(*other.T[[*p]])) for p in pairs]
    return np.nan if np.isnan(gaps).all() else np.nansum(gaps)


def enumerated_p_value(units, n_first):
    statistics = np.array(
        [
            literal_statistic(
                np.concatenate([units[i] for i in first]),
                np.concatenate([unit for i, unit in enumerate(units) if i not in first]),
            )
            for first in combinations(range(len(units)), n_first)
        ]
    )
    return statistics[0], np.mean(statistics[np.isfinite(statistics)] >= statistics[0] - 1e-9)


def simulated(scenario, sizes, seed, n_taxa=6):
    rng = np.random.default_rng(seed)
    processes = scenarios(n_taxa, rng)
    names = ["same"] * (len(sizes) // 2) + [scenario] * (len(sizes) // 2)
    return [simulate_bases(processes[name], n, rng) for name, n in zip(names, sizes, strict=True)]


def assert_agrees(outcome, statistic, p_value):
    assert 0 < p_value < 0.9
    assert outcome.statistic == pytest.approx(statistic)
    error = np.sqrt(p_value * (1 - p_value) / len(outcome.null))
    assert outcome.p_value == pytest.approx(p_value, abs=4 * error)


def test_p_value_of_sites_agrees_with_full_enumeration():
    rows = ["ACGTACGTACGTAC", "ACGTACGTACGTCG", "ACGTACTTACGTAA"]
    bases = np.array([[1 << "ACGT".index(base) for base in row] for row in rows], np.uint8).T
    outcome = permute_sites(bases[:6], bases[6:], plan(100_000))
    assert_agrees(outcome, *enumerated_p_value(bases[:, None], 6))
    assert np.exp(outcome.log_arrangements) == pytest.approx(3003)


@pytest.mark.parametrize("held", [2**24, 300])
def test_p_value_of_loci_agrees_with_full_enumeration(monkeypatch, held):
    monkeypatch.setattr(permute, "_HELD_NUMBERS", held)
    loci = simulated("same", [80, 120, 100, 110, 90, 130, 70, 100], 3, n_taxa=4)
    assert_agrees(permute_loci(loci[:3], loci[3:], plan(4000)), *enumerated_p_value(loci, 3))


def test_arrangements_are_uniform_and_keep_to_their_strata():
    stratum = np.array([1, 0, 1, 0, 1, 2])
    rows = np.vstack(list(draws(stratum, np.ones(6, bool), plan(12_000), 500)))
    assert (stratum[rows] == stratum).all()
    counts = Counter(map(tuple, rows.tolist()))
    assert len(counts) == 12
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_few_gaps_leave_the_statistic_as_defined():
    one, other = simulated("other_tree", [500, 700], 4)
    other[:40, 2] = one[-9:, 0] = 0
    outcome = permute_sites(one, other, plan(99))
    assert outcome.statistic == pytest.approx(literal_statistic(one, other))
    assert outcome.bases_set_aside == 0


@given(st.integers(0, 40), st.integers(0, 40), st.floats(0, 1))
def test_matched_loci_have_the_same_gaps(n_one, n_other, missing):
    bases = (np.random.default_rng(1).random((n_one + n_other, 11)) >= missing).view(np.uint8)
    one, other = gaps.same_shape(bases[:n_one], bases[n_one:])
    assert np.array_equal(one, other)
    assert len(one) == min(n_one, n_other)


def gappy_sites(scenario, seed):
    one, other = simulated(scenario, [600, 600], seed)
    other = other * (np.random.default_rng(seed).random(other.shape) > 0.2)
    other[100:, 0] = 0
    return permute_sites(one, other, plan(39, seed))


def short_loci(scenario, seed):
    one, other = simulated(scenario, [600, 6000], seed)
    return permute_loci(np.split(one, 6), np.split(other, 15), plan(39, seed))


def scan_with_absent_taxon(scenario, seed):
    one, other = simulated(scenario, [500, 500], seed)
    other[:, 0] = 0
    return scan_sites(np.concatenate([one, other]), plan(39, seed))[0]


@pytest.mark.parametrize("run", [gappy_sites, short_loci, scan_with_absent_taxon])
def test_uneven_missing_data_keeps_the_level_and_the_power(run):
    assert sum(run("same", seed).p_value <= 0.05 for seed in range(100)) <= binom.isf(
        1e-3, 100, 0.05
    )
    assert sum(run("other_tree", seed).p_value <= 0.05 for seed in range(20)) >= 10


@pytest.mark.parametrize("left", [500, 1000, 1400])
def test_scan_finds_a_breakpoint_in_the_alignments_own_coordinates(left):
    one, other = simulated("other_tree", [left, 2000 - left], left, n_taxa=8)
    outcome, scan = scan_sites(np.concatenate([np.zeros_like(one[:300]), one, other]), plan(99))
    assert outcome.p_value == 0.01
    assert outcome.statistic == scan.scores.max()
    assert abs(scan.breakpoint - 300 - left) <= 50
