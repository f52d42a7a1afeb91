import pytest

from splitweight.errors import InputError
from splitweight.partition.inputs.charsets import read_definitions, subsets_of

EXPECTED = {"first": [0, 3, 6], "rest": [1, 2, 4, 5, 7, 8], "intron": [9, 10, 11]}
SETS = r"charset first = 1-9\3; charset rest = 2-9\3 3 - 9 \ 3; CHARSET 'intron' = 10-.;"


@pytest.fixture
def read(tmp_path):
    def read(text, only=()):
        (tmp_path / "parts").write_text(text)
        charsets = subsets_of(read_definitions(tmp_path / "parts"), {"g": range(12)}, only)
        return {name: sites.tolist() for name, sites in charsets.items()}

    return read


@pytest.mark.parametrize(
    "text",
    [
        "DNA, first = 1-9\\3\nDNA, rest = 2-9\\3, 3-9\\3\n\nDNA, intron = 10-12\n",
        "# genes\nGTR{1,2,1,1,2,1}+G,first=1-9/3\nHKY, rest=2-9/3,3-9/3\nintron = 10 11 12 # end",
        SETS,
        f"#nexus\nbegin sets; [a note] {SETS} charpartition p = HKY:first, JC:rest; end;",
        f"#nexus\n{SETS} charset gene = first rest; partition p = 3: first, rest, intron;",
        f"#nexus\n{SETS} charset all = 1-12; charpartition p = K{{1,2}}:first, K:rest, K:intron;",
        "#NEXUS charpartition * p = first: 1-9\\3, rest: 2-3 5-6 8-9, intron: 10-12;",
        r"charset first = g.fasta: 1-9\3; charset rest = in/g.phy:DNA, 2-9\3 3-9\3;"
        "charset intron = g.fasta:CODON, 10-12;",
        r"charset first = 1-9\3; charset intron = 10-12; charset rest = REMAINDER;",
        r"charpartition p = first: 1-9\3, intron: 10-., rest: remainder;",
        f"{SETS} charset gene = ALL; partition p = 3: first, rest, intron;",
        "charset first (VECTOR) = 100100100000; charset rest (vector) = 0 1 1 0 1 1 0 1 1 0 0 0;"
        "charset intron (STANDARD) = 10-12;",
        "charpartition p (VECTOR) = " + "first rest rest " * 3 + "intron " * 3 + ";",
        f"begin mrbayes; {SETS} charset gene = 1-9; partition fine = 3: first, rest, intron;"
        "partition coarse = 2: gene, intron; set autoclose=yes partition=Fine; end;",
        "Settings used\nalignment : ./g.phy\n\nNexus formatted character sets\nbegin sets;\n"
        "charset Subset1 = 1-12;\nend;\n\nRaxML-style partition definitions\nWarning: it's "
        "one model\n\nDNA, first = 1-9\\3\nDNA, rest = 2-9\\3, 3-9\\3\nDNA, intron = 10-12\n\n\n"
        "MrBayes block for partition definitions\n",
        "alignment = g.phy;\n[data_blocks]\nfirst = 1-9\\3;\nrest = 2-9\\3 3-9\\3;\n"
        "intron = 10-12;\n## SCHEMES ##\n[schemes]\nsearch = greedy;",
    ],
)
def test_every_form_gives_the_same_subsets(read, text):
    assert read(text) == EXPECTED


def test_the_partition_that_mrbayes_is_set_to_wins_over_the_charsets(read):
    chosen = read(f"{SETS} partition p = 2: first rest, intron; set partition = 2;")
    assert chosen == {"first rest": list(range(9)), "intron": [9, 10, 11]}


def test_charsets_may_cut_several_alignments():
    definitions = [("charset", "x = a.fa: 2-3"), ("charset", "y = b.fa: *")]
    subsets = subsets_of(definitions, {"a": range(4), "b": range(4, 6)})
    assert {name: sites.tolist() for name, sites in subsets.items()} == {"x": [1, 2], "y": [4, 5]}


def test_overlapping_charsets_can_be_chosen_from(read):
    chosen = read(f"{SETS} charset gene = first rest;", ["gene", "intron"])
    assert chosen == {"gene": list(range(9)), "intron": [9, 10, 11]}


@pytest.mark.parametrize(
    ("text", "only", "message"),
    [
        ("a = 1-6\nb = 6-12", [], "'a' and 'b' overlap at site 6"),
        ("a = 1-6\nb = 7-13", [], "'b': 7-13 is not a range within .* 1-12"),
        ("a = 0-6", [], "not a range within"),
        ("a = 1-6\\0", [], "not a range within"),
        ("a = 1-6\na = 7-12", [], "defined twice"),
        ("a = 1-6\nb = 7..12", [], "'7..12' is not a range"),
        ("a =", [], "has no sites"),
        ("a = 1-6\nb 7-12", [], "line 2: expected"),
        ("charset a 1-6;", [], "expected 'charset name"),
        ("charset a = other.fa: 1-6;", [], "give that alignment too"),
        ("charset a (VECTOR) = 0101;", [], "a value for each of 12 sites"),
        (f"{SETS} set partition = p;", [], "unknown partition 'p'"),
        (SETS, ["frist"], "did you mean 'first'"),
    ],
)
def test_faults(read, text, only, message):
    with pytest.raises(InputError, match=message):
        read(text, only)
