"""Random trees as Newick text, and DendroPy's view of them."""

from collections import defaultdict
from pathlib import Path

import dendropy

from splitweight.trees.splits import find_splits

TREE_FILES = Path(__file__).parent / "data" / "tree-files"


def random_newick(rng, names, *, awkward=True, label=lambda: "", gap=lambda: ""):
    """A random tree; if awkward, with polytomies, unary nodes and zero lengths."""

    def edge():
        length = 0.0 if awkward and rng.random() < 0.05 else rng.expovariate(1)
        return f"{gap()}:{gap()}{length:{rng.choice(['', '.4f', '.3e', '.2E', '.20f'])}}{gap()}"

    # DendroPy sees no quote that directly follows a comment.
    nodes = [gap().replace("]", "] ") + name for name in names]
    while len(nodes) > 1 or not nodes[0].endswith(")"):
        size = min(len(nodes), rng.choice([1, 2, 2, 2, 2, 3, 4]) if awkward else 2)
        children = [nodes.pop(rng.randrange(len(nodes))) + edge() for _ in range(size)]
        nodes.append(f"({','.join(children)})" + (label() if nodes else ""))
    return nodes[0] + ";"


def taxa(n):
    return [f"t{i}" for i in range(n)]


def dendropy_splits(text, schema="newick", keep=None):
    """For each tree, its edges by smaller side, from DendroPy's parser and bipartitions."""
    found = []
    for tree in dendropy.TreeList.get(data=text, schema=schema, rooting="force-rooted"):
        tree.encode_bipartitions(suppress_unifurcations=False)

        def names(edge, tree=tree):
            below = edge.bipartition.leafset_taxa(tree.taxon_namespace)
            below = {taxon.label.replace(" ", "_") for taxon in below}
            return below if keep is None else below & set(keep)

        everyone = names(tree.seed_node.edge)
        weights = defaultdict(float)
        for edge in tree.edges():
            below = names(edge)
            side = min(sorted(below), sorted(everyone - below), key=lambda s: (len(s), s))
            if side:
                weights[",".join(f'"{name}"' if "," in name else name for name in side)] += (
                    edge.length
                )
        found.append(dict(weights))
    return found


def our_splits(trees):
    splits = find_splits(trees)
    labels, weights = splits.labels(), splits.weights
    return [
        {labels[weights.indices[k]]: weights.data[k] for k in range(*weights.indptr[i : i + 2])}
        for i in range(len(trees))
    ]
