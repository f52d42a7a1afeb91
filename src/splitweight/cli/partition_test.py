"""`splitweight partition-test`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from splitweight.errors import InputError
from splitweight.io.output import protect_inputs
from splitweight.trees.options import listed_taxa, taxa_file

if TYPE_CHECKING:
    from splitweight.partition.result import Comparison, PartitionTest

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
@click.option("--scan", is_flag=True, help="Search one alignment for a breakpoint.")
@click.option("-n", "--permutations", default=999, show_default=True, help="For each comparison.")
@click.option("--seed", default=1, show_default=True, help="The same seed gives the same result.")
@click.option(
    "--top", type=click.IntRange(0), default=5, show_default=True, help="Taxa and pairs to list."
)
@click.option("--plot", type=_FILE, help="Draw the null distribution, with heatmap or scan, here.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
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
    quiet: bool,
) -> None:
    """Test whether parts of an alignment share one tree, without building trees.

    ALIGNMENTS are DNA in FASTA, PHYLIP or NEXUS, or a folder of such files. A small p-value means
    that the subsets differ in topology or in edge lengths.

    \b
    splitweight partition-test a.fasta b.fasta
    splitweight partition-test genes.phy --partitions genes.nex --plot pairs.pdf
    splitweight partition-test loci/ --groups groups.tsv
    splitweight partition-test virus.fasta --scan
    """
    from splitweight.partition.api import partition_test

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
        progress=not quiet,
    )
    if as_json:
        click.echo(json.dumps(result.to_dict(top), indent=2, allow_nan=False))
    else:
        click.echo("\n\n".join(_aligned(rows) for rows in _tables(result, top) if len(rows) > 1))
    if plot:
        from splitweight.report.partition_figure import draw_test
        from splitweight.report.style import save_figure

        save_figure(draw_test(result), [plot])


def _tables(result: "PartitionTest", top: int) -> list[list[list[str]]]:
    strongest = result.strongest
    if result.scan and not result.has_breakpoint:  # all else would describe a cut made by chance
        return [_summary(result, strongest)[:5]]
    taxa = [[taxon, f"{share:.1%}"] for taxon, share in strongest.top_taxa(top)]
    pairs = [
        [", ".join(pair), *(f"{distance:.4f}" for distance in distances), f"{share:.1%}"]
        for pair, distances, share in strongest.top_pairs(top)
    ]
    return [
        _summary(result, strongest),
        _all_pairs(result) if len(result.comparisons) > 1 else [],
        [["taxon", "share"], *taxa],
        [["pair", *(f"logDet in {name}" for name in strongest.subsets), "share"], *pairs],
    ]


def _summary(result: "PartitionTest", strongest: "Comparison") -> list[list[str]]:
    several = len(result.comparisons) > 1
    undefined = (
        f"{strongest.n_undefined:,} of {strongest.n_pairs:,} pairs "
        f"({strongest.outcome.undefined_in_null:.1%} in permutations)"
    )
    found = f"after site {result.breakpoint}" if result.has_breakpoint else "none is significant"
    rows = {
        "statistic": f"{result.statistic:.6g}",
        "p_value": f"{result.p_value:.4g}" + (" (Holm-adjusted)" if several else ""),
        "permutations": f"{result.permutations} of {result.unit}",
        "seed": str(result.seed),
        "breakpoint": result.scan and found,
        "strongest pair" if several else "subsets": " against ".join(strongest.subsets),
        "loci": result.unit == "loci" and "{:,} and {:,}".format(*strongest.n_loci),
        "sites": "{:,} and {:,}".format(*strongest.n_sites),
        "taxa": f"{len(strongest.taxa):,}",
        "without logDet": undefined,
    }
    return [[name, value] for name, value in rows.items() if value]


def _all_pairs(result: "PartitionTest") -> list[list[str]]:
    rows = [["subset", "against", "statistic", "p_value", "p_holm", "without logDet"]]
    for each, adjusted in zip(result.comparisons, result.holm, strict=True):
        numbers = each.outcome.statistic, each.outcome.p_value, adjusted
        undefined = f"{each.n_undefined} of {each.n_pairs}"
        rows.append([*each.subsets, *(f"{number:.4g}" for number in numbers), undefined])
    return rows


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
