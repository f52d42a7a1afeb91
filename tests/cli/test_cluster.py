import csv
import gzip
import hashlib
import json
import os
import subprocess
import sys

import dendropy
import pytest
from click.testing import CliRunner

from splitweight.analysis import pipeline
from splitweight.cli.main import main
from splitweight.report import results

ONE = "((a:1,b:1):1,(c:1,d:1):1,(e:1,o:1):1);"
TWO = "((a:1,c:1):1,(b:1,d:1):1,(e:1,o:1):1);"
TREES = [ONE] * 20 + [TWO] * 12 + ["NA"] + [ONE] * 10


def cluster(*arguments, **options):
    return CliRunner().invoke(
        main, ["cluster", *map(str, arguments)], catch_exceptions=False, **options
    )


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def contents(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


@pytest.fixture(scope="module")
def genes(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "genes.tsv"
    path.write_text("".join(f"locus{i}\t{tree}\n" for i, tree in enumerate(TREES, 1)))
    return path


@pytest.fixture(scope="module")
def out(genes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "new" / "out"
    done = cluster(genes, "-o", folder, "--outgroup", "o")
    assert done.stdout.startswith(
        "Of 43 trees, 42 fall into 2 clusters of 30 and 12; 1 was set aside.\n"
    )
    return folder


@pytest.fixture
def quick(monkeypatch):
    """PDFs take most of a small run's time."""
    monkeypatch.setattr(results, "_write_figures", lambda *_: None)


@pytest.fixture
def refused(monkeypatch):
    """Checks that a run stops with this message before any clustering."""
    monkeypatch.delattr(pipeline, "cluster_trees")

    def check(message, *arguments):
        done = cluster(*arguments)
        assert done.exit_code != 0
        assert message in done.stderr

    return check


def test_every_tree_has_a_row_in_input_order(out):
    rows = table(out / "clusters.tsv")
    assert [row["tree"] for row in rows] == [f"locus{i}" for i in range(1, 44)]
    assert "".join(row["cluster"] for row in rows) == "1" * 20 + "2" * 12 + "0" + "1" * 10
    assert [i for i, row in enumerate(rows) if row["reason"]] == [32]
    assert (rows[32]["firmness"], rows[32]["n_taxa"], rows[0]["firmness"]) == ("NA", "0", "1")


def test_trees_open_in_dendropy(out):
    def read(name):
        return dendropy.TreeList.get(path=out / name, schema="newick")

    def cherries(tree):
        names = ("".join(sorted(tip.taxon.label for tip in node.leaf_iter())) for node in tree)
        return {name for name in names if len(name) == 2}

    summaries = read("consensus.nwk")
    assert [cherries(tree) for tree in summaries] == [{"ab", "cd"}, {"ac", "bd"}]
    assert all(t.find_node_with_taxon_label("o").parent_node is t.seed_node for t in summaries)
    assert [tree.length() for tree in summaries] == [9, 9]
    assert {node.label for node in summaries[0].internal_nodes()} == {"1", None}
    assert (out / "medoids.nwk").read_text().split() == [ONE, TWO]
    assert (out / "cluster_trees/cluster_1.nwk").read_text().split() == [ONE] * 30
    assert (out / "cluster_trees/cluster_2.nwk").read_text().split() == [TWO] * 12


def test_tables_describe_the_clusters(out):
    assert [row["n_trees"] for row in table(out / "summary.tsv")] == ["30", "12"]
    splits = {tuple(row.values()) for row in table(out / "splits.tsv")}
    assert splits == {
        (c, s, "1", "0") for c, s in [("1", "a,b"), ("1", "c,d"), ("2", "a,c"), ("2", "b,d")]
    }
    assert table(out / "evidence.tsv")[0]["divides"] == "1"


def test_run_json_records_the_run(genes, out):
    run = json.loads((out / "run.json").read_text())
    assert (run["format"], run["seed"], run["k"], run["options"]["outgroup"]) == (1, 1, 2, ["o"])
    assert run["inputs"] == [
        {"path": str(genes), "sha256": hashlib.sha256(genes.read_bytes()).hexdigest()}
    ]
    assert {"splitweight", "python", "numpy"} <= set(run["versions"])
    assert {*run["outputs"], "run.json"} == {name for name, data in contents(out).items() if data}
    assert [path.read_bytes()[:5] for path in out.glob("figures/*")] == [b"%PDF-"] * 6


def test_the_same_seed_gives_the_same_bytes(genes, out, tmp_path):
    cluster(genes, "-o", tmp_path, "--outgroup", "o")
    assert contents(tmp_path) == contents(out)


def test_letters_that_the_font_lacks_get_one_note(tmp_path):
    done = cluster("-", "-o", tmp_path, input=ONE.replace("a", "人猿"))
    assert done.stderr.count("Note:") == 1
    assert done.stdout == "There is only one tree, and so nothing to cluster.\n"


@pytest.mark.usefixtures("quick")
class TestRuns:
    def test_options_reach_the_analysis(self, genes, tmp_path):
        options = "--method dbscan --param eps=0.1 --param metric=euclidean"
        options += " --scaling topology --seed 7 --thin 2"
        cluster(genes, "-o", tmp_path, *options.split(), "--outgroup", "e, o")
        used = json.loads((tmp_path / "run.json").read_text())["options"]
        assert used["params"] == {"eps": 0.1, "metric": "euclidean"}
        assert (used["method"], used["scaling"], used["seed"]) == ("dbscan", "topology", 7)
        assert used["outgroup"] == ["e", "o"]
        assert len(table(tmp_path / "clusters.tsv")) == 22

    def test_reads_standard_input_and_says_when_k_goes_against_the_evidence(self, tmp_path):
        done = cluster("-", "-o", tmp_path, "-k", 1, input=gzip.compress("\n".join(TREES).encode()))
        assert "kept together, but the evidence supports 2 clusters" in done.stdout
        assert json.loads((tmp_path / "run.json").read_text())["inputs"] == [
            {"path": "-", "sha256": None}
        ]

    def test_an_outgroup_that_is_no_clade_gets_a_note(self, genes, tmp_path):
        done = cluster(genes, "-o", tmp_path, "--outgroup", "a", "--outgroup", "b")
        assert done.stderr.count("Note: The outgroup is not a clade") == 1
        assert "cluster 2" in done.stderr

    def test_names_stay_text_in_a_spreadsheet(self, tmp_path):
        names = ["=1+1", 'tab\tand "quote', "@x"]
        for name in names:
            (tmp_path / f"{name}.nwk").write_text(ONE)
        cluster(*(tmp_path / f"{name}.nwk" for name in names), "-o", tmp_path / "out")
        assert [row["tree"] for row in table(tmp_path / "out/clusters.tsv")] == [
            "'=1+1",
            names[1],
            "'@x",
        ]

    @pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such file names")
    def test_a_file_name_need_not_be_utf8(self, tmp_path):
        (tmp_path / os.fsdecode(b"g\xe9ne.treefile")).write_text(ONE)
        assert cluster(tmp_path, "-o", tmp_path / "out").exit_code == 0

    def test_every_tree_is_in_a_file_that_astral_reads(self, tmp_path):
        odd = ONE.replace("a:1", "('a (1),x':0.5):0.5").replace("b:", "b|2:")
        cluster("-", "-o", tmp_path, input=odd * 3 + "(c:1,d:1,e:1);\nNA")
        plain = ONE.replace("a:", "a__1__x:").replace("b:", "b_2:")
        assert contents(tmp_path / "cluster_trees") == {
            "cluster_1.nwk": f"{plain}\n".encode() * 3,
            "set_aside.nwk": b"(c:1,d:1,e:1);\n",
            "names.tsv": b"taxon\twritten_as\na_(1),x\ta__1__x\nb|2\tb_2\n",
        }

    def test_a_rerun_drops_stale_files_and_keeps_the_users(self, genes, tmp_path):
        cluster(genes, "-o", tmp_path)
        (tmp_path / "cluster_trees/astral.nwk").write_text("mine")
        (tmp_path / "cluster_trees/cluster_2_astral.nwk").write_text("mine")
        assert cluster(genes, "-o", tmp_path, "-k", 1).exit_code == 0
        assert set(contents(tmp_path / "cluster_trees")) == {
            "astral.nwk",
            "cluster_2_astral.nwk",
            "cluster_1.nwk",
        }

    def test_a_failed_rerun_leaves_the_last_run_whole(self, genes, tmp_path, monkeypatch):
        def full_disk(*_, **__):
            raise OSError(28, "No space left on device")

        cluster(genes, "-o", tmp_path)
        before = contents(tmp_path)
        monkeypatch.setattr(results, "render_report", full_disk)
        assert "No space left" in cluster(genes, "-o", tmp_path, "-k", 1).stderr
        assert contents(tmp_path) == before

    def test_an_edited_result_is_not_overwritten(self, genes, tmp_path):
        cluster(genes, "-o", tmp_path)
        (tmp_path / "clusters.tsv").write_text("with my notes")
        assert "clusters.tsv was changed after" in cluster(genes, "-o", tmp_path).stderr
        assert (tmp_path / "clusters.tsv").read_text() == "with my notes"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--outgroup x", "unknown outgroup taxon 'x'"),
        ("--outgroup a,b,c,d,e,o", "but not all"),
        ("--param eps", "is not NAME=VALUE"),
        ("--method dbscan -k 2", "leave out k"),
        ("-k 0", "Invalid value"),
    ],
)
def test_bad_options_are_refused_before_the_work(genes, tmp_path, refused, options, message):
    refused(message, genes, "-o", tmp_path / "out", *options.split())
    assert not contents(tmp_path)


@pytest.mark.parametrize("name", ["report.html", "run.json", "cluster_trees/cluster_9.nwk"])
def test_a_users_file_is_not_overwritten(genes, tmp_path, refused, name):
    (tmp_path / "cluster_trees").mkdir()
    (tmp_path / name).write_text("[1]")
    refused(f"{name} is not from an earlier run", genes, "-o", tmp_path)


def test_a_users_own_run_json_is_not_taken_for_ours(genes, tmp_path, refused):
    (tmp_path / "run.json").write_text('{"format": 1, "outputs": {"table": "mine.tsv"}}')
    refused("run.json is not from an earlier run", genes, "-o", tmp_path)


def command(prelude, *arguments):
    code = f"{prelude}\nfrom splitweight.cli.main import main; main()"
    line = [sys.executable, "-c", code, "cluster", *arguments]
    return subprocess.run(line, capture_output=True, text=True)


def test_a_failed_write_names_the_file(genes, out, tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    done = command(limit, genes, "-o", tmp_path)
    assert f"Error: {tmp_path}/clusters.tsv: File too large" in done.stderr
    assert not contents(tmp_path)


def test_a_stopped_run_leaves_nothing_and_a_killed_ones_rest_is_cleared(genes, tmp_path):
    stop = (
        "import os; from splitweight.report import results;"
        "results._write_figures = lambda *_: os.kill(os.getpid(), {})"
    )
    assert command(stop.format(9), genes, "-o", tmp_path).returncode == -9
    assert len(list(tmp_path.glob(".partial.*"))) == 1
    assert command(stop.format(15), genes, "-o", tmp_path).returncode == 143
    assert not contents(tmp_path)


def test_an_input_is_not_overwritten(out, refused):
    refused("would overwrite the input", out / "cluster_trees/cluster_2.nwk", "-o", out)


def test_results_do_not_go_into_an_input_folder(genes, refused):
    refused("is an input folder", genes.parent, "-o", genes.parent)


def test_a_folder_that_cannot_be_made_is_refused(genes, refused):
    refused("cannot write results here", genes, "-o", genes / "out")
