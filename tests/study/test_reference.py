"""The committed results of the full study."""

import json
from pathlib import Path

import pandas as pd
import pytest
from study_runs import scores

from splitweight.study.config import load_config
from splitweight.study.tables import read_frame

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "results/reference"
ROBUSTNESS = "noisy_trees", "missing_taxa", "choice_of_k"


@pytest.fixture(scope="module")
def summary():
    return read_frame(REFERENCE / "tables/summary.tsv")


def test_one_cell_is_computed_again(summary):
    rows = scores("taxa8", range(1, 101), sample_sizes=[50], pairs=[[1, 7]])
    again = rows.groupby(["method", "selection"])[["accuracy", "ari"]].mean()
    cell = summary.query(
        "experiment == 'taxa8' and size_a == 50 and tree_a == '1' and tree_b == '7'"
    )
    stored = cell.set_index(["method", "selection"]).loc[again.index, ["accuracy", "ari"]]
    # Another processor may round a near tie the other way, and so move a few of 10,000 labels.
    pd.testing.assert_frame_equal(again, stored, atol=1e-3, rtol=0)


def test_every_cell_has_100_replicates(summary):
    pairs, estimated = 4 * 105 + 5 * 15, 3 * 105 + 2 * 15
    assert len(summary) == 7 * (5 * pairs + 2 * estimated + 2 * 2 + 2)
    assert set(summary.replicates) == {100}
    for name in ("table2", "table3", "ranking", *ROBUSTNESS, "gene_flow"):
        assert set(read_frame(REFERENCE / f"tables/{name}.tsv").replicates) == {100}
    assert set(read_frame(REFERENCE / "tables/partition.tsv").data_sets) == {100 * 5}


def test_the_stored_config_still_opens_and_is_the_shipped_one():
    stored = json.loads((REFERENCE / "provenance.json").read_text())["config"]
    stored["datasets"] = {}  # its paths count from the checkout
    assert set(stored.pop("run")) <= set(load_config(ROOT, {})["run"])
    assert load_config(ROOT, stored) == load_config(ROOT, {"replicates": 100})
