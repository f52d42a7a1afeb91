"""The scan on real alignments: as they are, two joined, and with an artificial recombinant.

Usage: python benchmarks/partition_splices.py FOLDER_OF_ALIGNMENTS [DATA_SETS]
"""

import sys
import warnings
from itertools import combinations

from harness import print_row  # isort: skip

import numpy as np

from splitweight import partition_test
from splitweight.partition.inputs.alignment import read_alignment
from splitweight.partition.inputs.subsets import expand_folders

NEAR = 500  # sites


def as_it_is(one, other, rng):
    return one, None, None


def joined(one, other, rng):
    sequences = {taxon: one[taxon] + other[taxon] for taxon in one if taxon in other}
    return sequences, len(next(iter(one.values()))), None


def recombinant(one, other, rng):
    """From some site on, a taxon has the sequence of another, which is left out."""
    moved, donor = rng.permutation(rng.choice([*combinations(one, 2)])).tolist()
    join = int(rng.uniform(0.3, 0.7) * len(one[moved]))
    sequences = one | {moved: one[moved][:join] + one[donor][join:]}
    del sequences[donor]
    return sequences, join, moved


def main(folder, n_data_sets="50"):
    warnings.simplefilter("ignore")
    loci = [read_alignment(path).sequences() for path in expand_folders([folder])]
    rng = np.random.default_rng(15)
    heads = "with a breakpoint", "of tree", f"within {NEAR} of the join", "covering it", "named"
    print_row("alignment", *heads, header=True)
    for make in as_it_is, joined, recombinant:
        rows = []
        for one, other in rng.choice(len(loci), (int(n_data_sets), 2), replace=False):
            sequences, join, moved = make(loci[one], loci[other], rng)
            test = partition_test(sequences, scan=True, permutations=499)
            near = [b for b in test.breakpoints if join and abs(b.site - join) <= NEAR]
            covers = join and any(b.low <= join <= b.high for b in test.breakpoints)
            named = moved and test.moved_taxon == moved
            rows.append([*map(bool, (test.breakpoints, test.moved_taxon, near, covers, named))])
        print_row(make.__name__.replace("_", " "), *np.sum(rows, axis=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
