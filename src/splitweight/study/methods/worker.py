"""A process of its own for a method, so that one which crashes or hangs stops nothing else."""

import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import get_context

import psutil

from splitweight.errors import InputError
from splitweight.io.text import PathLike
from splitweight.study.methods.calling import Answer, call
from splitweight.study.methods.spec import TIMEOUT, Method
from splitweight.trees.treeset import TreeSet


class Worker:
    """All that the method prints goes to `log`."""

    def __init__(self, method: Method, log: PathLike) -> None:
        self._method, self._log = method, log
        self._pool: ProcessPoolExecutor | None = None

    def call(self, trees: TreeSet, k: int, seed: int) -> Answer:
        """Raises what the method raises, or TimeoutError."""
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, get_context("fork"), _start, (self._log,))
        seconds = self._method.get("timeout", TIMEOUT)
        try:
            return self._pool.submit(call, self._method, trees, k, seed).result(seconds)
        except TimeoutError:
            self.close()
            raise TimeoutError(f"it took more than its timeout of {seconds} s") from None
        except (BrokenProcessPool, SystemExit):
            self.close()
            raise InputError("its process ended without an answer") from None

    def close(self) -> None:
        """End it, and all that it started."""
        if self._pool:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._pool.shutdown()
            self._pool = None


def _start(log: PathLike) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    file = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    for stream in 1, 2:
        os.dup2(file, stream)
    sys.stdout = sys.stderr = os.fdopen(file, "w", buffering=1, errors="backslashreplace")
