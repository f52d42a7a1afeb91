"""`splitweight simulate`."""

import secrets
import sys
from pathlib import Path

import click

from splitweight.cli.output import check_output, output_option, write_output
from splitweight.errors import errors_at
from splitweight.io.output import encoded_line


@click.command("simulate")
@click.argument("species", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("-n", type=click.IntRange(min=1), required=True, help="The number of gene trees.")
@click.option(
    "--individuals",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Of each species. With more than one, those of species a are a_1, a_2, ...",
)
@click.option("--seed", type=click.IntRange(min=0), help="By default, drawn anew and reported.")
@output_option("Write to this file instead of standard output.")
def command(species: Path, n: int, individuals: int, seed: int | None, output: str) -> None:
    """Simulate gene trees under the multispecies coalescent.

    SPECIES is a file with one rooted species tree, or a network in extended Newick; or - for
    standard input. Its lengths are in coalescent units, and need not be ultrametric. Gene trees
    are written as Newick, one a line.
    """
    from splitweight.io.text import open_text
    from splitweight.simulate.gene_trees import simulate_gene_trees
    from splitweight.simulate.networks import is_network
    from splitweight.trees.read import parse_trees, read_trees
    from splitweight.trees.treeset import TreeSet
    from splitweight.trees.write import newick

    check_output(output, [species])
    is_input = str(species) == "-"
    source = "standard input" if is_input else str(species)
    with open_text(sys.stdin.buffer if is_input else species, source) as file:
        text = file.read()
    tree: str | TreeSet = text
    if not is_network(text):
        tree = read_trees(species) if species.is_file() else parse_trees(text, source)
    used = secrets.randbelow(2**32) if seed is None else seed
    with errors_at(species):
        trees = simulate_gene_trees(tree, n, individuals=individuals, seed=used)
    if seed is None:
        click.echo(f"Note: repeat this run with --seed {used}", err=True)
    write_output(map(encoded_line, newick(trees)), output)
