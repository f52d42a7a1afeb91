"""Each thing that jit.py assumes of Numba."""

import os
import subprocess
import sys

import numpy as np
import pytest

from splitweight._compiled.jit import inner_kernel

MODULE = """
from splitweight._compiled.jit import kernel

@kernel
def triple(x):
    return 3 * x
"""
USE = "from tripling import triple; print(triple(2), sum(triple.stats.cache_misses.values()))"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "tripling.py").write_text(MODULE)
    env = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def start(code=USE, **more):
        command = [sys.executable, "-B", "-c", code]
        return subprocess.Popen(command, env=os.environ | env | more, stdout=subprocess.PIPE)

    return start


def printed(job):
    return job.communicate()[0].decode().strip()


def test_of_many_jobs_at_once_only_one_compiles(start, tmp_path):
    assert sorted(map(printed, [start() for _ in range(4)])) == ["6 0"] * 3 + ["6 1"]
    assert {path.name for path in tmp_path.iterdir()} == {"tripling.py", "cache"}
    assert [path.name for path in (tmp_path / "cache").iterdir()] == [f"splitweight-{os.getuid()}"]


def test_a_kernel_is_compiled_again_when_what_it_uses_changes(start):
    other_jit = (
        "import splitweight._compiled.jit as jit; before = jit.fingerprint;"
        "jit.fingerprint = lambda *use: before(*use) + 'changed';"
    )
    assert [printed(start(code)) for code in (USE, USE, other_jit + USE)] == ["6 1", "6 0", "6 1"]


def test_after_a_failed_write_no_stale_kernel_runs(start, tmp_path):
    assert printed(start()) == "6 1"
    (tmp_path / "tripling.py").write_text(MODULE.replace("3 * x", "4 * x"))
    # The index of the cache fits this limit, and the compiled code does not.
    small_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000));"
    assert [printed(start(code)) for code in (small_disk + USE, USE, USE)] == ["8 1", "8 1", "8 0"]


def test_without_a_place_for_the_cache_kernels_still_run(start, tmp_path):
    (tmp_path / "cache").touch()  # blocks the folder, even for root
    assert printed(start()) == "6 1"


def test_turning_numba_off_turns_off_only_the_users_own_code(start):
    code = (
        "import numba, splitweight as sw;"
        "print(sw.tree_distances('((a,b),(c,d)); ((a,c),(b,d));')[0, 1], numba.config.DISABLE_JIT)"
    )
    assert printed(start(code, NUMBA_DISABLE_JIT="1")) == "2.0 1"


def test_an_inner_kernel_counts_no_references():
    @inner_kernel
    def allocate():
        return np.zeros(3).sum()

    with pytest.raises(Exception, match="Only accept returning of array passed"):
        allocate()


def test_compiling_is_shown_and_loading_is_not(start):
    code = (
        "import sys; from splitweight._compiled.jit import showing_compilation;"
        f"sys.stderr = sys.stdout\nwith showing_compilation(): {USE}"
    )
    assert printed(start(code)) == "Compiling, once after an install\n6 1"
    assert printed(start(code)) == "6 0"
