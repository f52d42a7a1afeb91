import pandas as pd
import pytest

from splitweight.study.experiments._robustness import COLUMNS, summarise
from splitweight.study.kinds import KINDS


@pytest.mark.parametrize("name", ["noisy_trees", "missing_taxa", "choice_of_k"])
def test_a_replicate_stands_alone_and_the_figure_states_their_number(name):
    score = KINDS[name].module("experiments").score_replicate
    rows = [(r, *row) for r in (1, 2) for row in score(r, seed=1, trees_per_cluster=20)]
    assert [(2, *row) for row in score(2, seed=1, trees_per_cluster=20)] == rows[len(rows) // 2 :]
    table = summarise(pd.DataFrame(rows, columns=["replicate", *COLUMNS]))
    assert table.k_right.notna().equals(table.method == "cluster")
    assert "2 replicates" in KINDS[name].module("figures").draw(table).get_label()


def test_errors_are_over_replicates_not_over_their_pairs():
    rows = [(1, 2, 0.5), (1, 2, 0.7), (2, 1, 1.0), (2, 3, 1.0)]
    block = pd.DataFrame(
        [(r, "c", "d", "cluster", 2, k, a, a) for r, k, a in rows], columns=["replicate", *COLUMNS]
    )
    (cell,) = summarise(block).itertuples()
    assert (cell.replicates, cell.k_right, cell.k_too_low, cell.k_too_high) == (2, 0.5, 0.25, 0.25)
    assert (cell.accuracy, cell.accuracy_se) == pytest.approx((0.8, 0.2))
