import pytest

from splitweight.errors import InputError, InputWarning
from splitweight.partition.inputs.groups import read_groups


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "groups").write_text(text)
        return read_groups(tmp_path / "groups", ["1", "2", "3"])

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1\tx\n2\ty\n3\tx\n",
        "locus,kind\n3.fasta, x\n\nloci/2.phy.gz,y\n,\n1,x\n",
        'My loci\n"Group";"length";"gene";\nx;10;1;\ny;20;2;\nx;30;3;\n',
        "# comment\n1   x\n2   y\n3   x\n",
    ],
)
def test_every_form_gives_the_same_groups(read, text):
    assert read(text) == {"x": ["1", "3"], "y": ["2"]}


def test_numbered_groups_are_not_taken_for_loci(read):
    assert read("1,1\n2,2\n1,3\n") == {"1": ["1", "3"], "2": ["2"]}


def test_clusters_get_a_warning_and_cluster_0_is_left_out(read):
    with pytest.warns(InputWarning) as notes:
        assert read("tree\tcluster\tsize\n1\t1\t9\n2\t2\t9\n3\t0\t9\n") == {"1": ["1"], "2": ["2"]}
    assert "not valid" in str(notes[0].message)
    assert "no group: 1 of the loci" in str(notes[1].message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,x\n2,y\n4,x", "line 3: unknown locus '4'"),
        ("4,x\n2,y\n3,x", "line 1: unknown locus '4'"),
        ("1,x\n2\n3,y", "line 2: locus '2' has no group"),
        ("1,x\n2,y\n1,y", "line 3: locus '1' is in two groups"),
        ("1,x\n2,y\n3,X", "line 3: group 'X' was spelled 'x'"),
        ("1,x,a\n2,y,b", "expected two columns"),
        ("a,x\nb,y", "no row has"),
        ("1" * 200_000, "not a table"),
    ],
    ids=range(8),
)
def test_faults(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
