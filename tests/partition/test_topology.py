from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chi2_contingency, nbinom

import splitweight as sw
from splitweight.errors import InputError
from splitweight.partition.inputs.alignment import Alignment, parse_alignment, read_alignment
from splitweight.partition.logdet import encode
from splitweight.partition.strata import Permutations
from splitweight.partition.topology.change import g_statistic, span_changes
from splitweight.partition.topology.compare import compare_topologies
from splitweight.partition.topology.patterns import coincidences, count_patterns
from splitweight.partition.topology.support import TRUST, site_support
from splitweight.report.partition_text import describe, verdict
from splitweight.simulate.sequences import simulate_sequences
from splitweight.study.experiments.partition import scenarios

ONE_MOVES = Path(__file__).parents[1] / "data/hard/one_taxon_moves.fasta.gz"
BEFORE = "(o:9,((p:2,x:2):2,(q:2,r:2):2):2,(s:3,t:3):3);"
AFTER = "(o:9,(p:4,(q:2,r:2):2):2,(s:3,(t:2,x:2):1):3);"

pytestmark = pytest.mark.filterwarnings("ignore::splitweight.InputWarning")


def simulated(newick, n_sites, rng, rate=0.01):
    tree = sw.parse_trees(newick)
    return Alignment(tree.taxa, simulate_sequences(tree, n_sites, rate=rate, seed=rng)).sequences()


def joined(*parts):
    return {taxon: "".join(part[taxon] for part in parts) for taxon in parts[0]}


def test_patterns_are_counted_as_defined():
    rng = np.random.default_rng(0)
    sequences = rng.choice(np.uint8([0, 1, 2, 17]), (5, 700), p=[0.1, 0.6, 0.2, 0.1])
    quartets, offsets = np.array([*combinations(range(5), 4)]), np.array([0, 3, 3, 700])
    shapes = "0011", "0101", "0110", "0111", "0100", "0010", "0001", "0000"
    for run, of_run in enumerate(count_patterns(sequences, quartets, offsets)):
        for quartet, counts in zip(quartets, of_run, strict=True):
            sites = sequences[quartet, offsets[run] : offsets[run + 1]].T.tolist()
            seen = [
                "".join(str([*dict.fromkeys(site)].index(base)) for base in site)
                for site in sites
                if all(site)
            ]
            assert counts.tolist() == [seen.count(shape) for shape in shapes]


def test_the_change_is_scipys_g_statistic():
    votes = np.random.default_rng(1).integers(1, 30, (6, 4, 2), dtype=np.int32)
    inside, outside = votes[1:3].sum(axis=0), votes[[0, 3, 4, 5]].sum(axis=0)
    expected = [
        chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        for table in zip(inside, outside, strict=True)
    ]
    assert g_statistic(inside, outside) == pytest.approx(expected)
    assert span_changes(votes, np.array([[1, 3]]))[0] == pytest.approx(max(expected))


def test_a_third_of_the_coincidences_are_homoplasy_on_a_star():
    tree = sw.parse_trees("(a:0.1,b:0.02,c:0.1,d:0.03);")
    sequences = np.ascontiguousarray(encode(simulate_sequences(tree, 400_000, seed=1)).T)
    counts = count_patterns(sequences, np.array([[0, 1, 2, 3]]), np.array([0, 400_000]))[0, 0]
    assert counts[:3] == pytest.approx(coincidences(counts) / 3, rel=0.1)


def test_support_is_a_negative_binomial_tail():
    counts = np.array([[[3, 1, 0, 20, 20, 20, 20, 5000]], [[0, 9, 0, 20, 20, 20, 20, 5000]]])
    expected = coincidences(counts)[0, 0, 0]
    tail = nbinom.sf(2, 1 + TRUST, (expected + TRUST) / (2 * expected + TRUST))
    assert site_support(counts, 1)[0, 0] == pytest.approx([tail, 1])


def test_one_taxon_that_changes_parent_is_named_and_placed():
    rows = read_alignment(ONE_MOVES).sequences()
    halves = ({t: row[part] for t, row in rows.items()} for part in np.s_[:10_000, 10_000:])
    test = sw.partition_test(*halves)
    assert test.p_value > 0.05 and test.topology_p_value <= 0.01
    assert (test.moved_taxon, test.partners) == ("X", ("P", "Q"))
    assert verdict(test).startswith("The tree differs: X is nearer to P in alignment 1")

    scanned = sw.partition_test(rows, scan=True, permutations=199).to_dict()
    (found,) = scanned["breakpoints"]
    assert found["low"] <= 10_000 <= found["high"] < found["low"] + 1000
    assert found["moved_taxon"] == scanned["moved_taxon"] == "X"


def test_a_rate_changes_only_the_lengths():
    rng = np.random.default_rng(2)
    test = sw.partition_test(simulated(BEFORE, 2000, rng), simulated(BEFORE, 2000, rng, 0.02))
    assert test.p_value == 0.001 and test.topology_p_value > 0.05 and test.moved_taxon is None
    assert verdict(test) == "The edge lengths differ. There is no sign that the topology does."


def test_the_level_holds_where_one_subset_is_a_star_with_long_edges():
    rng, rejected = np.random.default_rng(3), 0
    star = "(o:20,p:2,x:12,q:2,r:15,s:3,t:3);"
    for _ in range(60):
        parts = simulated(BEFORE, 1500, rng), simulated(star, 1500, rng)
        rejected += sw.partition_test(*parts, permutations=99).topology.differs
    assert rejected <= 6


def test_a_move_is_named_among_many_taxa_with_gaps():
    rng = np.random.default_rng(4)
    tree, _ = scenarios(60, rng)["same"]
    one, other = (encode(simulate_sequences(tree, 3000, rate=0.2, seed=rng)) for _ in range(2))
    other[:, 0] = other[:, (one != one[:, :1]).sum(axis=0).argmax()]
    one, other = (b * (rng.random((30, 60)) > 0.2).repeat(100, axis=0) for b in (one, other))
    found = compare_topologies(tree.taxa, [one], [other], Permutations(199, rng))
    assert found.moved.taxon == tree.taxa[0]


@pytest.mark.parametrize(("second", "differs"), [(AFTER, True), (BEFORE, False)])
def test_groups_of_loci_differ_only_with_their_species_trees(second, differs):
    rng, groups = np.random.default_rng(5), []
    for species in BEFORE, second:
        trees = sw.simulate_gene_trees(species, 25, seed=rng)
        rows = np.argsort(trees.taxa)
        loci = (simulate_sequences(trees[i], 300, rate=0.005, seed=rng) for i in range(25))
        groups.append([encode(locus[rows]) for locus in loci])
    found = compare_topologies("opqrstx", *groups, Permutations(199, rng), by_locus=True)
    assert found.differs == differs
    assert not differs or found.move.taxon == "x"


def test_every_breakpoint_is_found_with_its_kind():
    rng = np.random.default_rng(6)
    trees, rates = [BEFORE, AFTER, BEFORE, BEFORE], [0.01, 0.01, 0.01, 0.03]
    parts = [simulated(tree, 1200, rng, rate) for tree, rate in zip(trees, rates, strict=True)]
    test = sw.partition_test(joined(*parts), scan=True, permutations=299)
    assert [each.topology.differs for each in test.breakpoints] == [True, True, False]
    for each, join in zip(test.breakpoints, [1200, 2400, 3600], strict=True):
        assert each.low <= join <= each.high < each.low + 200
    assert "x: from p to t" in describe(test, 5) and "x: from t to p" in describe(test, 5)


def test_amino_acids_are_read_and_tested():
    rng = np.random.default_rng(7)
    # Changes within one group show only in the quartets, and the others in the logDet too.
    letters = [str.maketrans("ACGT", each) for each in ("FILV", "ACEL", "PHQM")]
    one, other = (
        joined(
            *({t: r.translate(to) for t, r in simulated(tree, 500, rng).items()} for to in letters)
        )
        for tree in (BEFORE, AFTER)
    )
    test = sw.partition_test(one, other)
    assert test.moved_taxon == "x"
    dna = simulated(BEFORE, 500, rng), simulated(AFTER, 500, rng)
    one_a_group = ({t: row.translate(letters[1]) for t, row in rows.items()} for rows in dna)
    assert sw.partition_test(*one_a_group).statistic == sw.partition_test(*dna).statistic
    with pytest.raises(InputError, match="alignment 1 is protein and alignment 2 is DNA"):
        sw.partition_test(one, simulated(BEFORE, 100, rng))
    protein = parse_alignment(">a\nmkuLEEQ*\n>b\nMKVBZJX-")
    assert (encode(protein.characters, protein.is_protein) > 0).sum(axis=0).tolist() == [6, 3]
