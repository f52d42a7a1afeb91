import gzip
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.signal import lfilter
from scipy.stats import pearsonr, rankdata

from splitweight import (
    InputError,
    cluster_trees,
    parse_trees,
    read_trees,
    simulate_gene_trees,
    to_newick,
)
from splitweight.analysis.loci.associations import associate
from splitweight.analysis.loci.table import locus_table
from splitweight.cli.main import main
from splitweight.simulate.blemishes import linked_windows
from splitweight.trees.treeset import concatenate

TREE = "((a:1,b:1):1,c:1,d:1);"
MAIN = "((((A:2,B:2):1.5,C:3.5):1.5,D:5):3,O:8);"
NEAR = "(((A:3.5,(B:0.5,C:0.5):3):1.5,D:5):3,O:8);"
WINDOWS = [("2", 0, 1000), ("2", 1000, 2000), ("X", 0, 1000)]


def windows(table):
    at = table.positions
    return [
        (at.chromosomes[c], *ends) for c, *ends in zip(at.chromosome, at.start, at.end, strict=True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Chromosome\tWindow\tNewickTree\tGC (%)\n2\t1000\tT\t1.5\n2\t2000\tNoTree\t\n"
        "X\t1000\tT\t3\n",
        'Title\n\nchr,start,end,tree,GC (%)\n2,1,1000,"T",1.5\n2,1001,2000,,NA\nX,1,1000,"T",3\n',
        'chr;start;tree;GC (%)\r\n2;0;"T";1,5\r\n2;1000;NA;\r\nX;0;"T";3\r\n',
        "tree\tscaffold\tmid\tGC (%)\nT\t2\t500\t1.5\nNA\t2\t1500\t\nT\tX\t500\t3\n",
    ],
)
def test_a_table_of_trees_is_its_own_table_of_loci(text):
    with pytest.warns(UserWarning):
        table = locus_table(
            parse_trees(
                text.replace("\tT\t", f"\t{TREE}\t")
                .replace('"T"', f'"{TREE}"')
                .replace("\nT\t", f"\n{TREE}\t")
            ),
            None,
        )
    assert windows(table) == WINDOWS and table.columns["GC (%)"][2] == "3"


@pytest.mark.parametrize("shape", ["{}:{}-{}", "{}_{}_{}", "{}\t{}\t{}"])
def test_names_are_positions(shape):
    trees = parse_trees("".join(f"{shape.format(c, a + 1, b)}\t{TREE}\n" for c, a, b in WINDOWS))
    assert windows(locus_table(trees, None)) == WINDOWS


def test_a_workbook_reads_as_its_text(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Chromosome", "Window", "NewickTree"],
        *([c, float(b), TREE] for c, _, b in WINDOWS),
    ):
        book.active.append(row)
    book.save(tmp_path / "thex.xlsx")
    assert windows(locus_table(read_trees(tmp_path / "thex.xlsx"), None)) == WINDOWS
    (tmp_path / "bad.xlsx").write_text("x")
    with pytest.raises(InputError, match="not a sound Excel workbook"):
        read_trees(tmp_path / "bad.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        "scaffold\tstart\tend\tmid\tsites\n2\t1\t1000\t500\t9\n2\t1001\t2000\t1500\t9\n"
        "X\t1\t1000\t4\t9\n",
        "2\t0\t1000\n2\t1000\t2000\nX\t0\t1000\n",
        "#chrom start end\n2 0 1000\n2 1000 2000\nX 0 1000\n",
        'My loci,,,\nfile,chr,start,end\nc.fasta,X,0,"1,000"\n'
        'a.fasta,2,0,"1,000"\nb.fasta,2,"1,000","2,000"\n',
    ],
)
def test_a_separate_table_is_matched_by_name_or_order(tmp_path, text):
    (tmp_path / "loci.gz").write_bytes(gzip.compress(text.encode()))
    trees = replace(parse_trees(TREE * 3), given_names=("a", "b", "c"))
    assert windows(locus_table(trees, tmp_path / "loci.gz")) == WINDOWS


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"id": "abd"}, r"without a row \(1\): c; rows without a tree \(1\): d \(line 3\)"),
        ({"id": "abcc"}, r"rows of one tree \(2\): c \(line 3\), c \(line 4\)"),
        ({"x": [1, 2]}, "2 rows cannot be matched by order to 3 trees; left over are trees c"),
        ({"chr": "XXX", "start": ["1", "1.001", "2.001"]}, "1.001 is not a whole number"),
        ({"chr": "XXX", "start": [1, "", 3]}, "tree b has no position"),
        ({"chr": "XXX", "start": [1, 5, 9], "end": [4, 2, 12]}, "tree b ends before it starts"),
    ],
)
def test_a_table_that_does_not_match_is_refused_with_its_rows(table, message):
    with pytest.raises(InputError, match=message):
        locus_table(replace(parse_trees(TREE * 3), given_names=("a", "b", "c")), table)


def test_without_linkage_a_number_gets_the_usual_test():
    rng = np.random.default_rng(3)
    x = rng.normal(size=2000)
    y = 0.06 * x + rng.normal(size=2000)
    (found,) = associate({"x": [*map(str, x)]}, set(), {"y": y}, np.arange(2000))
    assert (found.effect, found.p_value) == pytest.approx(pearsonr(rankdata(x), y), rel=0.1)


def test_unrelated_columns_are_seldom_significant_even_if_both_are_linked():
    rng, n, false = np.random.default_rng(0), 1000, 0
    for _ in range(100):
        x, y = lfilter([1], [1, -0.9], rng.normal(size=(2, n)))
        columns = {"linked": x, "shuffled": rng.permutation(x), "chr": np.arange(n) // 100}
        cells = {title: [*map(str, values)] for title, values in columns.items()}
        found = associate(cells, {"chr"}, {"y": (y > 2) * 1.0}, np.arange(n))
        false += any(each.p_value <= 0.05 for each in found)
    assert false <= 9


def test_positions_order_the_windows_for_the_tests():
    rng = np.random.default_rng(0)
    trees, order = linked_windows(parse_trees(MAIN), 600, 10, rng), rng.permutation(600)
    result = cluster_trees(trees[order], loci={"chr": ["1"] * 600, "start": 1000 * order})
    assert result.evidence.trees_per_locus > 3 and not result.moves


def test_an_introgressed_block_is_named_among_species_with_its_region(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    parts = zip([MAIN, NEAR, MAIN], [200, 50, 150], strict=True)
    trees = concatenate([simulate_gene_trees(t, n, individuals=40, seed=rng) for t, n in parts])
    (tmp_path / "trees").write_text("\n".join(to_newick(trees)))
    rows = {"scaffold": "s", "start": range(1, 400_000, 1000), "shift": -1.25, "cluster": "=1"}
    pd.DataFrame(rows).to_csv("loci.csv", index=False)
    (tmp_path / "map").write_text("id species\n" + "".join(f"{t} {t[0]}\n" for t in trees.taxa[1:]))
    command = "cluster trees --loci loci.csv --species map --outgroup O_1 -o out"
    done = CliRunner().invoke(main, command)
    assert (
        "B groups with C" in done.stdout and "Dropped 1 tip without a species: A_1" in done.stderr
    )
    regions = pd.read_csv("out/regions.bed", sep="\t", header=None)
    ((_, start, end, *_),) = regions[
        (regions[3] == "move_1") & (regions[2] - regions[1] > 5000)
    ].values
    assert (start, end) == pytest.approx((200_000, 250_000), abs=3000)
    weights = pd.read_csv("out/weights.tsv", sep="\t", index_col="tree")
    assert weights.shape == (400, 15) and weights.sum(axis=1).median() == pytest.approx(1)
    assert (
        weights[200:250].mean().max() > 0.7 > weights[:200][weights[200:250].mean().idxmax()].mean()
    )
    last = pd.read_csv("out/clusters.tsv", sep="\t").iloc[0, -2:]
    assert last.to_dict() == {"shift": -1.25, "cluster_given": "'=1"}

    # What a later run does not write goes, and a user's own file of such a name stays.
    assert CliRunner().invoke(main, "cluster trees --species map -o out").exit_code == 0
    assert not (tmp_path / "out/regions.bed").exists()
    (tmp_path / "out/regions.bed").write_text("mine")
    assert CliRunner().invoke(main, "cluster trees --species map -o out").exit_code == 0
    assert "would be lost" in CliRunner().invoke(main, command).stderr
    assert (tmp_path / "out/regions.bed").read_text() == "mine"


def test_gene_names_are_mapped_to_species():
    plain = simulate_gene_trees(MAIN, 60, seed=1)
    lines = (
        line.translate({ord(s): f"{s}{i}" for s in "ABCDO"})
        for i, line in enumerate(to_newick(plain))
    )
    genes = parse_trees("".join(lines))
    result = cluster_trees(genes, species={gene: gene[0] for gene in genes.taxa})
    assert to_newick(result.compared) == to_newick(plain)
    assert not any("Paralogues" in note for note in result.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,x\nb,y\nc,z\nd,X\n", "line 4: species 'X' was spelled 'x'"),
        ("a,x\nb,y\nc,z\na,w\n", "line 4: a is in both x and w"),
        ("a,x\nb,y\nc,z\nd,z\n", "3 species, and at least 4"),
        ("p,x\n", "no row has a species and a tip"),
    ],
)
def test_a_faulty_map_of_species(tmp_path, text, message):
    (tmp_path / "map").write_text(text)
    with pytest.raises(InputError, match=message):
        cluster_trees(parse_trees(TREE), species=tmp_path / "map")


@pytest.mark.parametrize(("second", "mix"), [(MAIN, True), (NEAR, False)])
def test_mcmc_runs_are_said_to_mix_or_not(tmp_path, second, mix):
    for run, species in enumerate([MAIN, second], 1):
        lines = to_newick(simulate_gene_trees(species, 200, seed=run))
        body = "".join(f"tree gen.{i} = {line}\n" for i, line in enumerate(lines))
        (tmp_path / f"adh.run{run}.t").write_text(f"#NEXUS\nbegin trees;\n{body}end;\n")
    result = cluster_trees(read_trees(sorted(tmp_path.iterdir())))
    assert [(each.runs, each.mix) for each in result.mixing] == [(("adh.run1", "adh.run2"), mix)]
    assert any(a.p_value < 0.05 for a in result.associations if a.column == "source file") != mix


def test_the_lynx_genome(shared_data, tmp_path):
    path = shared_data / "real/lynx_windows.tsv.gz"
    said = CliRunner().invoke(main, ["cluster", str(path), "-o", str(tmp_path)]).stdout
    for words in "LCA groups with LLY", "commoner on chromosome X", "Recombination Rate is low":
        assert words in said
    assert (tmp_path / "figures/genome.pdf").exists()


def test_trees_that_resolve_no_species_are_refused():
    with pytest.raises(InputError, match="nothing to cluster"):
        cluster_trees(
            parse_trees("((a,A),b,c,d);" * 3), species={tip: tip.lower() for tip in "aAbcd"}
        )
