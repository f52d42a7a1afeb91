"""`splitweight partition-test`."""

import json
from pathlib import Path

import click

from splitweight.cli.options import threads_option
from splitweight.errors import InputError
from splitweight.io.output import protect_inputs
from splitweight.trees.options import listed_taxa, taxa_file

_FILE = click.Path(dir_okay=False, path_type=Path)
_PICTURES = (".pdf", ".png", ".svg")


@click.command("partition-test")
@click.argument("alignments", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-p", "--partitions", type=_FILE, help="NEXUS charsets or a RAxML partition file.")
@click.option("-g", "--groups", type=_FILE, help="A table of locus and group; permutes whole loci.")
@click.option(
    "--subset", "subsets", multiple=True, metavar="NAME", help="Use only this; repeat it."
)
@click.option("--taxa", metavar="FILE|A,B,...", help="Use only these taxa.")
@click.option("--scan", is_flag=True, help="Search one alignment for breakpoints.")
@click.option("-n", "--permutations", default=999, show_default=True, help="For each comparison.")
@click.option("--seed", default=1, show_default=True, help="The same seed gives the same result.")
@click.option(
    "--top", type=click.IntRange(0), default=5, show_default=True, help="Taxa and pairs to list."
)
@click.option("--plot", type=_FILE, help="Draw the null distribution, with heatmap or scan, here.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@threads_option
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def command(
    alignments: tuple[Path, ...],
    partitions: Path | None,
    groups: Path | None,
    subsets: tuple[str, ...],
    taxa: str | None,
    scan: bool,
    permutations: int,
    seed: int,
    top: int,
    plot: Path | None,
    as_json: bool,
    threads: int | None,
    quiet: bool,
) -> None:
    """Test whether parts of an alignment share one tree, without building trees.

    ALIGNMENTS are DNA or protein in FASTA, PHYLIP or NEXUS, or a folder of such files. A small
    p_value means that the subsets differ in topology or in edge lengths; a small topology_p_value,
    that they differ in topology.

    \b
    splitweight partition-test a.fasta b.fasta
    splitweight partition-test genes.phy --partitions genes.nex --plot pairs.pdf
    splitweight partition-test loci/ --groups groups.tsv
    splitweight partition-test virus.fasta --scan
    """
    from splitweight.partition.api import partition_test
    from splitweight.report.partition_text import describe

    if plot:
        protect_inputs([*alignments, *filter(None, [partitions, groups, taxa_file(taxa)])], [plot])
        if plot.suffix.lower() not in _PICTURES:
            raise InputError(f"{plot}: the name of a plot must end in {', '.join(_PICTURES)}")
    result = partition_test(
        *alignments,
        partitions=partitions,
        groups=groups,
        subsets=subsets,
        taxa=listed_taxa(taxa),
        scan=scan,
        permutations=permutations,
        seed=seed,
        threads=threads,
        progress=not quiet,
    )
    if as_json:
        click.echo(json.dumps(result.to_dict(top), indent=2, allow_nan=False))
    else:
        click.echo(describe(result, top))
    if plot:
        from splitweight.report.partition_figure import draw_test
        from splitweight.report.style import save_figure

        save_figure(draw_test(result), [plot])
