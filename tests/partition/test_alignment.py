import bz2
import gzip
import lzma

import dendropy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitweight.errors import InputError
from splitweight.io.names import taxon_name
from splitweight.partition.inputs.alignment import parse_alignment, read_alignment

EXPECTED = {"Homo_sap": "ACGTACGTAC-N", "Pan": "ACGTTCGTACGN", "Gorilla": "AC?TACGAACGT"}
FASTA = "".join(f">{name}\n{sequence}\n" for name, sequence in EXPECTED.items())
NEXUS = "#NEXUS\nbegin data; dimensions ntax=3 nchar=12; format {}; matrix\n{}\n;\nend;"

SAME = {
    "wrapped, lower case, U": (
        "; a comment\n>Homo sap\nacguac\nguac-n\n\n>Pan \nACGTTC GTACGN\n>Gorilla\nAC?TACGAACGT"
    ),
    "dots for matches": ">Homo_sap\nACGTACGTAC-N\n>Pan\n....T.....G.\n>Gorilla\n..?....A..GT",
    "dots for gaps": FASTA.replace("-", "."),
    "relaxed PHYLIP": " 3 12\nHomo_sap ACGTACGTAC-N\nPan\tACGTTCGTACGN\nGorilla AC?TAC GAACGT\n",
    "strict PHYLIP": "3 12\nHomo sap  ACGTACGTAC-N\nPan       ACGTTCGTACGN\nGorilla   AC?TACGAACGT",
    "interleaved PHYLIP": (
        "3 12 I\nHomo_sap ACGTAC\nPan ACGTTC\nGorilla AC?TAC\n\n GTAC-N\n GTACGN\n GAACGT\n"
    ),
    "names in every block": (
        "3 12\nHomo_sap ACGTAC\nPan ACGTTC\nGorilla AC?TAC\n"
        "Homo_sap GTAC-N\nPan GTACGN\nGorilla GAACGT\n"
    ),
    "wrapped PHYLIP": "3 12\nHomo_sap\nACGTAC\nGTAC-N\nPan ACGTTC\nGTACGN\nGorilla AC?TAC\nGAACGT",
    "interleaved NEXUS": NEXUS.format(
        "datatype=DNA interleave",
        "[it's; a [nested] note]\n'Homo sap' ACGTAC [6]\nPan ACGTTC\nGorilla AC?TAC\n\n"
        "'Homo sap' GTAC-{A G}\nPan GTACG(CT)\nGorilla GAACGT",
    ),
    "MACSE's marks": FASTA.replace("?", "!"),
    "names in other case in later blocks, and a DISTANCES block": NEXUS.format(
        "datatype=DNA interleave=yes transpose=no",
        "Homo_sap ACGTAC\nPan ACGTTC\nGorilla AC?TAC\n\nHOMO_SAP GTAC-N\n"
        "pan GTACGN\ngorilla GAACGT",
    )
    + "begin distances; dimensions ntax=2; format nolabels; matrix 0 1 0; end;",
    "NEXUS with its own symbols": NEXUS.format(
        "DATATYPE = RNA GAP=_ MISSING=z MATCHCHAR=.",
        "Homo_sap\nACGUAC\nGUAC_N\nPan ACGTTCGTAC\nG.\nGorilla ACzTACGAACGT",
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_alignment(form):
    sequences = parse_alignment(SAME[form]).sequences()
    assert {taxon_name(name): row for name, row in sequences.items()} == EXPECTED


def test_ten_letter_names_may_touch_the_sequence():
    alignment = parse_alignment("2 4\nArchaeopteACGT\nHesperorniAC-T\n")
    assert alignment.sequences() == {"Archaeopte": "ACGT", "Hesperorni": "AC-T"}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_compressed_files_from_windows(tmp_path, pack):
    (tmp_path / "a").write_bytes(pack(FASTA.replace("\n", "\r\n").encode("utf-8-sig")))
    assert read_alignment(tmp_path / "a").sequences() == EXPECTED


@given(st.data(), st.integers(1, 150), st.sampled_from(["fasta", "phylip", "nexus"]))
def test_reads_what_dendropy_writes(data, n_sites, schema):
    rows = st.text("ACGT-?RYN", min_size=n_sites, max_size=n_sites)
    names = st.text("ACGTx1", min_size=1, max_size=14)
    sequences = data.draw(st.dictionaries(names, rows, min_size=1, max_size=5))
    text = dendropy.DnaCharacterMatrix.from_dict(sequences).as_string(schema)
    assert parse_alignment(text).sequences() == sequences


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "is empty"),
        (FASTA.encode("utf-16"), "not UTF-8"),
        (FASTA.encode("utf-16-le"), "not UTF-8"),
        (gzip.compress(FASTA.encode(), mtime=0)[:-12], "ended before"),
        ("((a,b),c);", "a tree file"),
        ("CLUSTAL W", "not a FASTA, PHYLIP or NEXUS"),
        (">a\n>b\n", "no sequences"),
        (">a\nAC\n>\nAC", "sequence 2 has no name"),
        (">a\nACG\n>b\nACGT\n>c\nACGT", "unequal lengths: sequence 'a' has 3"),
        (">a b\nAC\n>a_b\nAC", "duplicate name 'a_b'"),
        ("2 2\na AC\na AC", "duplicate name 'a'"),
        (">a\nMKVLEEQ\n>b\nMKV7EEQ", "not a protein symbol"),
        (">a\nACGT\n>b\nAC7T", "sequence 'b' has '7' at site 3"),
        ("2 4\na ACGT\nb ACG", "sequence 'b' has length 3"),
        ("3 4\na ACGT\nb ACGT", "the file has 2 sequences"),
        (NEXUS.format("", "a ACGTACGTACGT\n" * 3), "duplicate name 'a'"),
        (NEXUS.format("", "a ACGTACGTACGT\nb ACGTACGTACGT\nc ACGT"), "'c' has length 4"),
        (
            NEXUS.format("datatype=standard", "".join(f"{n} {s}\n" for n, s in EXPECTED.items())),
            "standard data",
        ),
        (NEXUS.format("transpose", ""), "TRANSPOSE"),
        (NEXUS.format("", "[ a"), "never closed"),
        (NEXUS.format("", "; matrix"), "2 matrices"),
        ("#NEXUS begin data; matrix a ACGT;", "NCHAR"),
        ("#NEXUS begin trees; end;", "no MATRIX"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, content, message):
    path = tmp_path / "bad.fasta"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=f"bad.fasta[:,] .*{message}"):
        read_alignment(path)
