import json

import pytest
from click.testing import CliRunner

import splitweight as sw
from splitweight.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, changed in [("near", 0), ("far", 15), ("$mid$", 5)]:
        sequence = "ACGT" * (60 - 2 * changed) + "ACGTCGGT" * changed
        (tmp_path / f"{name}.fa").write_text(f">x\n{'ACGT' * 60}\n>$y$\n{sequence}\n")
    return lambda *words: CliRunner().invoke(main, ["partition-test", *words])


def test_json_is_the_librarys_result(run):
    printed = json.loads(run("near.fa", "far.fa", "--json", "--seed", "7", "-n", "99").stdout)
    expected = sw.partition_test("near.fa", "far.fa", seed=7, permutations=99)
    assert printed["statistic"] == expected.statistic
    assert (printed["p_value"], printed["permutations"], printed["seed"]) == (0.01, 99, 7)
    assert printed["comparisons"][0]["top_pairs"][0]["taxa"] == ["$y$", "x"]


@pytest.mark.parametrize(
    ("words", "printed", "drawn"),
    [
        (["near.fa", "far.fa"], "near against far", b"Summed logDet difference"),
        (["near.fa", "far.fa", "$mid$.fa"], "p_holm", b"Holm-adjusted p-value"),
        (["far.fa", "--scan"], "breakpoint after site", b"Cut after site"),
    ],
)
def test_text_and_plot(run, tmp_path, words, printed, drawn):
    result = run(*words, "--plot", "plot.svg")
    assert printed in result.stdout
    assert drawn in (tmp_path / "plot.svg").read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["near.fa", "absent.fa"], "absent.fa: No such file"),
        (["near.fa", "far.fa", "--plot", "far.fa"], "would overwrite the input"),
        (["near.fa", "far.fa", "--plot", "plot.txt"], "must end in .pdf"),
    ],
)
def test_faults_get_one_message(run, words, message):
    result = run(*words)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
