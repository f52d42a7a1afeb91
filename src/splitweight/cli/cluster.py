"""`splitweight cluster`."""

from pathlib import Path
from typing import Any

import click

from splitweight.analysis.options import Options
from splitweight.cli.options import options_of, threads_option, trees_argument
from splitweight.report.contents import PAGE
from splitweight.report.run import cluster_files
from splitweight.trees.options import ReadOptions


@click.command("cluster", short_help="Find which gene trees share a history.")
@trees_argument
@click.option(
    "-o",
    "--outdir",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder for the results. An earlier run in it is replaced.",
)
@click.option(
    "--outgroup",
    multiple=True,
    metavar="A,B,...",
    help="Root the trees and the network on these taxa. The clusters do not change.",
)
@click.option(
    "--loci",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="A table with a row for each tree: chromosome, start, end and any other columns.",
)
@click.option(
    "--species",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Two columns: a tip, and its species. Histories are then among the species.",
)
@threads_option
@options_of(Options)
@options_of(ReadOptions)
def command(
    sources: tuple[str, ...], outdir: Path, outgroup: tuple[str, ...], **options: Any
) -> None:
    """Find which gene trees share a history, and what moved where in which loci.

    TREES are Newick or NEXUS files, tables with a column of trees, folders, or - for standard
    input. Start with DIR/report.html; DIR/clusters.tsv has each tree's cluster, and DIR/moves.tsv
    the moves.
    """
    click.echo(cluster_files(sources, outdir, outgroup, options))
    click.echo(f"Report: {outdir / PAGE}", err=True)
