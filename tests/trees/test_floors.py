import subprocess
from dataclasses import replace

import numpy as np
import pytest

from splitweight import parse_trees, read_trees, simulate_gene_trees
from splitweight.simulate.sequences import simulate_sequences
from splitweight.trees.edit import collapse_edges
from splitweight.trees.floors import unsupported_lengths


def n_collapsed(trees):
    return len(trees.parent) - len(
        collapse_edges(trees, min_length=unsupported_lengths(trees)).parent
    )


def with_edges(*pairs):
    return parse_trees("".join(f"((a:.02,b:.01):{x},(c:.01,d:.03):{y},e:.1);" for x, y in pairs))


@pytest.mark.parametrize(
    ("floors", "real"),
    [
        ([0.00055, 0.00054, 0.00055, 0.0005], 0.0009),
        ([0.00014, 0.00015, 0.00016], 0.00055),
        ([1e-6, 2.6e-6], 0.00055),
        ([1e-7, 3.1e-7], 1.3e-6),
        ([5e-9, 0], 0.00051234),
    ],
    ids=[
        "FastTree",
        "old FastTree",
        "IQ-TREE",
        "IQ-TREE on a million sites",
        "FastTree in doubles",
    ],
)
def test_each_programs_floor_is_collapsed_and_a_real_edge_is_not(floors, real):
    assert n_collapsed(with_edges(*[(floor, real) for floor in floors * 3])) == 3 * len(floors)


def test_short_edges_that_do_not_pile_up_are_real():
    trees = simulate_gene_trees("((a:1,b:1):1,(c:1,d:1):1);", 5000, seed=1)
    assert n_collapsed(replace(trees, length=(trees.length * 0.001 + 1e-5).round(5))) == 0


def test_one_huge_edge_does_not_change_the_units():
    tiny = "((a:1e-6,b:1e-6):1e-6,c:1e-6,d:{});"
    assert n_collapsed(parse_trees(tiny.format("1e-6") * 20 + tiny.format("1e13"))) == 0


@pytest.mark.usefixtures("iqtree")
def test_iqtree_on_a_long_alignment(tmp_path):
    """Every edge that is left has most of a substitution."""
    star, n_sites = parse_trees("((a:1,b:1,c:1):1,(d:1,e:1,f:1):1,g:1,h:1);"), 1_000_000
    rows = zip(star.taxa, simulate_sequences(star, n_sites, rate=0.001, seed=0), strict=True)
    (tmp_path / "x.fa").write_text("".join(f">{n}\n{row.tobytes().decode()}\n" for n, row in rows))
    subprocess.run(
        ["iqtree2", "-s", "x.fa", "-m", "JC", "-quiet", "-fast", "-seed", "1"],
        cwd=tmp_path,
        check=True,
    )
    trees = read_trees(tmp_path / "x.fa.treefile")
    assert n_collapsed(trees) == np.count_nonzero(trees.length < 0.5 / n_sites) > 0
