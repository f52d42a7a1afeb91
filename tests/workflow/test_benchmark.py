"""docs/benchmark.md, run as it is written."""

import re
import shutil
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from study_runs import ROOT, planned, study

from splitweight import read_trees

CLASS, SCRIPT, CONFIG, _, ELSEWHERE = re.findall(
    r"(?s)```\w+\n(.*?)```", (ROOT / "docs/benchmark.md").read_text()
)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    if not shutil.which("Rscript"):
        pytest.skip("needs Rscript on PATH")
    folder = tmp_path_factory.mktemp("a user's $study")
    for name, text in {"my_methods.py": CLASS, "theirs.R": SCRIPT, "config.yaml": CONFIG}.items():
        (folder / name).write_text(text)
    status, output = study(folder)
    assert status == 0 and "failed" not in output, output
    return folder


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "again")


def ranking(folder):
    return pd.read_csv(folder / "results/tables/ranking.tsv", sep="\t").set_index(["n", "method"])


def test_a_class_and_an_r_script_are_ranked_on_estimated_trees_of_a_network(first_run):
    table = ranking(first_run).loc[400]
    assert len(table) == 7 and set(table.replicates) == {5} and table["rank"].notna().all()
    assert (set(table.size_a), set(table.size_b), set(table.ranked_by)) == ({280}, {120}, {"ari"})
    assert table.ari["mine"] > 0.2 and table.ari["theirs"] > 0
    assert table.k_right.dropna().index.tolist() == ["auto"]
    assert table.difference.tolist() == pytest.approx(table.ari - table.ari.max(), abs=1e-5)
    assert (first_run / "results/figures/hybrid.png").exists()
    assert planned(first_run) == {}


def test_the_export_is_scored_elsewhere(first_run):
    done = subprocess.run([sys.executable, "-c", ELSEWHERE], cwd=first_run, capture_output=True)
    scores = [float(line.split()[1]) for line in done.stdout.splitlines()]
    assert len(scores) == 5 and min(scores) > 0.2
    stem = first_run / "results/export/hybrid/replicate1_n100"
    assert len(read_trees(f"{stem}.nwk").taxa) == 8
    assert stem.with_suffix(".labels").read_text().split().count("2") == 30


def test_an_edit_reruns_only_its_method_and_a_failure_costs_only_its_rows(first_run, folder):
    (folder / "theirs.R").write_text('stop("no such package")')
    jobs = planned(folder, "--config", "methods.more.clusterer=KMeans")
    assert jobs["method"] == 2 and not jobs.keys() & {"gene_trees", "score", "export"}
    status, output = study(folder)
    log = re.search(r"method theirs failed in hybrid: .* See (\S+)", output)[1]
    assert status == 0 and "no such package" in (folder / log).read_text()
    before, after = ranking(first_run), ranking(folder)
    assert after.failed.loc[:, "theirs"].tolist() == [5, 5]
    others = after.drop("theirs", level="method")
    assert others.seconds.equals(before.seconds[others.index])

    (folder / "results/scores/hybrid/theirs.1-5.tsv.gz").unlink()
    assert planned(folder)["method"] == 1


def test_snakemakes_report_has_the_captions(folder):
    status, output = study(folder, "--report", "report.zip")
    assert status == 0, output
    assert b"difference from the best on the same" in zipfile.ZipFile(folder / "report.zip").read(
        "report/report.html"
    )
