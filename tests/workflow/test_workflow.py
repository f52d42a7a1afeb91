"""The workflow, run for real on a user's own small experiment."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pandas as pd
import pytest
from study_runs import COMMAND, ROOT, planned, study

from splitweight import __version__

CONFIG = """
replicates: 2
block_size: 2
sample_sizes: [30]
run: [mine]
experiments:
  mine:
    species_trees: {file: my trees.nwk}
    edge_weights: {uniform: [0.5, 2]}
"""


def run(folder, *options):
    status, output = study(folder, *options)
    assert status == 0, output
    return (folder / "results/tables/summary.tsv").read_bytes()


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study")
    (folder / "config.yaml").write_text(CONFIG)
    (folder / "my trees.nwk").write_text("((a,b),(c,d));\n((a,c),(b,d));\n(((a,b),c),d);\n")
    run(folder, "--cores", "1")
    return folder


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "again")


def test_a_run_gives_the_summary_and_a_figure_and_a_second_does_nothing(first_run):
    summary = pd.read_csv(first_run / "results/tables/summary.tsv", sep="\t")
    assert " ".join(summary) == (
        "experiment n_taxa size_a size_b tree_a tree_b method selection "
        "replicates accuracy accuracy_se ari ari_se"
    )
    assert len(summary) == 3 * 7
    assert set(summary.replicates) == {2}
    assert {path.name for path in (first_run / "results/figures").iterdir()} == {
        f"{name}.{suffix}" for name in ("mine", "overview") for suffix in ("pdf", "png", "txt")
    }
    assert not list(first_run.rglob("*.pickle"))
    assert planned(first_run) == {}


def test_cores_and_blocks_do_not_change_the_summary(first_run, folder):
    summary = run(folder, "--cores", "2", "--config", "block_size=1")
    assert summary == (first_run / "results/tables/summary.tsv").read_bytes()
    assert (folder / "results/scores/mine/2-2.tsv.gz").exists()


def test_more_replicates_reuse_finished_blocks(folder):
    jobs = planned(folder, "--config", "replicates=4")
    assert (jobs["gene_trees"], jobs["score"], jobs["heatmaps"]) == (1, 1, 1)


def test_a_changed_parameter_or_input_reruns_what_depends_on_it(folder):
    assert {"gene_trees", "score", "heatmaps"} <= set(
        planned(folder, "--config", "sample_sizes=[9]")
    )
    title = "experiments={mine: {title: Mine}}"
    assert set(planned(folder, "--config", title)) == {
        "heatmaps",
        "curves",
        "record",
        "all",
        "total",
    }
    (folder / "my trees.nwk").write_text("((a,b),(c,d));\n((a,d),(b,c));\n")
    assert {"species_trees", "score", "heatmaps"} <= set(planned(folder))


@pytest.mark.parametrize(
    ("module", "edit", "rerun"),
    [
        ("study/figures/pairs.py", ("Mean accuracy", "Accuracy"), {"heatmaps"}),
        ("study/tables.py", ('"sem"', '"std"'), {"summary", "heatmaps", "ranking", "curves"}),
        (
            "analysis/recommended.py",
            ("STARTS = 16", "STARTS = 8"),
            {"gene_trees", "embed", "score", "summary", "heatmaps", "ranking", "curves"},
        ),
        ("trees/treeset.py", ("# inner nodes", "# Inner nodes"), set()),
    ],
)
def test_changed_behaviour_reruns_its_stage_and_a_comment_nothing(
    folder, tmp_path, module, edit, rerun
):
    copy = tmp_path / "checkout"
    for part in ("src", "workflow", "scripts", "config", "envs"):
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "Snakefile", copy)
    path = copy / "src/splitweight" / module
    assert edit[0] in path.read_text()
    path.write_text(path.read_text().replace(*edit))
    jobs = planned(folder, env=os.environ | {"PYTHONPATH": str(copy / "src")})
    assert set(jobs) - {"record", "all", "total"} == rerun


def results(folder):
    paths = [*folder.glob("tables/*"), *folder.glob("figures/*")]
    return {path.name: path.read_bytes() for path in paths}


def test_fewer_replicates_are_refused_unless_they_are_to_replace(folder):
    before = results(folder / "results")
    status, output = study(folder, "--config", "replicates=1")
    assert status != 0 and "holds 2 replicates of mine" in output and "Traceback" not in output
    assert results(folder / "results") == before

    (folder / "results/figures/own.png").write_text("the user's")
    renamed = "figures.renamed.experiments=mine"
    assert run(folder, "--config", "replicates=1", "replace=true", renamed) != before["summary.tsv"]
    assert {name.partition(".")[0] for name in results(folder / "results")} == {
        "summary",
        "ranking",
        "overview",
        "own",
        "renamed",
    }
    assert not (folder / "results/earlier").exists()


def test_another_run_adds_to_the_results_and_a_shorter_one_loses_none(folder, tmp_path):
    before = results(folder / "results")
    (more := tmp_path / "more.yaml").write_text("run: [nni8]\nfigures: {figure09: null}")
    summary = run(folder, "--configfile", more)
    assert set(before["summary.tsv"].splitlines()) < set(summary.splitlines())
    both = results(folder / "results")
    assert (both["mine.png"], "figure08.png" in both) == (before["mine.png"], True)
    run(folder)
    assert results(folder / "results") == both


def test_a_copied_folder_knows_its_seed_and_keeps_what_another_outdates(first_run, folder):
    shutil.rmtree(folder / ".snakemake")
    (folder / "config.yaml").rename(folder / "config.yml")
    assert planned(folder) == {}
    before = results(folder / "results")
    assert run(folder, "--config", "seed=2") != before["summary.tsv"]
    assert results(folder / "results/earlier/1") == before
    record = json.loads((folder / "results/study.json").read_text())
    assert (record["config"]["seed"], record["versions"]["splitweight"]) == (2, __version__)
    assert "score" in planned(folder)


def test_results_without_a_record_are_kept_too(folder):
    shutil.rmtree(folder / "results/identities")
    (folder / "results/study.json").unlink()
    before = results(folder / "results")
    run(folder, "--config", "replicates=1")
    assert results(folder / "results/earlier/1") == before


@pytest.mark.parametrize(
    ("content", "message"),
    [("seed: 2".encode("utf-16"), "not UTF-8"), (b"run: [a\nseed: 2", "line 2: this is not YAML")],
)
def test_an_unreadable_config_gets_one_message(tmp_path, content, message):
    (tmp_path / "config.yaml").write_bytes(content)
    status, output = study(tmp_path)
    assert (status, message in output, output.count("\n")) == (1, True, 1)


def test_ctrl_c_ends_without_a_traceback(folder):
    command = [*COMMAND, folder, "--config", "seed=2", "sample_sizes=[50000]"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as job:
        for line in job.stderr:
            if line.startswith("localrule gene_trees"):
                time.sleep(1)
                os.killpg(job.pid, signal.SIGINT)
                break
        assert "Traceback" not in job.stderr.read()
    assert job.returncode != 0
    assert not list(folder.rglob(".partial.*"))


def test_a_typo_stops_the_run_with_one_message(tmp_path):
    status, output = study(tmp_path, "--config", "replicats=3")
    assert status != 0
    assert "config key replicats" in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


def test_the_full_study_plans_every_stage(tmp_path):
    jobs = planned(tmp_path, "--config", "replicates=100")
    assert (jobs["nni"], jobs["score"], jobs["heatmaps"]) == (4, 18 * 5, 10)


def test_the_workflow_is_a_module_with_a_prefix(tmp_path):
    (tmp_path / "my.nwk").write_text("((a,b),(c,d));" * 3)
    (tmp_path / "Snakefile").write_text(
        f"module study:\n    snakefile: {str(ROOT / 'Snakefile')!r}\n"
        "    config: {'run': ['example', 'd'], 'outdir': 'out', 'datasets.d.trees': 'my.nwk'}\n"
        "    prefix: 'sub'\n"
        "use rule * from study as study_*\n"
    )
    subprocess.run(
        [sys.executable, "-m", "snakemake", "-c1", "study_all"], cwd=tmp_path, check=True
    )
    table = pd.read_csv(tmp_path / "sub/out/tables/table1.tsv", sep="\t")
    assert table.weight.tolist() == [2.06, 2.06, 2.46, 6.04, 0.39, 0, 0]
    assert (tmp_path / "sub/out/figures/figure02.pdf").exists()
    assert (tmp_path / "sub/out/datasets/d/report.html").exists()
    assert (tmp_path / "sub/out/study.json").exists()


def test_the_workflow_is_a_remote_module_as_snakedeploy_makes_it(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shutil.copytree(ROOT / "config", tmp_path / "config")
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        (tmp_path / "Snakefile").write_text(
            "configfile: 'config/config.yaml'\nmodule splitweight:\n"
            f"    snakefile: 'http://127.0.0.1:{server.server_port}/workflow/Snakefile'\n"
            "    config: config\nuse rule * from splitweight\n"
        )
        command = [sys.executable, "-m", "snakemake", "-c1", "--config", "run=example"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        server.shutdown()
    assert (tmp_path / "results/figures/figure02.png").exists(), done.stderr


def test_figures_are_drawn_from_a_summary_alone(first_run, tmp_path):
    (tmp_path / "old").mkdir()
    for name in "results/tables/summary.tsv", "my trees.nwk":
        shutil.copy(first_run / name, tmp_path / ("old" if name.endswith("tsv") else ""))
    (tmp_path / "config.yaml").write_text(CONFIG.replace("run: [mine]", "summaries: old"))
    status, output = study(tmp_path, "figures")
    assert status == 0, output
    assert [path.name for path in tmp_path.glob("results/figures/*.png")] == ["mine.png"]


def test_a_users_name_hides_a_built_in_one(folder):
    (folder / "config.yaml").write_text(CONFIG.replace("mine", "gene_flow"))
    jobs = planned(folder)
    assert "score" in jobs and "gene_flow_block" not in jobs
