import gzip

import pytest

from splitweight.errors import InputError, InputWarning
from splitweight.trees.options import ReadOptions
from splitweight.trees.read import read_trees
from splitweight.trees.sources import input_files

TREE = "((a,b),c,d);\n"


def folder_of(path, *names, text=TREE):
    for name in names:
        (path / name).parent.mkdir(exist_ok=True)
        (path / name).write_text(text)
    return path


@pytest.mark.filterwarnings("ignore::splitweight.errors.InputWarning")
@pytest.mark.parametrize(
    ("present", "read", "names"),
    [
        (
            "g10.fa.treefile g2.fa.treefile g2.fa.contree g2.fa.bionj g2.fa.ufboot g2.fa g2.fa.log",
            "g2.fa.treefile g10.fa.treefile",
            "g2 g10",
        ),
        (
            "x.raxml.bestTree x.raxml.support x.raxml.startTree y.raxml.bestTree",
            "x.raxml.support y.raxml.bestTree",
            "x y",
        ),
        (
            "RAxML_bestTree.x RAxML_bipartitions.x RAxML_bootstrap.x RAxML_info.x",
            "RAxML_bipartitions.x",
            "x",
        ),
        (
            "x.raxml.supportFBP x.raxml.supportTBE y.nwk y.tre z.phy_phyml_tree.txt",
            "x.raxml.supportFBP y.nwk z.phy_phyml_tree.txt",
            "x y z",
        ),
        ("a.nwk b.treefile c.tre .DS_Store ._a.nwk", "a.nwk b.treefile c.tre", "a b c"),
        ("OG1_tree.txt OG2_tree.txt run.log", "OG1_tree.txt OG2_tree.txt", "OG1_tree OG2_tree"),
    ],
)
def test_a_folder_gives_one_file_a_locus(tmp_path, present, read, names):
    folder_of(tmp_path, *present.split())
    assert [path.name for path in input_files(tmp_path, ReadOptions())] == read.split()
    assert read_trees(tmp_path).names == tuple(names.split())


def test_files_that_are_passed_over_are_reported(tmp_path):
    with pytest.warns(InputWarning, match="passed over 1 other files, such as b.txt"):
        read_trees(folder_of(tmp_path, "a.nwk", "b.txt"))


def test_an_empty_file_in_a_folder_is_a_failed_locus(tmp_path):
    folder_of(folder_of(tmp_path, "a.nwk", "c.nwk"), "b.nwk", text="")
    with pytest.warns(InputWarning, match=r"1 row \(b\) without a tree"):
        assert read_trees(tmp_path).presence().any(axis=1).tolist() == [True, False, True]


def test_names_say_which_file_and_which_tree(tmp_path, monkeypatch):
    monkeypatch.chdir(folder_of(tmp_path, "x/gene.nwk", "y/gene.nwk"))
    (tmp_path / "two.nwk.gz").write_bytes(gzip.compress(2 * TREE.encode()))
    folder_of(tmp_path, "rows.tsv", text=f"COI\t{TREE}")
    folder_of(tmp_path, "run.t", text=f"#NEXUS\nbegin trees; tree g.0 = {TREE} tree g.5 = {TREE}")
    trees = read_trees(["x/gene.nwk", "y", "two.nwk.gz", "rows.tsv", "run.t"])
    assert " ".join(trees.names) == "x/gene.nwk y/gene.nwk two:1 two:2 COI run:g.0 run:g.5"


def test_no_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="no tree files were given"):
        read_trees([])
    with pytest.raises(InputError, match="has no tree files; for files in its subfolders"):
        read_trees(folder_of(tmp_path, "gene/a.treefile"))
    with pytest.raises(InputError, match=r"absent\.nwk: No such file"):
        read_trees(tmp_path / "absent.nwk")


def chain(n):
    return "#NEXUS\nbegin trees;\n" + "".join(f"tree gen.{i} = {TREE}" for i in range(n))


@pytest.mark.filterwarnings("ignore::splitweight.errors.InputWarning")
class TestSamples:
    @pytest.fixture
    def runs(self, tmp_path):
        names = [f"{locus}.nex.run{run}.t" for locus in "ab" for run in (1, 2)]
        return folder_of(tmp_path, *names, text=chain(5))

    def test_a_folder_of_mrbayes_runs_gives_each_locus_its_consensus(self, runs):
        twice = "#NEXUS\nbegin trees;\n" + f"tree con_50_majrule = {TREE}" * 2
        folder_of(runs, "a.nex.con.tre", "b.nex.con.tre", text=twice)
        assert read_trees(folder_of(runs, "a.nex.run1.p", "a.nex.trprobs")).names == ("a", "b")
        assert len(read_trees(runs, burnin=1)) == 16

    def test_samples_alone_are_refused_unless_they_are_named(self, runs):
        with pytest.raises(InputError, match=r"5 samples of one locus.*pass the files: .*/\*\.t"):
            read_trees(runs)
        assert len(read_trees(sorted(runs.iterdir()))) == 20

    def test_the_folder_of_one_analysis_gives_its_chains(self, tmp_path):
        folder_of(tmp_path, "x.run1.t", "x.run2.t", "x.con.tre", text=chain(5))
        assert read_trees(tmp_path).names[4:6] == ("x.run1:gen.4", "x.run2:gen.0")

    @pytest.mark.parametrize(
        ("suffix", "text"),
        [("ufboot", TREE * 3), ("trees", chain(3).replace("gen.", "STATE_"))],
    )
    def test_other_programs_samples_are_refused_too(self, tmp_path, suffix, text):
        with pytest.raises(InputError, match="3 samples of one locus"):
            read_trees(folder_of(tmp_path, f"a.{suffix}", f"b.{suffix}", text=text))

    def test_files_of_many_loci_are_no_samples(self, tmp_path):
        assert len(read_trees(folder_of(tmp_path, "chr1.trees", "chr2.trees", text=TREE * 3))) == 6
