"""`splitweight embed`."""

from typing import Any

import click

from splitweight.cli.options import options_of, read_for, trees_argument
from splitweight.cli.output import output_option, write_output
from splitweight.trees.options import ReadOptions


@click.command("embed")
@click.option("--dense", is_flag=True, help="A column for every possible split (up to 20 taxa).")
@click.option("--topology-only", is_flag=True, help="Give every edge weight 1.")
@output_option("Write to this file instead of standard output.")
@trees_argument
@options_of(ReadOptions)
def command(
    sources: tuple[str, ...], dense: bool, topology_only: bool, output: str, **reading: Any
) -> None:
    """List each tree's splits and their weights.

    TREES are Newick or NEXUS files, folders of them, or - for standard input. The table has the
    columns tree, split and weight. A split is written as its smaller side, and its weight is the
    length of its edge in the unrooted tree.
    """
    import numpy as np

    from splitweight.embed import weights
    from splitweight.io.matrices import long_table, wide_table

    trees = read_for(output, sources, reading)
    if dense:
        sides = weights.all_sides(len(trees.taxa))
        weights.require_dense_room(len(trees), len(sides))
    splits, _ = weights.split_weights(trees, topology_only=topology_only)
    if dense:
        splits = weights.on_columns(splits, sides)
        rows, columns = np.flatnonzero(np.diff(trees.offsets)), np.arange(len(sides))
        table = wide_table(splits.weights, trees.names, weights.split_labels(splits), rows, columns)
    else:
        table = long_table(splits.weights, trees.names, weights.split_labels(splits))
    write_output(table, output)
