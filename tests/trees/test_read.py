import contextlib
import csv
import gzip
import random

import dendropy
import numpy as np
import pytest
from random_trees import TREE_FILES, dendropy_splits, our_splits, random_newick, taxa
from xopen import xopen

from splitweight.errors import InputError, InputWarning
from splitweight.io import chunks
from splitweight.trees.newick import collect
from splitweight.trees.read import as_trees, parse_trees, read_trees
from splitweight.trees.write import newick

quietly = pytest.mark.filterwarnings("ignore::splitweight.errors.InputWarning")

SAME = sorted(set((TREE_FILES / "same-trees").iterdir()) - {TREE_FILES / "same-trees/expected.tsv"})
T = "((a:1,b:2):3,c:4,d:5);"
NEXUS = "#NEXUS\nbegin trees;\n"


@pytest.fixture(params=[2**20, 17], ids=["whole", "in pieces"])
def block_size(request, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_SIZE", request.param)


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "trees").write_text(text, encoding="utf-8", newline="")
        return read_trees(tmp_path / "trees", **options)

    return read


@pytest.mark.parametrize("path", SAME, ids=lambda path: path.name)
def test_every_programs_file_gives_the_same_trees(path, block_size):
    expected = [{}, {}, {}]
    with (path.parent / "expected.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            expected[int(row["tree"]) - 1][row["split"]] = float(row["weight"])
    trees = read_trees(path)
    assert not trees.notes
    assert our_splits(trees) == [pytest.approx(tree, rel=1e-14) for tree in expected]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("unbalanced_tree2.nwk", ", tree 2, line 2: unbalanced brackets: ';'"),
        ("non_numeric_length.nwk", ", tree 2, line 2: the edge length '0.O34'"),
        ("duplicate_label.nwk", ", tree 2, line 2: the taxon 'Pan_troglodytes' appears twice"),
        ("network_extended_newick.nwk", ", tree 2, line 2: this is a network"),
        ("empty.nwk", " is empty"),
        ("alignment_not_trees.fasta", " is a FASTA alignment"),
    ],
)
def test_faulty_files_are_refused(name, message, block_size):
    with pytest.raises(InputError, match=name + message):
        read_trees(TREE_FILES / "faulty" / name)


@pytest.mark.parametrize(
    ("name", "note", "n_tips"),
    [
        ("na_line.nwk", r"set aside 1 row \(2\)", [6, 0, 6]),
        ("mrbayes_cut_mid_tree.t", "line 15: the file ends in an unfinished tree", [6, 6, 6]),
        ("negative_length_nj.nwk", "read 1 negative edge length as 0", [6, 6, 6]),
    ],
)
def test_flawed_files_are_read_with_a_note(name, note, n_tips, block_size):
    with pytest.warns(InputWarning, match=note) as caught:
        trees = read_trees(TREE_FILES / "faulty" / name)
    assert trees.notes == (str(caught[0].message),)
    assert trees.presence().sum(axis=1).tolist() == n_tips
    assert np.nanmin(trees.length) >= 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *[
            (f"(a:{length},b:1);", f"length '{length}' is not a finite")
            for length in ["nan", "NaN", "-nan", "inf", "NA", "1e", "1.2.3", "1e999", "."]
        ],
        (f"(a:{'9' * 400},b:1);", "is not a finite"),
        ("(a:0,5,b:0,25);", "'0,5' has a decimal comma"),
        ("(a:1,5e-3,b:1);", "'1,5' has a decimal comma"),
        (f"{T}\n(a,b)\n{T}", "tree 2, line 2: the tree does not end with a semicolon"),
        (f"{T}\n(a,b)", "tree 2, line 2: the tree does not end with a semicolon"),
        (f"x\t(a,b):0\ny\t{T}", r"tree 1 \(x\), line 1: the tree does not end with a semicolon"),
        ("(a,b)\nNA;", "does not end with a semicolon"),
        (f"{NEXUS}tree t = (a,b)\nend;", "line 3: the tree does not end with a semicolon"),
        (f"{T}\n((a,b),", "tree 2, line 2: the file ends in the middle"),
        ("(a,b));", r"'\)' comes after every '\(' is closed"),
        ("(a:1 b:1);", "expected ',' or '\\)' but found 'b'"),
        ("(a b,c,d); (a,b,c,d);", "'a b'.*comma"),
        ("(a,b(c,d));", r"but found '\('"),
        ("(a,,b);", "a tip has no name"),
        ("(a,'');", "a tip has no name"),
        ("(a,'b);\n(a,b);", "the quote in .* is never closed"),
        ("(a,b 'x);\n(a,b);", "line 1: a quote inside a name is never closed"),
        (f"#NEXUS\nbegin trees\ntree s = {T}\ntree t = {T}", "line 2: expected 'begin NAME;'"),
        ("(a,b[x);\n(a,b);", "the comment .* is never closed"),
        ("('a b',a_b);", "'a_b' appears twice"),
        ("((a)#H1,(#H1,b));", "network.*hybrid node '#H1'"),
        (f"{T}\nERROR: no data\n{T}", "line 2: expected a tree or NA, found 'ERROR: no data'"),
        (f"a:1,b:1);\n{T}", "line 1: expected a tree or NA"),
        ("NA\nNA", "none of the 2 rows or files has a tree"),
        ("some words\n", "is text without Newick or NEXUS trees"),
        ("2 12\nx ACGTACGTACGT\ny ACGTACGTACGT\n", "is a PHYLIP alignment"),
        ("<?xml version='1.0'?>\n<phyloxml/>", "is XML"),
        ('{"tree": 1}', "is JSON"),
        ("#NEXUS\nbegin data; matrix a AC(GT) b ACG; end;", "is a NEXUS alignment"),
        (f"{NEXUS}translate 1 a, 2 b; tree t = (1,3);", "taxon 3 is not in the translate table"),
        (f"{NEXUS}translate 1 a 2 b; tree t = (1,2);", "translate table needs .* '1 a 2 b'"),
        (f"{NEXUS}tree t (a,b);", "line 3: expected 'tree NAME = "),
        (f"{NEXUS}tree s = {T}\ntree t = [x {T}\ntree u = {T}\n", "line 4: a comment or quote"),
    ],
)
def test_each_fault_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_trees(text)


@pytest.mark.parametrize(
    "text",
    [
        "((a:1,b:2)95:3,c:4,d:5);",
        "((a:1,b:2):3[95],c:4,d:5);",
        "((a:1,b:2)'[pp1=0.9;q1=0.5]':3,c:4,d:5);",
        "((a:1[&&NHX:S=it's],b:2[x[y];]):3,c:4,d:5);",
        ' ( ( "a" : 1. , b : +2 ) : .3e1 , c : 4 , d : 5 ) ; ',
        f"[a comment that takes up\nseveral of the lines\nof a file]\n{T}",
        f"[&R] [&W 1/2] {T};\r",
        f"# my trees (all of them); it's short\n{T}\n[end]",
        f"ms 4 1 -T\n1 2 3\n\n//\n{T}\nsegsites: 2\npositions: 0.1 0.2\n01\n10\n",
        f"[a comment]\nBEGIN TREES;\nTREE * UNTITLED = [&U] {T}\nEND;",
        f"{NEXUS}translate 1 a, 2 'b', 3 c[x, y], 4 d,; utree t=((1:1,2:2)1:3,3:4,d:5); end;",
        "#nexus begin taxa; taxlabels a b c d; end; begin trees; tree t=((1:1,2:2):3,3:4,4:5);",
        f"#NEXUS\nbegin mrbayes; lset applyto=(all); end;\nbegin trees; tree t = {T} end;",
    ],
)
def test_dialects(text, block_size):
    trees = parse_trees(text)
    assert (list(newick(trees)), trees.notes) == ([T], ())


def test_each_trees_block_has_its_own_table(block_size):
    text = f"{NEXUS}translate 1 a, 2 b; tree s = (1,2); end;\n"
    text += f"\ufeff{NEXUS}translate 1 b, 2 c; tree t = (1,2); end;"
    assert list(newick(parse_trees(text))) == ["(a,b);", "(b,c);"]


def test_taxon_names():
    text = "('O''Brien',5'UTR,Homo sapiens,Mu\u0308ller,9_1#12,007); (Müller,'Homo  sapiens');"
    expected = ("007", "5'UTR", "9_1#12", "Homo_sapiens", "Müller", "O'Brien")
    assert parse_trees(text).taxa == expected
    with pytest.warns(InputWarning, match=r"\(Pan, pan\) that differ only in case"):
        parse_trees("(Pan,b); (pan,b);")


@pytest.mark.parametrize(
    ("row", "name"),
    [
        (f"gene 1\t{T}", "gene 1"),
        (f"HLA (copy)\t{T}", "HLA (copy)"),
        (f"gene1 {T}", "gene1"),
        (f"gene1: [&U]{T}", "gene1"),
        (f"gene1 = {T}", "gene1"),
        (f"tree gene1 = [&U] {T}", "gene1"),
        (f'gene1,"{T}"', "gene1"),
        (f'"a,b";"{T}"', "a,b"),
        (f'"gene1"\t"{T}"', "gene1"),
        (f"chr1\t100\t200\t{T}", "chr1_100_200"),
        (f"gene[1];\t{T}", "gene[1];"),
        (f"{T}\tgene1", "gene1"),
        (f'"{T}","gene1"', "gene1"),
        (f">gene1\n{T}", "gene1"),
        (f'"{T}"', "1"),
    ],
)
def test_names_before_trees(row, name):
    trees = parse_trees(f"{row}\n{T}")
    assert trees.names == (name, "2")
    assert list(newick(trees)) == [T, T]


@quietly
@pytest.mark.parametrize(
    ("row", "name"),
    [("NA;", "2"), ("#N/A", "2"), ("DNA nan", "DNA"), ("NA\tw2", "w2"), ("w2,", "w2")],
)
def test_failed_rows(row, name):
    trees = parse_trees(f"{T}\n{row}\n{T}")
    assert (trees.names, list(newick(trees))) == (("1", name, "3"), [T, "NA", T])


def test_a_table_with_a_heading_failed_rows_and_more_columns(block_size):
    with pytest.warns(InputWarning) as caught:
        trees = parse_trees(f"locus\ttree\tsites\nw1\t{T}\t90\nw2\tNA\t0\nw3\t\nw1\t{T}\t80\n")
    assert trees.names == ("w1", "w2", "w3", "w1#2")
    assert list(newick(trees)) == [T, "NA", "NA", T]
    notes = " ".join(str(note.message) for note in caught)
    assert trees.origin.columns["sites"].tolist() == ["90", "0", "", "80"]
    for words in ("2 rows (w2, w3)", "1 tree name (w1)"):
        assert words in notes


@pytest.mark.parametrize("schema", ["newick", "nexus"])
@pytest.mark.parametrize("seed", range(8))
def test_decorated_trees_read_as_in_dendropy(seed, schema, block_size):
    rng = random.Random(seed)
    names = [*taxa(rng.randint(1, 20)), "'two words'", "'x,(y):[z];'", "'O''Neil'", "Ångström"]
    gaps = ["", "", "", " ", "\n", "\t", "[note]", "[&rate=1,hpd={0.1,2}]", "[a;b(]"]
    labels = ["", "95", "0.5/100", "Node1", "'a, b'"]
    text = "\n".join(
        random_newick(rng, names, label=lambda: rng.choice(labels), gap=lambda: rng.choice(gaps))
        for _ in range(5)
    )
    if schema == "nexus":
        trees = dendropy.TreeList.get(data=text, schema="newick")
        text = trees.as_string("nexus", translate_tree_taxa=seed % 2 == 0)
    expected = dendropy_splits(text, schema)
    assert our_splits(parse_trees(text)) == [pytest.approx(tree, rel=1e-14) for tree in expected]


@quietly
def test_damaged_text_is_refused_or_read_as_in_dendropy():
    rng = random.Random(1)
    n_compared = 0
    for _ in range(1500):
        text = random_newick(rng, taxa(5))
        at = rng.randrange(1, len(text))
        text = text[:at] + rng.choice(["", *"(),:;[]'\n e-.1"]) + text[at + rng.randint(0, 2) :]
        with contextlib.suppress(InputError, dendropy.utility.error.DataParseError, TypeError):
            ours, theirs = our_splits(parse_trees(text)), dendropy_splits(text)
            if min(map(min, map(dict.values, theirs))) >= 0 and ":-" not in text:
                assert ours == [pytest.approx(tree) for tree in theirs], text
                n_compared += 1
    assert n_compared > 200


@quietly
@pytest.mark.parametrize("name", ["beast.trees", "figtree_quoted.nex", "named_tab.tsv"])
def test_damage_never_gives_another_error(name):
    rng = random.Random(1)
    whole = (TREE_FILES / "same-trees" / name).read_text()
    n_read = 0
    for _ in range(500):
        text = whole[: rng.choice([len(whole), rng.randrange(1, len(whole))])]
        for at in rng.choices(range(len(text)), k=2):
            text = text[:at] + rng.choice("(),:;[]'\"\n\t=#é") + text[at + 1 :]
        with contextlib.suppress(InputError):
            n_read += len(our_splits(parse_trees(text)))
    assert n_read


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ({"burnin": 7}, [8, 9, 10]),
        ({"burnin": 0.7}, [8, 9, 10]),
        ({"thin": 4}, [1, 5, 9]),
        ({"burnin": 0.25, "thin": 3}, [3, 6, 9]),
    ],
)
def test_burnin_and_thinning_keep_the_numbering(read, options, numbers, block_size):
    trees = read("".join(f"(a:{i},b:1);\n" for i in range(1, 11)), **options)
    assert trees.names == tuple(map(str, numbers))
    assert trees.length[::3].tolist() == numbers


def test_burnin_applies_to_each_file():
    runs = [TREE_FILES / "same-trees" / f"{run}.run1.t" for run in ("mrbayes", "mrbayes_running")]
    assert read_trees(runs, burnin=2).names == (
        "mrbayes.run1:gen.1000",
        "mrbayes_running.run1:gen.1000",
    )


@quietly
@pytest.mark.parametrize(
    "edge",
    [
        "{}:1",
        "99/{}:1",
        "Node1/{}:1",
        "'{}':1",
        ":1[{}]",
        "[&label={}]:1",
        "[&height=90,posterior={}]:1",
        '[&prob={},prob(percent)="90"]:1',
        "n1:1[&&NHX:S=x:B={}]",
        "'[q1=99;pp1={};pp2=99]':1",
    ],
)
def test_supports_in_every_position(read, edge):
    trees = read(f"((a,b){edge.format(69)},(c,d){edge.format(70)},(e,f):1);", min_support=70)
    assert list(newick(trees)) == ["(a,b,(c,d):1,(e,f):1);"]


def test_a_support_at_the_root_counts_for_the_whole_edge(read):
    with pytest.warns(InputWarning, match="collapsed"):
        trees = read("((a,b)10,(c,d)); (((a,b)90,c)10,d);", min_support=50)
    assert list(newick(trees)) == ["(a,b,c,d);", "(((a,b),c),d);"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (T, {"burnin": 1}, "a burn-in of 1 leaves none of its 1 trees"),
        (T, {"burnin": 1.5}, "burnin must be"),
        (T, {"thin": 0}, "thin must be"),
        (T, {"min_length": -1}, "min_length must be a number from 0"),
        (T, {"min_support": 50}, "the trees have no supports"),
        (T, {"taxa": ["a", "e"]}, "unknown taxon 'e'"),
        (T, {"taxa": ["a"]}, "at least two"),
        ("((a,b)0.9,c,d);", {"min_support": 70}, "did you mean 0.7"),
        ("((a,b)90,c,d);", {"min_support": 0.7}, "did you mean 70"),
    ],
)
def test_options_that_cannot_apply_are_refused(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz"])
def test_compression_is_known_by_content_and_damage_is_refused(tmp_path, suffix):
    with xopen(tmp_path / f"trees.{suffix}", "w", threads=0) as file:
        file.write(T)
    packed = (tmp_path / f"trees.{suffix}").read_bytes()
    (tmp_path / "trees").write_bytes(packed)
    assert list(newick(read_trees(tmp_path / "trees"))) == [T]
    for damaged in (packed[:-9], packed[:12] + bytes(9) + packed[21:]):
        (tmp_path / "trees").write_bytes(damaged)
        with pytest.raises(InputError, match="trees"):
            read_trees(tmp_path / "trees")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused(tmp_path, encoding):
    (tmp_path / "trees.gz").write_bytes(gzip.compress("(Müller,b);".encode(encoding)))
    with pytest.raises(InputError, match="is not UTF-8 text"):
        read_trees(tmp_path / "trees.gz")


def test_limits(monkeypatch):
    monkeypatch.setattr(collect, "MAX_NODES", 10)
    with pytest.raises(InputError, match="past the limit of 10 nodes"):
        parse_trees(T + T)
    monkeypatch.setattr(chunks, "CHUNK_SIZE", 8)
    monkeypatch.setattr(chunks, "MAX_STATEMENT_BYTES", 64)
    for text in ("(" + "a," * 99, "(" + "a,\n" * 99):
        with pytest.raises(InputError, match="a line or tree past the limit"):
            parse_trees(text)


@pytest.mark.parametrize("value", ["genes.nwk", 3, [], np.eye(2)])
def test_only_trees_pass_for_trees(value):
    with pytest.raises(InputError, match="expected a TreeSet or Newick text"):
        as_trees(value)


@pytest.mark.parametrize("name", ["mammals", "plants_1kp", "papionini"])
def test_real_files_read_as_in_dendropy(shared_data, name):
    path = shared_data / "real" / f"{name}.nwk.gz"
    text = "\n".join(gzip.decompress(path.read_bytes()).decode().splitlines()[::40])
    expected = [pytest.approx(tree, rel=1e-14) for tree in dendropy_splits(text)]
    assert our_splits(read_trees(path, thin=40)) == expected


def test_numbered_tips_after_an_inner_length_are_no_decimal_comma():
    assert parse_trees("((1,2):5,3,4);").taxa == ("1", "2", "3", "4")


@pytest.mark.parametrize(
    "stray", ["second run", "it's the second\n", "# tree old = (a,b);\n", "End of it\n", "// x\n"]
)
@pytest.mark.parametrize("before", ["begin trees", "translate", "tree s", "tree t"])
def test_stray_text_in_nexus_hides_nothing_and_gets_a_note(stray, before, block_size):
    text = f"{NEXUS}translate 1 a, 2 b;\ntree s = (1,2);\ntree t = (2,1);\nend;"
    stray += "\n" * (before == "translate")
    with pytest.warns(InputWarning, match=r"line \d: skipped"):
        trees = parse_trees(text.replace(before, f"{stray} {before}"))
    assert list(newick(trees)) == ["(a,b);", "(b,a);"]


def test_a_misspelt_tree_command_is_refused():
    with pytest.raises(InputError, match="line 3: expected 'tree NAME"):
        parse_trees(f"{NEXUS}tre s = {T}\ntree t = {T}")


def test_tips_are_numbered_by_the_rows_of_a_data_block(block_size):
    data = "begin data; dimensions ntax=3 nchar=2; matrix\nc AC\nb\nAC\na AC;\nend;"
    trees = parse_trees(f"#NEXUS {data} begin trees; tree t = ((1,2),3); end;")
    assert list(newick(trees)) == ["((c,b),a);"]


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("heading", ["", "chr|start|tree\n", "My windows||\nchr|start|tree\n"])
@pytest.mark.parametrize("failure", ["NoTree", "FAILED", "", "#VALUE!"])
def test_a_failed_first_window_keeps_its_row(separator, heading, failure, block_size):
    text = f"{heading}c|1|{failure}\nc|2|{T}\nc|3|{failure}\n".replace("|", separator)
    with pytest.warns(InputWarning) as notes:
        trees = parse_trees(text)
    assert (trees.names, list(newick(trees))) == (("c_1", "c_2", "c_3"), ["NA", T, "NA"])
    assert "set aside 2 rows (c_1, c_3)" in str(notes[-1].message)


def test_mafft_s_mark_is_dropped_and_look_alikes_are_named():
    with pytest.warns(InputWarning) as notes:
        trees = parse_trees("(_R_Pan,H_sap,1_12); (Pan,H-sap,11_2);")
    assert trees.taxa == ("11_2", "1_12", "H-sap", "H_sap", "Pan")
    mended, alike = (str(each.message) for each in notes)
    assert "'_R_Pan' as Pan" in mended and "2 taxon names (H-sap, H_sap)" in alike


@quietly
def test_phyml_s_support_of_minus_one_is_no_support(read):
    trees = read("((a,b)-1.000000:1,(c,d)0.9:1,e);", min_support=0.5)
    assert list(newick(trees)) == ["(a,b,(c,d):1,e);"]


def test_of_two_supports_the_last_is_used_with_a_note(read):
    with pytest.warns(InputWarning) as notes:
        assert list(newick(read("((a,b)99/10,c,d);", min_support=50))) == ["(a,b,c,d);"]
    assert "two supports, as in 99/10; the last was used" in str(notes[0].message)
