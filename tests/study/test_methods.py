import sys
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from study_runs import samples, scores

from splitweight import InputWarning
from splitweight.study.experiments.pairs.ranking import ranking
from splitweight.study.experiments.pairs.scoring import COLUMNS
from splitweight.study.methods.scoring import score_method
from splitweight.study.methods.spec import files_of

CHANGES = {"sample_sizes": [20, 40]}
CLASSES = """
import os, time
from sklearn.cluster import KMeans

class Told:
    def __init__(self, n_clusters, random_state):
        self.inner = KMeans(n_clusters, n_init=5, random_state=random_state)
    def fit_predict(self, rows):
        return self.inner.fit_predict(rows)

class ByOrder:
    def fit_predict(self, trees):
        return ["early" if int(name) <= len(trees) / 2 else "late" for name in trees.names]

class Raises:
    def fit_predict(self, rows):
        print("about to fail")
        return 1 / 0

class Crashes:
    def fit_predict(self, rows):
        os._exit(3)

class Exits:
    def fit_predict(self, rows):
        raise SystemExit

class Short:
    def fit_predict(self, rows):
        return [0, 1]

class Hangs:
    def fit_predict(self, rows):
        time.sleep(100 * (len(rows) > 50))
        return [0] * len(rows)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(CLASSES)


def scored(method, name="m"):
    data = samples("distances8", range(1, 4), **CHANGES)
    return pd.DataFrame(score_method(name, method, "distances8", data, 1, "log"), columns=COLUMNS)


def test_a_further_method_can_repeat_a_built_in_one():
    ward = scores("distances8", range(1, 4), **CHANGES).query("method == 'ward'")
    rows = scored({"clusterer": "AgglomerativeClustering"})
    np.testing.assert_array_equal(rows.accuracy, ward.accuracy)
    assert rows.k_right.isna().all()


def test_a_plain_class_is_told_k_and_our_command_chooses_it():
    told = scored({"clusterer": "mine:Told", "scaling": "relative"})
    assert told.accuracy.min() > 0.95 and told.k_right.isna().all()
    assert scored({"clusterer": "cluster"}).k_right.mean() > 0.6


def test_the_order_of_the_trees_tells_nothing():
    rows = scored({"clusterer": "mine:ByOrder", "input": "trees"})
    assert rows.accuracy.mean() < 0.62 and (rows.k_right == 1).all()


def test_a_command_gets_its_arguments_whole():
    name = "it's $(touch x) {k}.py"
    Path(name.replace("{k}", "2")).write_text(
        "import sys; n = len(open(sys.argv[1]).readlines())\n"
        "open(sys.argv[2][4:], 'w').write('NA\\r\\n' + 'x\\r\\n' * (n - 1))"
    )
    rows = scored({"command": [sys.executable, name, "{trees}", "out={labels}"]})
    assert rows.accuracy.tolist() == [0.5] * 6 and not Path("x").exists()


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"clusterer": "mine:Raises"}, "ZeroDivisionError"),
        ({"clusterer": "mine:Crashes"}, "ended without an answer"),
        ({"clusterer": "mine:Exits"}, "ended without an answer"),
        ({"clusterer": "mine:Short"}, "a label for each of 40 trees, but got 2"),
        ({"clusterer": "absent:Class"}, "No module named 'absent'"),
        ({"command": "absent {trees} {labels}"}, "No such file"),
        ({"command": "false {trees} {labels}"}, "ended with status 1"),
        ({"command": "true {trees} {labels}"}, "wrote nothing"),
        ({"command": "sh -c 'sleep 77; :' {trees} {labels}", "timeout": 0.5}, "timeout of 0.5 s"),
    ],
)
def test_a_failing_method_gets_empty_rows_and_a_log(method, cause):
    with pytest.warns(InputWarning, match=f"method m failed in distances8: .*{cause}.*See log"):
        rows = scored(method)
    assert len(rows) == 6 and rows.accuracy.isna().all()
    assert cause in Path("log").read_text()
    assert not psutil.Process().children(recursive=True)


def test_a_method_that_hangs_on_many_trees_keeps_its_rows_on_few_and_has_no_rank_there():
    with pytest.warns(InputWarning):
        rows = scored({"clusterer": "mine:Hangs", "timeout": 2})
    assert rows.accuracy.notna().tolist() == [True, False] * 3
    assert Path("log").read_text().count("Failed on") == 1

    Path("x").mkdir()
    both = pd.concat([built_in := scores("distances8", range(1, 4), **CHANGES), rows])
    both.to_csv("x/1-3.tsv", sep="\t", index=False)
    table = ranking(["x/1-3.tsv"], [], {"x": False}).set_index(["n", "method"])
    assert table.loc[(20, "m"), "rank"] == 5 and np.isnan(table.loc[(40, "m"), "rank"])
    assert table.failed[40].to_dict() == dict.fromkeys(set(built_in.method), 0) | {"m": 3}
    best = built_in.query("size_a == 20 and selection == 'objective'")
    behind = 0.5 - best[best.method == table.loc[20].index[0]].accuracy
    assert table.loc[(20, "m"), ["difference", "difference_se"]].tolist() == pytest.approx(
        [behind.mean(), behind.sem()]
    )


def test_a_methods_files_are_its_script_or_its_local_modules():
    Path("top.py").write_text("import numpy, helper")
    Path("helper.py").write_text("")
    assert [path.name for path in files_of({"clusterer": "top:X"})] == ["helper.py", "top.py"]
    assert files_of({"command": "python mine.py {trees} {labels}"}) == [Path("mine.py")]
