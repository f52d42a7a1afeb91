"""Small pieces of our own code, each beside the libraries that could stand in for it."""

import io

from harness import measure, print_row  # isort: skip

import dendropy
import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from splitweight.clusterers.scores import adjusted_rand_index, contingency
from splitweight.io.decimals import spell_numbers
from splitweight.partition.inputs.alignment import parse_alignment
from splitweight.trees.supertree import neighbour_joining


def alignments(rng):
    rows = {
        f"t{i}": rng.choice(list(b"ACGT"), 50_000).astype("u1").tobytes().decode()
        for i in range(40)
    }
    matrix = dendropy.DnaCharacterMatrix.from_dict(rows)
    for schema in "fasta", "phylip", "nexus":
        text = matrix.as_string(schema)
        yield (
            f"Reading {schema.upper()}, 40 x 50,000",
            lambda text=text: parse_alignment(text),
            "DendroPy",
            lambda text=text, schema=schema: dendropy.DnaCharacterMatrix.get(
                data=text, schema=schema
            ),
        )


def floats(rng):
    values = rng.exponential(size=10**6)
    yield (
        "Printing a million floats",
        lambda: spell_numbers(values),
        "`repr`",
        lambda: "\t".join(map(repr, values.tolist())),
    )


def joining(rng):
    distances, taxa = squareform(pdist(rng.random((200, 20)))), tuple(f"t{i}" for i in range(200))
    table = "\n".join(",".join(map(str, row)) for row in distances)
    theirs = dendropy.PhylogeneticDistanceMatrix.from_csv(
        io.StringIO(table), is_first_row_column_names=False, is_first_column_row_names=False
    )
    yield (
        "Neighbour joining, 200 taxa",
        lambda: neighbour_joining(distances.copy(), taxa, np.arange(200)),
        "DendroPy",
        theirs.nj_tree,
    )


def rand_index(rng):
    truth, labels = rng.integers(2, size=(2, 1000))
    yield (
        "ARI of 1,000 labels",
        lambda: adjusted_rand_index(contingency(truth, labels)),
        "scikit-learn",
        lambda: adjusted_rand_score(truth, labels),
    )


if __name__ == "__main__":
    print_row("job", "splitweight", "peer", "its time", "ratio", header=True)
    for piece in alignments, floats, joining, rand_index:
        for job, ours, peer, theirs in piece(np.random.default_rng(1)):
            ours()
            one, other = measure(ours), measure(theirs)
            print_row(job, one, peer, other, f"{other.seconds / one.seconds:.1f}")
