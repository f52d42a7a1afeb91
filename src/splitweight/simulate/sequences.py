"""DNA on a given tree, from msprime's mutation models."""

import msprime
import numpy as np
import tskit
from numpy.typing import NDArray

from splitweight.errors import InputError
from splitweight.trees.rooting import totals_above
from splitweight.trees.treeset import TreeSet

_SHORTEST_EDGE = 1e-12  # tskit wants every parent older than its child


def simulate_sequences(
    tree: TreeSet,
    n_sites: int,
    *,
    model: msprime.MatrixMutationModel | None = None,
    rate: float = 1.0,
    seed: int | np.random.Generator | None = None,
) -> NDArray[np.uint8]:
    """Simulate independent sites, as ASCII letters with a row for each of `tree.taxa`.

    Parameters
    ----------
    tree : one tree with lengths, which need not be ultrametric
    n_sites : the length of the alignment, constant sites included
    model : a nucleotide model of msprime; by default Jukes and Cantor's
    rate : expected substitutions a site for an edge of length 1, whatever the model

    Examples
    --------
    >>> from splitweight.trees.read import parse_trees
    >>> simulate_sequences(parse_trees("((a:0.1,b:0.1):0.1,c:0.3);"), 50, seed=1).shape
    (3, 50)
    """
    if len(tree) != 1 or not np.isfinite(tree.length[:-1]).all():
        raise InputError("sequences are simulated on one tree with a length on every edge")
    rng = np.random.default_rng(seed)
    model = model or msprime.JC69()
    # msprime's rate also counts the events that leave a base as it is.
    changing = 1 - model.root_distribution @ np.diag(model.transition_matrix)
    mutated = msprime.sim_mutations(
        _tree_sequence(tree, n_sites),
        rate=rate / changing,
        model=model,
        random_seed=rng.integers(1, 2**32),
        record_provenance=False,
    )
    # It records only the sites with an event; the others keep a base drawn for the root.
    at_root = rng.choice(len(model.alleles), n_sites, p=model.root_distribution)
    states = np.tile(at_root, (mutated.num_samples, 1))
    if mutated.num_sites:
        states[:, mutated.sites_position.astype(int)] = mutated.genotype_matrix(
            alleles=tuple(model.alleles)
        ).T
    characters = np.full((len(tree.taxa), n_sites), ord("-"), np.uint8)
    letters = np.frombuffer("".join(model.alleles).encode(), np.uint8)
    characters[tree.taxon[tree.taxon >= 0]] = letters[states]
    return characters


def _tree_sequence(tree: TreeSet, n_sites: int) -> tskit.TreeSequence:
    children = np.arange(len(tree.parent) - 1, dtype=np.int32)
    depth = totals_above(tree, tree.length.clip(_SHORTEST_EDGE))
    tables = tskit.TableCollection(sequence_length=n_sites)
    tables.nodes.set_columns(
        flags=np.where(tree.taxon >= 0, tskit.NODE_IS_SAMPLE, 0).astype(np.uint32),
        time=depth.max() - depth,
    )
    tables.edges.set_columns(
        left=np.zeros(len(children)),
        right=np.full(len(children), float(n_sites)),
        parent=tree.parent[children],
        child=children,
    )
    tables.sort()
    return tables.tree_sequence()
