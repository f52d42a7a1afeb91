"""The means over pairs in docs/tables/accuracy.md, from the scores that `make paper` leaves.

Pairs share samples, so the standard error is that of each replicate's mean over its pairs.
"""

from harness import print_row

# isort: split
import pandas as pd

from splitweight.study.blocks import blocks
from splitweight.study.tables import read_frame

SIZES = (50, 5000)
METHODS = [
    ("kmeans", "labels"),
    ("kmeans", "objective"),
    ("gmm", "labels"),
    ("gmm", "objective"),
    ("ward", "objective"),
    ("recommended", "objective"),
]


def same_unrooted(rows):
    return (rows.tree_a.astype(int) - 1) // 5 == (rows.tree_b.astype(int) - 1) // 5


def one_move(rows):
    return rows.tree_b.astype(int) - rows.tree_a.astype(int) == 1


GROUPS = {
    "quartets_equal": {"other split": lambda r: ~same_unrooted(r), "same split": same_unrooted},
    "quartets_random": {"other split": lambda r: ~same_unrooted(r), "same split": same_unrooted},
    "taxa8": {},
    "taxa16": {},
    "nni8": {"one move": one_move},
    "nni16": {"one move": one_move},
    "weights_a": {"inc and dec": lambda r: (r.tree_a == "inc") & (r.tree_b == "dec")},
    "weights_b": {},
    "weights_c": {},
}


def main():
    print_row("experiment", "pairs", "N", *map(", ".join, METHODS), header=True)
    for experiment, groups in GROUPS.items():
        paths = [f"results/scores/{experiment}/{block}.tsv.gz" for block in blocks(100, 20)]
        rows = pd.concat(map(read_frame, paths), ignore_index=True)
        for group, chosen in ({"all": lambda r: r.replicate > 0} | groups).items():
            means = rows[chosen(rows)].groupby(["size_a", "method", "selection", "replicate"])
            means = means.accuracy.mean()
            for size in SIZES:
                cells = (means[size, *method] for method in METHODS)
                shown = (f"{cell.mean():.3f} ({cell.sem():.3f})" for cell in cells)
                print_row(f"`{experiment}`", group, size, *shown)


if __name__ == "__main__":
    main()
