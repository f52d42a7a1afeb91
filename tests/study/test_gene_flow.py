import pandas as pd

from splitweight.study.experiments import gene_flow
from splitweight.study.figures.gene_flow import draw


def test_a_large_pulse_is_found_and_named_and_its_cell_stands_alone():
    def rows(replicate, shares):
        return [
            (replicate, *r) for r in gene_flow.score_replicate(replicate, 1, shares, [600], [8])
        ]

    columns = ["replicate", *gene_flow.COLUMNS]
    scores = pd.DataFrame([row for r in range(6) for row in rows(r, [0.25])], columns=columns)
    table = gene_flow.summarise(scores)
    cells = table.set_index(["pulse", "method"])
    assert cells.found["far", "moves"] == cells.found["far", "control"] == 1
    assert cells.right["far", "moves"] > 0.6 and cells.share_error["far", "moves"] < 0.05
    assert cells.found["none", "moves"] < 0.4
    among = pd.DataFrame(rows(0, [0.1, 0.25]), columns=columns).query("share != 0.1")
    assert among.reset_index(drop=True).equals(scores[scores.replicate == 0])
    assert "6 replicates" in draw(table).get_label()
