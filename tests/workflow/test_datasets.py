import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from study_runs import planned, study

from splitweight import parse_trees
from splitweight.cli.main import main
from splitweight.simulate.sequences import simulate_sequences

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"


def test_a_dataset_gives_the_commands_files_and_follows_its_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loci").mkdir()
    for i in range(30):
        tree = "((a,b),(c,d),(e,(x,o)));" if i % 3 else "((a,c),(b,d),(e,(x,o)));"
        Path(f"loci/gene{i}.treefile").write_text(tree)
    out = Path("results/datasets/mine")

    def run_workflow(**dataset):
        config = {"seed": 5, "run": ["mine"], "datasets": {"mine": {"trees": "loci", **dataset}}}
        Path("mine.json").write_text(json.dumps(config))
        options = "-s", SNAKEFILE, "--cores", "1", "--configfile", "mine.json"
        subprocess.run([sys.executable, "-m", "snakemake", *options], check=True)

    run_workflow(outgroup=["e", "o"], taxa=list("abcdeo"))
    CliRunner().invoke(main, "cluster loci -o direct --outgroup e,o --taxa a,b,c,d,e,o --seed 5")
    assert (out / "run.json").read_text() == Path("direct/run.json").read_text()
    assert (out / "cluster_trees/cluster_2.nwk").exists()

    (out / "cluster_trees/astral.nwk").write_text("mine")
    run_workflow(k=1)
    assert {path.name for path in out.glob("cluster_trees/*")} == {"astral.nwk", "cluster_1.nwk"}


@pytest.mark.usefixtures("iqtree")
def test_a_folder_of_alignments_is_taken_to_the_report(tmp_path):
    (tmp_path / "my loci").mkdir()
    for i in range(12):
        tree = parse_trees(
            "((a:1,b:1):1,c:1,(d:1,e:1):1);" if i % 2 else "((a:1,e:1):1,c:1,(d:1,b:1):1);"
        )
        rows = zip(tree.taxa, simulate_sequences(tree, 500, rate=0.05, seed=i), strict=True)
        text = "".join(f">{name}\n{row.tobytes().decode()}\n" for name, row in rows)
        (tmp_path / f"my loci/gene{i}.fa").write_text(text)
    (tmp_path / "config.yaml").write_text(
        "run: [d]\ndatasets: {d: {alignments: my loci, model: JC, k: 2}}"
    )
    status, output = study(tmp_path)
    assert status == 0, output
    table = pd.read_csv(tmp_path / "results/datasets/d/clusters.tsv", sep="\t")
    assert table.tree.tolist() == [f"gene{i}" for i in range(12)]
    assert table.cluster.tolist() in ([1, 2] * 6, [2, 1] * 6)
    assert "dataset_gene_trees" not in planned(tmp_path, "--config", "datasets.d.k=3")
