"""Work on several cores. Kernels and NumPy let go of the interpreter's lock, so threads will do.

Work is cut into the same pieces, and gathered in the same order, for any number of threads. So
results never depend on it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from threading import Event
from typing import TypeVar

import numpy  # noqa: F401  (loads the BLAS that is asked and limited below)
from threadpoolctl import ThreadpoolController

from splitweight.errors import InputError

Item = TypeVar("Item")
Made = TypeVar("Made")

MAX_THREADS = 64
_MOST_BY_DEFAULT = 8  # more gain little

_threads = ContextVar("threads", default=0)  # not chosen, as in a worker: one


@contextmanager
def using_threads(threads: int | None) -> Iterator[None]:
    """Let `in_order` use so many threads, and BLAS only one, whose sums would depend on more.

    None keeps an outer choice. Or else it takes as many as BLAS would: the cores that the process
    may use, or OMP_NUM_THREADS, which Snakemake sets to a job's share.
    """
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise InputError(f"threads must be 1 to {MAX_THREADS}, not {threads:,}")
    libraries = ThreadpoolController()
    allowed = min((each["num_threads"] for each in libraries.info()), default=1)
    token = _threads.set(threads or _threads.get() or min(allowed, _MOST_BY_DEFAULT))
    try:
        with libraries.limit(limits=1):
            yield
    finally:
        _threads.reset(token)


def in_order(function: Callable[[Item], Made], items: Iterable[Item]) -> Iterator[Made]:
    """`map`, a few items ahead. The items themselves are drawn in the caller's thread."""
    threads, items = _threads.get(), iter(items)
    first = [*islice(items, 2 if threads > 1 else 0)]
    if len(first) < 2:
        yield from map(function, chain(first, items))
        return
    pool, running = _started_pool(threads), deque[Future[Made]]()
    try:
        for item in chain(first, items):
            running.append(pool.submit(function, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def for_each(function: Callable[[Item], object], items: Iterable[Item]) -> None:
    """The same, for a function that is called for what it does."""
    deque(in_order(function, items), maxlen=0)


def _started_pool(threads: int) -> ThreadPoolExecutor:
    """Its threads start without work: it would not wait for one whose start a signal cut short."""
    pool, all_started = ThreadPoolExecutor(threads), Event()
    try:
        for _ in range(threads):
            pool.submit(all_started.wait)
    finally:
        all_started.set()
    return pool
