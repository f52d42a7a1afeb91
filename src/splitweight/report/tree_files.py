"""A clustering as Newick files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from splitweight.analysis.result import ClusterResult
from splitweight.io.output import write_lines
from splitweight.io.tables import write_table
from splitweight.report.contents import TREES_FOLDER
from splitweight.trees.consensus import Consensus
from splitweight.trees.edit import without_lone_children
from splitweight.trees.rooting import outgroup_mask, root_on
from splitweight.trees.treeset import TreeSet
from splitweight.trees.write import newick

NODES_AT_ONCE = 2**20

# ASTRAL reads no quoted name, and its manual also rules out | = ? / and the backslash.
_NOT_FOR_ASTRAL = re.compile(r"""[\s(),:;\[\]'"={}\\|?/]""")


def write_tree_files(
    result: ClusterResult, folder: Path, *, outgroup: Sequence[str] = (), progress: bool = False
) -> None:
    """Write each cluster's summary trees and its members, and the trees set aside."""
    summaries = (cluster.consensus.rooted(outgroup) for cluster in result.clusters)
    write_lines(map(_with_supports, summaries), folder / "consensus.nwk")
    medoids = result.trees[[cluster.medoid for cluster in result.clusters]]
    write_lines(newick(medoids), folder / "medoids.nwk")
    root = outgroup_mask(result.compared.taxa, outgroup)
    for name, unrooted in [
        ("species_trees", [result.species_trees[i] for i in range(result.k)]),
        ("mean_trees", [cluster.mean_tree for cluster in result.clusters]),
    ]:
        lines = (next(newick(_rounded(root_on(tree, root)[0]))) for tree in unrooted)
        write_lines(lines, folder / f"{name}.nwk")

    if renamed := astral_names(result.trees.taxa):
        write_table(("taxon", "written_as"), renamed.items(), folder / TREES_FOLDER / "names.tsv")
    trees = replace(result.trees, taxa=tuple(renamed.get(name, name) for name in result.trees.taxa))
    groups = {f"cluster_{cluster.number}": cluster.members for cluster in result.clusters}
    groups["set_aside"] = np.flatnonzero((result.labels == 0) & (np.diff(trees.offsets) > 0))
    for name, members in groups.items():
        if len(members):
            bar = tqdm(
                _lines(trees, members),
                "Writing",
                len(members),
                leave=False,
                delay=2,
                disable=not progress,
            )
            write_lines(bar, folder / TREES_FOLDER / f"{name}.nwk")


def astral_names(taxa: Sequence[str]) -> dict[str, str]:
    """A new name, unlike all others, for each taxon whose own ASTRAL could not read.

    >>> astral_names(["O'Neil", "O_Neil"])
    {"O'Neil": 'O_Neil_'}
    """
    renamed, taken = {}, set(taxa)
    for name in filter(_NOT_FOR_ASTRAL.search, taxa):
        renamed[name] = _NOT_FOR_ASTRAL.sub("_", name)
        while renamed[name] in taken:
            renamed[name] += "_"
        taken.add(renamed[name])
    return renamed


def _lines(trees: TreeSet, members: NDArray[np.intp]) -> Iterator[str]:
    step = max(1, NODES_AT_ONCE // (2 * len(trees.taxa)))
    for block in np.split(members, range(step, len(members), step)):
        yield from newick(without_lone_children(trees[block]))


def _with_supports(summary: Consensus) -> str:
    labels = ["" if np.isnan(share) else f"{share:.3g}" for share in summary.support]
    return next(newick(_rounded(summary.tree), labels))


def _rounded(tree: TreeSet) -> TreeSet:
    return replace(tree, length=np.array([float(f"{length:.6g}") for length in tree.length]))
