import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, chi2, chi2_contingency

from splitweight.errors import InputError
from splitweight.partition.logdet import pair_tables
from splitweight.study.experiments import partition
from splitweight.study.figures.partition import draw
from splitweight.trees.splits import find_splits

SETTINGS = {"seed": 1, "taxa": [4, 6], "sites": [200, 1000], "data_sets": 2, "permutations": 39}


@pytest.fixture(scope="module")
def scores():
    rows = [(r, *row) for r in (1, 2) for row in partition.score_replicate(r, **SETTINGS)]
    return pd.DataFrame(rows, columns=["replicate", *partition.COLUMNS])


def test_only_other_tree_has_another_topology():
    for seed in range(10):
        processes = partition.scenarios(4, np.random.default_rng(seed))
        splits = {name: find_splits(tree).labels() for name, (tree, _) in processes.items()}
        assert [name for name in splits if splits[name] != splits["same"]] == ["other_tree"]
    with pytest.raises(InputError, match="at least 4 taxa"):
        partition.scenarios(3, np.random.default_rng(1))


def test_the_likelihood_ratio_is_a_sum_of_g_tests():
    rng = np.random.default_rng(1)
    one, other = (1 << rng.integers(4, size=(2, 500, 3))).astype(np.uint8)
    rows = np.stack([pair_tables(bases).reshape(-1, 4) for bases in (one, other)], axis=1)
    g = sum(chi2_contingency(row, lambda_="log-likelihood").statistic for row in rows)
    assert partition.likelihood_ratio_p_value(one, other) == pytest.approx(chi2.sf(g, 36))


def test_a_cell_does_not_depend_on_what_else_is_run(scores):
    alone = partition.score_replicate(2, **SETTINGS | {"taxa": [6], "sites": [1000]})
    among_others = scores.query("replicate == 2 and n_taxa == 6 and n_sites == 1000")
    assert [(2, *row) for row in alone] == list(among_others.itertuples(index=False, name=None))


def test_rates_have_exact_intervals_and_the_figure_states_their_basis(scores):
    rates = partition.summarise(scores)
    assert len(rates) == 4 * 2 * 2 * 3
    for row in rates.itertuples():
        interval = binomtest(row.rejected, 4).proportion_ci()
        assert (row.rate_low, row.rate_high) == pytest.approx(interval)
    assert (rates.query("scenario == 'other_tree' and n_sites == 1000")["rate"] > 0.5).all()
    assert "4 data sets" in draw(rates).get_label()
