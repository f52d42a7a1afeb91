import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import splitweight as sw
from splitweight._compiled.threads import in_order, using_threads
from splitweight.errors import InputError
from splitweight.simulate.sequences import simulate_sequences
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.edit import drop_tips
from splitweight.trees.treeset import concatenate

pytestmark = pytest.mark.filterwarnings("ignore::splitweight.InputWarning")


def test_results_come_in_order_and_few_items_are_drawn_ahead():
    items = iter(range(1000))
    with using_threads(3):
        squares = in_order(lambda n: n * n, items)
        assert [next(squares) for _ in range(5)] == [0, 1, 4, 9, 16]
        assert next(items) < 20


def test_threads_really_run_at_once_and_pass_on_faults():
    both = threading.Barrier(2, timeout=20)
    with using_threads(2), using_threads(None):
        assert sorted(in_order(lambda _: both.wait(), "ab")) == [0, 1]
        with pytest.raises(ZeroDivisionError):
            list(in_order(lambda n: 1 / n, [1, 0, 2]))
    with pytest.raises(InputError, match="threads must be 1 to 64"), using_threads(0):
        pass


def test_blas_gets_one_thread_and_is_then_left_as_it_was():
    before = threadpool_info()
    with using_threads(2):
        assert {each["num_threads"] for each in threadpool_info()} == {1}
    assert threadpool_info() == before


def test_a_job_keeps_to_the_share_that_snakemake_gives_it():
    code = (
        "import threading; from splitweight._compiled.threads import *\n"
        "with using_threads(None): print({*in_order(lambda _: threading.active_count(), range(9))})"
    )
    env = os.environ | {"OMP_NUM_THREADS": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env).strip() == b"{1}"


def test_no_result_depends_on_the_threads(tmp_path):
    rng = np.random.default_rng(0)
    species = [random_species_tree(9, rng) for _ in range(2)]
    trees = concatenate([sw.simulate_gene_trees(tree, 2200, seed=rng) for tree in species])
    trees = drop_tips(trees, (trees.taxon >= 0) & (rng.random(len(trees.taxon)) < 0.05))
    letters = simulate_sequences(species[0], 1000, rate=0.02, seed=rng)
    rows = {t: row.tobytes().decode() for t, row in zip(trees.taxa, letters, strict=True)}

    def results(threads):
        folder = tmp_path / str(threads)
        sw.write_results(sw.cluster_trees(trees, threads=threads), folder, threads=threads)
        return (
            {path.name: path.read_bytes() for path in folder.rglob("*.*")},
            sw.tree_distances(trees[:400], "wrf", normalise=True, threads=threads).tobytes(),
            sw.partition_test(rows, scan=True, permutations=299, threads=threads).to_dict(),
        )

    assert results(1) == results(3)


def test_no_work_outlasts_an_interruption_that_comes_as_a_thread_starts(monkeypatch):
    start, threads, begun, worked = threading.Thread.start, [], threading.Event(), []

    def interrupted(thread):
        start(thread)
        threads.append(thread)
        begun.wait(0.1)
        raise KeyboardInterrupt

    def work(item):
        begun.set()
        time.sleep(0.1)
        worked.append(item)

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with using_threads(2), pytest.raises(KeyboardInterrupt):
        list(in_order(work, range(4)))
    before = worked.copy()
    threads[0].join()
    assert worked == before
