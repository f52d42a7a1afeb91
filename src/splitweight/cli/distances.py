"""`splitweight distances`."""

from typing import Any

import click

from splitweight.cli.options import options_of, read_for, threads_option, trees_argument
from splitweight.cli.output import output_option, write_output
from splitweight.io.output import atomic_path
from splitweight.trees.options import ReadOptions


@click.command("distances")
@click.option(
    "--metric",
    type=click.Choice(["rf", "wrf", "kf", "quartet", "cid"], case_sensitive=False),
    default="rf",
    show_default=True,
    help="Robinson-Foulds, weighted Robinson-Foulds, Kuhner-Felsenstein (branch score), "
    "quartets, or clustering information.",
)
@click.option(
    "--normalise", "--normalize", is_flag=True, help="From 0 to 1, on the taxa that a pair shares."
)
@output_option("Write to this file instead of standard output; FILE.npy is a NumPy array.")
@threads_option
@trees_argument
@options_of(ReadOptions)
def command(
    sources: tuple[str, ...],
    metric: str,
    normalise: bool,
    output: str,
    threads: int | None,
    **reading: Any,
) -> None:
    """Tabulate the distance between every two trees.

    TREES are Newick or NEXUS files, folders of them, or - for standard input. Trees are taken as
    unrooted, and two trees with different taxa are compared on the taxa that they share.
    """
    import numpy as np

    from splitweight._compiled.threads import using_threads
    from splitweight.embed.distances import tree_distances
    from splitweight.io.matrices import wide_table

    trees = read_for(output, sources, reading)
    distances = tree_distances(trees, metric, normalise=normalise, threads=threads, progress=True)
    if output.endswith(".npy"):
        with atomic_path(output) as path, path.open("wb") as file:
            np.save(file, distances)
    else:
        kept = np.flatnonzero(np.diff(trees.offsets))
        with using_threads(threads):
            write_output(wide_table(distances, trees.names, trees.names, kept, kept), output)
