import pytest
from click.testing import CliRunner

from splitweight import simulate_gene_trees
from splitweight.cli.main import main
from splitweight.trees.write import newick

SPECIES = "((a:1,b:1):1,(c:1,d:2):1);"


def simulate(species, *arguments):
    arguments = ["simulate", "-", "-n", "5", *arguments]
    return CliRunner().invoke(main, arguments, species, catch_exceptions=False)


def test_the_command_writes_the_librarys_trees():
    expected = list(newick(simulate_gene_trees(SPECIES, 5, seed=7)))
    assert simulate(SPECIES, "--seed", "7").stdout.splitlines() == expected


def test_a_drawn_seed_is_reported():
    first = simulate(SPECIES)
    assert simulate(SPECIES, "--seed", first.stderr.split()[-1]).stdout == first.stdout


@pytest.mark.parametrize(
    ("species", "message"),
    [
        (2 * SPECIES, "one species tree"),
        ("((a,b),c);", "needs a length"),
        ("((a:1,b:1):-1,c:1);", "negative"),
    ],
)
def test_a_faulty_species_tree_is_not_passed_over(species, message):
    assert message in simulate(species).stderr


def test_a_network_with_individuals(tmp_path):
    network = "((a:2,(b:1)#H1:1::0.88):1,((#H1:0.5::0.12,c:1.5):0.5,d:2):1);"
    expected = list(newick(simulate_gene_trees(network, 5, individuals=2, seed=7)))
    (path := tmp_path / "network.nwk").write_text(network)
    options = ["-n", "5", "--seed", "7", "--individuals", "2"]
    assert CliRunner().invoke(main, ["simulate", str(path), *options]).stdout.split() == expected
    assert simulate(network, *options).stdout.split() == expected
